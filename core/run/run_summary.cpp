#include "core/run/run_summary.h"

#include <algorithm>
#include <unordered_map>

#include "core/support/directory_lock.h"
#include "core/support/files.h"
#include "core/support/random.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

RunSummary readSummary(const fs::path& path) {
  RunSummary summary{path};
  std::error_code ignoredError;
  summary.startTime = fs::last_write_time(RunDirectory::getConfigPath(path), ignoredError);
  try {
    RunDirectory run = RunDirectory::open(path);
    // An edit rewrites the config, so the checkpoint of step 0 may be older.
    if (const auto first = fs::last_write_time(run.getStepCheckpointPath(0), ignoredError); !ignoredError)
      summary.startTime = std::min(summary.startTime, first);
    summary.result = run.readResult();
    summary.latestRow = readLatestMetrics(run.getMetricsFile());
    summary.directory = std::move(run);
  } catch (const std::exception& error) {
    summary.errorMessage = error.what();
  }
  return summary;
}

}  // namespace

std::vector<fs::path> listRuns(const fs::path& workspace) {
  std::vector<fs::path> paths;
  std::error_code ignoredError;
  for (const auto& entry : fs::directory_iterator(workspace, ignoredError)) {
    if (RunDirectory::isRun(entry.path())) paths.push_back(entry.path());
  }
  return paths;
}

std::vector<RunSummary> summariseRuns(std::span<const fs::path> paths,
                                      std::span<const RunSummary> previousSummaries) {
  std::unordered_map<std::string, const RunSummary*> previousByPath;
  for (const RunSummary& summary : previousSummaries) previousByPath[summary.path] = &summary;
  std::vector<RunSummary> summaries;
  for (const fs::path& path : paths) {
    const RunSummary* previous = previousByPath[path];
    // A run with a result trains again only after result.toml is deleted.
    const bool isTraining = (previous == nullptr || !previous->result) && DirectoryLock::isHeld(path);
    const std::uint64_t revision = mixHash(RunDirectory::computeSummaryRevision(path), isTraining ? 1 : 0);
    summaries.push_back(previous != nullptr && previous->revision == revision ? *previous
                                                                              : readSummary(path));
    summaries.back().isTraining = isTraining;
    summaries.back().revision = revision;
  }
  std::ranges::sort(summaries, [](const RunSummary& a, const RunSummary& b) {
    return std::tie(b.startTime, a.path) < std::tie(a.startTime, b.path);
  });
  return summaries;
}

}  // namespace tourlab
