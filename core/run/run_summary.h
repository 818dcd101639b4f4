#pragma once

#include <span>
#include <vector>

#include "core/run/run_directory.h"

namespace tourlab {

/// A run's entry in a list of runs. Reading it takes constant time, regardless of the step count.
struct RunSummary {
  std::filesystem::path path;
  std::optional<RunDirectory> directory = {};  ///< none if the run cannot be opened
  std::string errorMessage = {};               ///< the reason if it cannot
  std::optional<RunResult> result = {};
  MetricsRow latestRow = {};
  bool isTraining = false;  ///< in any process
  std::filesystem::file_time_type startTime = {};
  /// Changes whenever any other member may have changed.
  std::uint64_t revision = 0;

  std::string getLabel() const { return directory ? directory->getLabel() : path.filename().string(); }
  bool canResume() const {
    return directory && !isTraining && (!result || result->status == RunResult::Status::Interrupted);
  }
};

/// The run directories directly inside `workspace`; none if it is missing.
std::vector<std::filesystem::path> listRuns(const std::filesystem::path& workspace);

/// Newest first. A run whose revision equals that in `previousSummaries` is not read again. An unreadable run
/// is listed with its `errorMessage`.
std::vector<RunSummary> summariseRuns(std::span<const std::filesystem::path> paths,
                                      std::span<const RunSummary> previousSummaries = {});

}  // namespace tourlab
