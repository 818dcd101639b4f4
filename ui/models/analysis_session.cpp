#include "ui/models/analysis_session.h"

#include <mutex>

namespace tourlab::ui {

struct AnalysisSession::Buffer {
  std::mutex mutex;
  Results results;
};

AnalysisSession::AnalysisSession() {
  constexpr int kPollIntervalMs = 100;
  pollTimer_.setInterval(kPollIntervalMs);
  connect(&pollTimer_, &QTimer::timeout, this, &AnalysisSession::takeResults);
  connect(&job_, &Job::failed, this, [this](const QString& message) {
    errorMessage_ = message;
    emit changed();
  });
  // A job is idle just before it delivers, so this is queued.
  connect(
      &job_, &Job::busyChanged, this,
      [this] {
        job_.isBusy() ? pollTimer_.start() : pollTimer_.stop();
        emit changed();
      },
      Qt::QueuedConnection);
}

void AnalysisSession::start(AnalysisKind kind, std::function<std::vector<AnalysisSubject>()> listSubjects,
                            const std::shared_ptr<const Dataset>& dataset, const AnalysisOptions& options) {
  clear();
  dataset_ = dataset;
  const auto compute = [=, listSubjects = std::move(listSubjects),
                        buffer = buffer_](const ExecutionContext& context) {
    return runAnalyses(kind, listSubjects(), dataset->instances, options, context,
                       [&](const std::vector<AnalysisResult>& results) {
                         const std::scoped_lock lock(buffer->mutex);
                         buffer->results = std::make_shared<const std::vector<AnalysisResult>>(results);
                       });
  };
  job_.start(tr("Analysing"), compute, [this](std::vector<AnalysisResult> results) {
    buffer_ = std::make_shared<Buffer>();
    results_ = std::make_shared<const std::vector<AnalysisResult>>(std::move(results));
    isComplete_ = true;
    emit changed();
  });
}

void AnalysisSession::clear() {
  job_.cancel();
  buffer_ = std::make_shared<Buffer>();
  results_.reset();
  errorMessage_.clear();
  isComplete_ = false;
}

void AnalysisSession::takeResults() {
  Results results;
  {
    const std::scoped_lock lock(buffer_->mutex);
    results.swap(buffer_->results);
  }
  if (!results) return;
  results_ = std::move(results);
  emit changed();
}

}  // namespace tourlab::ui
