#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>

#include "core/config/presets.h"

namespace tourlab {

/// Lets any thread pause, single-step, edit or stop a run. Each takes effect between two steps.
class TrainingControl {
 public:
  enum class Command : std::uint8_t { Step, Edit, Stop };

  void pause() { setAllowedSteps(0); }
  void resume() { setAllowedSteps(kUnlimited); }
  /// Allows one more step and then pauses.
  void stepOnce() {
    const std::scoped_lock lock(mutex_);
    allowedSteps_ = allowedSteps_ == kUnlimited ? 1 : allowedSteps_ + 1;
    stateChanged_.notify_all();
  }
  void stop() { stopSource_.request_stop(); }
  /// The next step uses `changes`. They are stored immediately, even during a pause or before a stop.
  void edit(const Settings& changes) {
    const std::scoped_lock lock(mutex_);
    edits_.insert(edits_.end(), changes.begin(), changes.end());
    stateChanged_.notify_all();
  }

  std::stop_token getStopToken() const { return stopSource_.get_token(); }
  bool isPaused() const {
    const std::scoped_lock lock(mutex_);
    return allowedSteps_ == 0;
  }

  /// For the training thread: blocks while paused.
  Command waitForCommand() {
    std::unique_lock lock(mutex_);
    stateChanged_.wait(lock, getStopToken(), [this] { return allowedSteps_ != 0 || !edits_.empty(); });
    if (!edits_.empty()) return Command::Edit;
    if (allowedSteps_ > 0) --allowedSteps_;
    return stopSource_.stop_requested() ? Command::Stop : Command::Step;
  }
  Settings takeEdits() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(edits_, {});
  }

 private:
  static constexpr int kUnlimited = -1;

  void setAllowedSteps(int stepCount) {
    const std::scoped_lock lock(mutex_);
    allowedSteps_ = stepCount;
    stateChanged_.notify_all();
  }

  mutable std::mutex mutex_;
  std::condition_variable_any stateChanged_;
  int allowedSteps_ = kUnlimited;
  Settings edits_;
  std::stop_source stopSource_;
};

}  // namespace tourlab
