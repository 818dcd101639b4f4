#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>

#include "core/run/metrics_writer.h"
#include "core/run/progress.h"
#include "core/run/run_digests.h"
#include "core/run/run_directory.h"

/// Checks that the files of a run belong together. docs/run-files.md lists the rules. These functions write
/// nothing and need no lock: they accept a run that is training, or that was killed at any point.
namespace tourlab {

struct ValidatedRun {
  RunDirectory directory;
  std::optional<RunResult> result = {};
  std::optional<TensorFile> lastCheckpoint = {};
  /// The run had a last checkpoint, which was deleted. It can be read and forked, but not resumed.
  bool isLastCheckpointLost = false;
  /// The rest describes the run at its last checkpoint, or at step 0 if it has none.
  Progress progress = {};
  MetricsPrefix metrics = {};
  RunDigests digests = {};
};

/// Reads every file of the run, in memory that does not grow with the step count. Throws InputError, naming
/// the file, if one is corrupt, truncated or from another run. Throws Cancelled if stopped. `onRow`
/// receives each row of metrics.csv, and starts again at step 1 if the run changes meanwhile.
ValidatedRun validateRun(const std::filesystem::path& directory, const std::stop_token& stop = {},
                         const std::function<void(const MetricsRow&)>& onRow = {});

/// The model with the best validation length, or the latest one if the run has no validation. It applies
/// the checks of `validateRun` to the config, the result and the checkpoints involved, but does not read
/// metrics.csv. Also throws InputError if the run has no checkpoint yet.
Model loadBestModel(const std::filesystem::path& directory);
/// The model of a step checkpoint, checked in the same way.
Model loadStepModel(const std::filesystem::path& directory, std::int64_t step);

}  // namespace tourlab
