#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/analysis/curve_stream.h"
#include "core/run/run_summary.h"

namespace tourlab::ui {

/// One run's metrics, with what its learning curves need.
struct RunMetrics {
  RunDirectory directory;
  MetricsSource rows;
  /// The mean length of nearest neighbour on the validation set; none if the run does not validate.
  std::optional<double> nearestLength = {};
  /// Set by RunMetricsCache: the advice of RunDiagnosis, or the error that prevented reading the metrics.
  std::string diagnosis = {};
};

/// Validates each run. Their rows stay on disk, and are streamed whenever they are read.
std::vector<RunMetrics> openRunMetrics(std::span<const std::filesystem::path> directories,
                                       const ExecutionContext& context);

/// Keeps the rows of the runs that the window compares in memory. The rows are in immutable chunks that
/// copies share, so a copy is cheap and can be updated on another thread.
class RunMetricsCache {
 public:
  /// Reads the new rows of `summaries`, each of which must have a directory, and drops all other runs.
  void update(const std::vector<RunSummary>& summaries, const ExecutionContext& context);

  const std::vector<RunMetrics>& getRuns() const { return runs_; }

 private:
  using Chunk = std::shared_ptr<const std::vector<MetricsRow>>;
  struct Entry {
    std::uint64_t revision = 0;
    MetricsCursor cursor;
    std::vector<Chunk> chunks;
    std::map<std::int64_t, double> nearestLengths;  // by city count
    std::optional<double> nearestLength;            // for the city count of the last row
    std::string diagnosis;
  };

  static void readNewRows(const RunDirectory& run, Entry& entry, const std::stop_token& stop);
  static void updateDiagnosis(const RunDirectory& run, Entry& entry, const std::stop_token& stop);

  std::vector<RunMetrics> runs_;
  std::map<std::filesystem::path, Entry> entries_;
};

}  // namespace tourlab::ui
