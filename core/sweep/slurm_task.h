#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/sweep/sweep_directory.h"

namespace tourlab {

/// The part of a sweep that one Slurm job executes: every `taskCount`th run of a stage, from `taskIndex`.
struct SlurmTask {
  std::optional<std::size_t> stageIndex = {};  ///< none for the final job, which collects the results
  std::size_t taskIndex = 0;
  std::size_t taskCount = 1;

  /// `text` is STAGE:INDEX:COUNT, with `last` as the stage of the final job. Throws InputError otherwise.
  static SlurmTask parse(std::string_view text);
};

/// Trains the runs of an array task in sequence. To spare the shared file system, it accesses no other run
/// directory, and reads other runs' scores at most once. Throws Cancelled if it is stopped.
void runArrayTask(const SweepDirectory& sweep, const SlurmTask& task, const std::stop_token& stop);

/// A string that sorts later whenever the task has ended another run, trained another step or cached another
/// reference length. The job script stops requeueing a task whose key does not advance.
std::string computeProgressKey(const SweepDirectory& sweep, const SlurmTask& task);

}  // namespace tourlab
