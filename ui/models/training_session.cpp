#include "ui/models/training_session.h"

#include "core/run/run_validation.h"
#include "core/support/stopwatch.h"
#include "core/training/resuming.h"
#include "ui/models/thread_priority.h"

namespace tourlab::ui {

TrainingSession::TrainingSession(QObject* parent) : QObject(parent) {
  constexpr int kDrainIntervalMs = 50;
  timer_.setInterval(kDrainIntervalMs);
  connect(&timer_, &QTimer::timeout, this, &TrainingSession::drainBuffer);
}

TrainingSession::~TrainingSession() {
  if (control_) control_->stop();
}

void TrainingSession::start(const std::shared_ptr<RunRecord>& record, bool isSingleStep) {
  record_ = record;
  previousResult_ = std::exchange(record_->result, std::nullopt);
  control_ = std::make_unique<TrainingControl>();
  if (isSingleStep) control_->stepOnce();
  thread_ = std::jthread(
      [this, run = record->directory, isEmpty = record->rows.empty()] { trainInBackground(run, isEmpty); });
  timer_.start();
  setState(isSingleStep ? State::Paused : State::Running);
}

void TrainingSession::pause() {
  if (state_ != State::Running) return;
  control_->pause();
  setState(State::Paused);
}

void TrainingSession::resume() {
  if (state_ != State::Paused) return;
  control_->resume();
  setState(State::Running);
}

void TrainingSession::stepOnce() {
  if (state_ != State::Running && state_ != State::Paused) return;
  control_->stepOnce();
  setState(State::Paused);
}

void TrainingSession::stop() {
  if (!isActive()) return;
  control_->stop();
  setState(State::Stopping);
}

void TrainingSession::edit(const Settings& changes) {
  if (acceptsEdits()) control_->edit(changes);
}

void TrainingSession::trainInBackground(const RunDirectory& run, bool readsEarlierRows) {
  lowerThreadPriority();
  // At most five previews a second, taking at most 2% of the training time.
  constexpr double kMinPreviewIntervalSeconds = 0.2;
  constexpr double kTrainingToPreviewTimeRatio = 50;
  const Stopwatch stopwatch;
  double nextPreviewSeconds = 0;

  TrainingObserver observer;
  observer.onStep = [&](const MetricsRow& row, const Learner& learner) {
    updateBuffer([&](Buffer& buffer) { appendRows(buffer.update.rows, {&row, 1}); });
    const double start = stopwatch.getElapsedSeconds();
    if (start < nextPreviewSeconds && !control_->isPaused()) return;
    const Preview preview(learner.getSnapshot(), row.step);
    updateBuffer([&](Buffer& buffer) { buffer.update.preview = preview; });
    nextPreviewSeconds =
        start + std::max(kMinPreviewIntervalSeconds,
                         kTrainingToPreviewTimeRatio * (stopwatch.getElapsedSeconds() - start));
  };
  // Recording takes at most 2% of the training time. Painting each record takes a core from training too.
  constexpr double kMinRecordIntervalSeconds = 0.5;
  double nextRecordSeconds = 0;
  observer.shouldRecordUpdate = [&] {
    return recordsSteps_ && (control_->isPaused() || stopwatch.getElapsedSeconds() >= nextRecordSeconds);
  };
  observer.onUpdate = [&](const UpdateRecord& record) {
    updateBuffer(
        [&](Buffer& buffer) { buffer.update.recordedStep = std::make_shared<const UpdateRecord>(record); });
    nextRecordSeconds =
        stopwatch.getElapsedSeconds() +
        std::max(kMinRecordIntervalSeconds, kTrainingToPreviewTimeRatio * record.recordingSeconds);
  };
  observer.onReferenceLengths = [&](const ReferenceLengths& referenceLengths) {
    updateBuffer([&](Buffer& buffer) { buffer.update.referenceLengths.push_back(referenceLengths); });
  };
  observer.onEdited = [&](const RunDirectory& edited, const std::optional<std::string>& errorMessage) {
    // The user may have renamed the run since it started.
    const RunDirectory current = RunDirectory::open(edited.getPath());
    updateBuffer([&](Buffer& buffer) {
      buffer.update.directory = current;
      if (errorMessage) buffer.update.error = errorMessage;
    });
  };
  observer.onTesting = [&](double fraction) {
    updateBuffer([&](Buffer& buffer) { buffer.testProgress = fraction; });
  };

  try {
    if (readsEarlierRows) {
      // A rejected run must give the same error as on the command line, and not the reader's.
      requireStandaloneRun(run.getPath());
      validateRun(run.getPath());
      std::vector<MetricsRow> rows = readMetrics(run.getMetricsFile());
      updateBuffer([&](Buffer& buffer) { buffer.update.rows = std::move(rows); });
    }
    const RunResult result = trainStandaloneRun(run.getPath(), *control_, observer);
    const Preview bestPreview(run.loadModel(), std::nullopt);
    updateBuffer([&](Buffer& buffer) {
      buffer.update.result = result;
      buffer.update.preview = bestPreview;
    });
  } catch (const std::exception& error) {
    updateBuffer([&](Buffer& buffer) { buffer.update.error = error.what(); });
  }
  updateBuffer([](Buffer& buffer) { buffer.hasEnded = true; });
}

void TrainingSession::drainBuffer() {
  Buffer drained;
  updateBuffer([&](Buffer& buffer) { std::swap(drained, buffer); });
  const bool wasRejected = drained.update.directory && drained.update.error;
  std::optional<std::string> error = drained.update.error;
  if (const auto& result = drained.update.result; result && result->status == RunResult::Status::Diverged)
    error = result->formatSummary();
  const bool changed = record_->applyUpdate(std::move(drained.update));
  // A run that is rejected, or fails before its first checkpoint, keeps its result.toml.
  if (drained.hasEnded && !record_->result &&
      std::filesystem::exists(RunDirectory::getResultPath(record_->directory.getPath())))
    record_->result = previousResult_;
  if (drained.testProgress) {
    testProgress_ = *drained.testProgress;
    if (state_ != State::Stopping) setState(State::Testing);
  }
  if (changed || drained.testProgress || drained.hasEnded) emit recordChanged();
  if (wasRejected) emit editsRejected();
  if (error) emit failed(QString::fromStdString(*error));
  if (!drained.hasEnded) return;
  thread_.join();
  timer_.stop();
  setState(State::Idle);
}

void TrainingSession::setState(State state) {
  if (std::exchange(state_, state) != state) emit stateChanged();
}

}  // namespace tourlab::ui
