#include "ui/shell/status_bar.h"

#include "core/support/text.h"
#include "ui/models/run_statistics.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/job_progress.h"

namespace tourlab::ui {

StatusBar::StatusBar(TrainingSession& training, const std::vector<Job*>& jobs)
    : training_(training), status_(setWidgetNames(new ElidedLabel, "trainingStatus", tr("Training status"))) {
  setSizeGripEnabled(false);
  setTextStyle(this, TextRole::Caption);
  status_->setContentsMargins(spacing::kSmall, 0, 0, 0);
  addWidget(status_, 2);
  auto* progress = new JobProgress("job");
  for (Job* job : jobs) progress->watchJob(*job);
  // The bar keeps its height, so that a job does not move the pages.
  progress->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  progress->findChild<QToolButton*>()->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
  addPermanentWidget(progress, 1);

  constexpr int kUpdateIntervalMs = 500;
  timer_.setInterval(kUpdateIntervalMs);
  connect(&timer_, &QTimer::timeout, this, &StatusBar::updateStatus);
  connect(&training_, &TrainingSession::stateChanged, this, [this] {
    training_.isActive() ? timer_.start() : timer_.stop();
    updateStatus();
  });
}

QString StatusBar::formatTrainingStatus() const {
  using State = TrainingSession::State;
  if (training_.getState() == State::Idle) return {};
  if (training_.getState() == State::Stopping) return tr("Saving the run…");
  if (training_.getState() == State::Testing)
    return tr("Scoring the best model on the test set… %1")
        .arg(formatPercent(100 * training_.getTestProgress(), 0));
  const RunRecord& record = *training_.getRecord();
  if (record.rows.empty()) return tr("Starting…");

  const RunStatistics statistics(record);
  QStringList parts{toQString(record.directory.getLabel()),
                    tr("step %1").arg(formatCount(record.rows.back().step))};
  if (statistics.validationGap) parts << tr("gap %1").arg(formatPercent(*statistics.validationGap));
  parts << (training_.getState() == State::Paused
                ? tr("paused")
                : tr("about %1 left").arg(toQString(formatDuration(statistics.remainingSeconds))));
  return parts.join(" · ");
}

void StatusBar::updateStatus() { status_->setText(formatTrainingStatus()); }

}  // namespace tourlab::ui
