#pragma once

#include "core/sweep/sweep_directory.h"
#include "core/training/training_control.h"

namespace tourlab {

/// The training of one run for one stage.
struct SweepTask {
  SweepTask(const SweepSchedule& schedule, const SweepStage& stage, const SweepRun& sweepRun);

  SweepRun run;
  Config config;
  /// The budget fractions of the halving rounds up to the stage's round; all of them in the final stage.
  std::vector<double> roundFractions;
  bool stopsAtRound;
};

/// Starts or resumes the task's run, and stores its scores. A failure of the run is stored in them, so this
/// throws only if they cannot be written. It leaves them unchanged if `control` stops the run, or if another
/// process holds the run's lock; in that case it returns after a delay, and the caller retries.

void trainAndScore(const SweepDirectory& sweep, const SweepTask& task, TrainingControl& control);

}  // namespace tourlab
