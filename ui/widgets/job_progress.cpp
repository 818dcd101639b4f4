#include "ui/widgets/job_progress.h"

#include <QBoxLayout>

#include <algorithm>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

JobProgress::JobProgress(const QString& name)
    : title_(setWidgetNames(new ElidedLabel, name + "Title", tr("Work in progress"))),
      progress_(setWidgetNames(new QProgressBar, name + "Progress", tr("Progress"))) {
  auto* cancel = setWidgetNames(new QToolButton, name + "Cancel", tr("Cancel"));
  cancel->setText(tr("Cancel"));
  cancel->setAutoRaise(true);
  progress_->setTextVisible(false);
  auto* layout = setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(title_);
  layout->addWidget(progress_, 1);
  layout->addWidget(cancel);
  hide();

  connect(cancel, &QToolButton::clicked, this, [this] {
    if (Job* job = findBusyJob()) job->cancel();
  });
  constexpr int kUpdateIntervalMs = 300;
  timer_.setInterval(kUpdateIntervalMs);
  connect(&timer_, &QTimer::timeout, this, &JobProgress::updateWidgets);
}

void JobProgress::watchJob(Job& job) {
  jobs_.push_back(&job);
  connect(&job, &Job::busyChanged, this, [this] {
    if (findBusyJob() == nullptr) {
      updateWidgets();
    } else if (!timer_.isActive()) {
      timer_.start();
    }
  });
  if (job.isBusy()) timer_.start();
}

Job* JobProgress::findBusyJob() const {
  const auto found = std::ranges::find_if(jobs_, &Job::isBusy);
  return found == jobs_.end() ? nullptr : *found;
}

void JobProgress::updateWidgets() {
  const Job* job = findBusyJob();
  setVisible(job != nullptr);
  if (job == nullptr) {
    timer_.stop();
    return;
  }
  title_->setText(job->getTitle());
  progress_->setRange(0, job->getProgress() > 0 ? 100 : 0);
  progress_->setValue(qRound(100 * job->getProgress()));
}

}  // namespace tourlab::ui
