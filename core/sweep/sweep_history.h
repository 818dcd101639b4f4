#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/run/metrics.h"
#include "core/support/parallel.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {

/// Whether the gaps of a run's successive validations were still falling at its end: by more than 5% of
/// their level over the last third, and either at every validation or with a significant trend.
bool isStillImproving(std::span<const double> gaps);

/// The validations of a sweep's runs. Copies share them, so a copy is cheap and can be updated on another
/// thread.
class SweepHistory {
 public:
  using Rows = std::shared_ptr<const std::vector<MetricsRow>>;

  /// Reads the rows that are new since the last call. A run whose metrics.csv is missing or corrupt has none.
  /// Throws Cancelled if a stop is requested.
  void update(const SweepDirectory& sweep, const SweepSchedule& schedule, const ExecutionContext& context);

  /// The rows of the validated steps; null if there are none.
  Rows findRows(const SweepRun& run) const;
  /// The mean length of nearest neighbour on the validation set of a config that has a run with rows.
  double getNearestLength(const Config& config) const;

  /// Whether the run used its whole budget, and its validation gap was still falling.
  bool wasStillImproving(const SweepRun& run) const;
  /// A warning if any of `runs` was still improving; otherwise empty.
  std::string describeImprovingRuns(const SweepSchedule& schedule, const RunSet& runs) const;

 private:
  struct Entry {
    Rows rows;
    MetricsCursor cursor;
    std::pair<std::int64_t, bool> revision = {-1, false};  // the step count, and whether the run has ended
    bool isImproving = false;
  };
  using ValidationSet = std::pair<SweepPoint::Problem, std::int64_t>;

  static void readNewRows(const std::filesystem::path& path, const RunScores& scores, Entry& entry,
                          const std::stop_token& stop);

  std::map<std::string, Entry> entries_;
  std::map<ValidationSet, double> nearestLengths_;
};

}  // namespace tourlab
