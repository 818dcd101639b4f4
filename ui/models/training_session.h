#pragma once

#include <QObject>
#include <QTimer>

#include <memory>
#include <mutex>
#include <thread>

#include <atomic>
#include "ui/models/run_record.h"

namespace tourlab::ui {

/// Trains one run at a time on a background thread. That thread writes updates to a buffer, and a timer
/// applies them to the run's record, so drawing never blocks training.
class TrainingSession : public QObject {
  Q_OBJECT

 public:
  enum class State : std::uint8_t { Idle, Running, Paused, Testing, Stopping };

  explicit TrainingSession(QObject* parent = nullptr);
  /// Stops the run, and waits until it is saved.
  ~TrainingSession() override;

  /// Starts or continues the record's run; only while idle. With `isSingleStep`, it pauses after a step.
  void start(const std::shared_ptr<RunRecord>& record, bool isSingleStep = false);
  void pause();
  void resume();
  void stepOnce();
  void stop();
  /// The next step uses these; the record's plan includes them once they are stored.
  void edit(const Settings& changes);

  /// While this is on, a few steps a second, and every single step, become the record's `recordedStep`.
  void setRecordsSteps(bool recordsSteps) { recordsSteps_ = recordsSteps; }

  State getState() const { return state_; }
  bool isActive() const { return state_ != State::Idle; }
  bool acceptsEdits() const { return state_ == State::Running || state_ == State::Paused; }
  /// The current or most recent run. Only the GUI thread accesses it.
  const std::shared_ptr<RunRecord>& getRecord() const { return record_; }
  double getTestProgress() const { return testProgress_; }

 signals:
  void stateChanged();
  void recordChanged();
  /// The latest edits were rejected; `failed` follows with the reason.
  void editsRejected();
  void failed(const QString& message);

 private:
  struct Buffer {
    RunUpdate update;
    std::optional<double> testProgress;
    bool hasEnded = false;
  };

  void trainInBackground(const RunDirectory& run, bool readsEarlierRows);
  template <class Change>
  void updateBuffer(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(buffer_);
  }
  void drainBuffer();
  void setState(State state);

  State state_ = State::Idle;
  std::shared_ptr<RunRecord> record_;
  std::optional<RunResult> previousResult_;
  double testProgress_ = 0;
  QTimer timer_;
  std::atomic<bool> recordsSteps_ = false;
  std::mutex mutex_;
  Buffer buffer_;
  std::unique_ptr<TrainingControl> control_;
  std::jthread thread_;
};

}  // namespace tourlab::ui
