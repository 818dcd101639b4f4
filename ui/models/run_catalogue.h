#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/run/run_summary.h"

namespace tourlab::ui {

/// The sweep directories in `workspace`, sorted by name; empty if it cannot be read.
std::vector<std::filesystem::path> listSweeps(const std::filesystem::path& workspace);

/// An immutable listing of runs and of how they are related. Every index refers to `runs`.
struct RunCatalogue {
  using Path = std::filesystem::path;

  struct Relations {
    std::optional<std::size_t> sweepIndex = {};  ///< into `sweeps`
    /// Equal for the runs of one sweep, or outside any, that differ only in their seed.
    std::size_t seedGroup = 0;
    std::optional<std::size_t> parentIndex = {};  ///< the run that it was forked from
    std::optional<std::int64_t> parentStep = {};  ///< the step of that run's checkpoint, if it is known
  };

  /// Lists the workspace, the runs of `expandedSweeps` and `externalRuns`. It returns `previous` if nothing
  /// has changed.
  static std::shared_ptr<const RunCatalogue> read(const Path& workspace, const std::set<Path>& expandedSweeps,
                                                  const std::set<Path>& externalRuns,
                                                  const std::shared_ptr<const RunCatalogue>& previous);

  /// `run` must be an element of `runs`.
  const Relations& getRelations(const RunSummary& run) const { return relations.at(&run - runs.data()); }

  std::vector<RunSummary> runs;      ///< newest first
  std::vector<Relations> relations;  ///< one for each run
  std::vector<Path> sweeps;          ///< those in the workspace, by name
};

}  // namespace tourlab::ui
