#pragma once

#include <functional>

#include "core/evaluation/validation.h"
#include "core/run/run_directory.h"
#include "core/training/training_control.h"

namespace tourlab {

/// Callbacks that observe a run without affecting it. Each may be empty.
struct TrainingObserver {
  /// Called on the training thread after each step. `learner` is valid only during the call.
  std::function<void(const MetricsRow&, const Learner& learner)> onStep = {};
  /// Called on the training thread after edits were stored, or rejected with `errorMessage`.
  std::function<void(const RunDirectory&, const std::optional<std::string>& errorMessage)> onEdited = {};
  /// Called on a background thread, once for each number of cities.
  std::function<void(const ReferenceLengths&)> onReferenceLengths = {};
  /// Receives the completed fraction of the final test.
  std::function<void(double)> onTesting = {};
  /// Called on the training thread before each step. If it returns true, `onUpdate` follows the step.
  std::function<bool()> shouldRecordUpdate = {};
  std::function<void(const UpdateRecord&)> onUpdate = {};
};

/// The factor on the learning rates for `step`, counted from 1, which starts at `elapsedSeconds`.
double computeLearningRateScale(const Config& config, std::int64_t step, double elapsedSeconds);

/// Starts the run, or resumes it from its last checkpoint, and blocks until it ends or is stopped. `changes`
/// are stored as edits first; a budget of steps or of seconds, given alone, clears the other. A complete run
/// returns its result at once, unless `changes` alter its plan.
///
/// Throws InputError if `validateRun` does, if the last checkpoint was deleted or if another process is
/// training the run, and std::runtime_error if a file cannot be written. An exception before the first new
/// checkpoint leaves the directory unchanged; after it, the run resumes from its last checkpoint.
RunResult train(const std::filesystem::path& directory, TrainingControl& control,
                const TrainingObserver& observer = {}, const Settings& changes = {});

/// `train` for the command line and the window: it also throws InputError if the run belongs to a sweep.
RunResult trainStandaloneRun(const std::filesystem::path& directory, TrainingControl& control,
                             const TrainingObserver& observer = {}, const Settings& changes = {});

}  // namespace tourlab
