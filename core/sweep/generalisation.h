#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/result_table.h"
#include "core/problem/generators.h"
#include "core/support/parallel.h"
#include "core/sweep/setting_groups.h"
#include "core/sweep/sweep_directory.h"

/// The gaps of a sweep's models on sizes and distributions that they were not trained on.
namespace tourlab {

/// A test set for each combination of a size and a distribution.
struct TestSets {
  static constexpr std::int64_t kDefaultInstanceCount = 200;
  static constexpr const char* kDefaultCityCounts = "20,50,100";
  static constexpr const char* kDefaultDistributions = "uniform,clustered";

  /// Each list is separated by commas. Throws InputError, naming the invalid value.
  static TestSets parse(std::string_view cityCounts, std::string_view distributions,
                        std::int64_t instanceCount);

  std::vector<std::int64_t> cityCounts = {};  ///< ascending
  std::vector<Distribution> distributions = {};
  std::int64_t instanceCount = kDefaultInstanceCount;

  std::vector<SweepPoint::Problem> listProblems() const;
};

class Generalisation {
 public:
  /// The stored scores of `sweep`; empty if there are none. They can be recomputed, so a corrupt file counts
  /// as missing.
  static Generalisation read(const SweepDirectory& sweep);
  /// Calls `scoreRuns` on the stored scores, and stores the result, even after a stop request.
  static Generalisation update(const SweepDirectory& sweep, const SweepSchedule& schedule, const RunSet& runs,
                               const TestSets& sets, const ExecutionContext& context);

  /// Decodes `sets` greedily with the best model of each of the complete `runs`, against `lk`. It reuses the
  /// gaps that it has, and skips runs whose directories were deleted. Throws InputError if no run can be
  /// scored, and Cancelled if a stop is requested.
  void scoreRuns(const SweepDirectory& sweep, const SweepSchedule& schedule, const RunSet& runs,
                 const TestSets& sets, const ExecutionContext& context);

  bool isEmpty() const { return runs_.empty(); }
  const TestSets& getSets() const { return sets_; }
  /// The mean gap in percent; none if the run was not scored on that set.
  std::optional<double> findGap(const SweepRun& run, const SweepPoint::Problem& problem) const;
  bool hasGaps(const SweepRun& run) const;
  std::optional<double> findNearestGap(const SweepPoint::Problem& problem) const;

  /// As `groupSettings`, with the runs that were scored on every set.
  SettingGroups groupRuns(const SweepSchedule& schedule, const RunSet& runs,
                          std::optional<std::size_t> groupKey) const;
  /// Each seed's mean gap over one such group.
  std::vector<double> computeSeedMeans(const SweepSchedule& schedule, const RunSet& runs,
                                       const SweepPoint::Problem& problem) const;

  /// A row for each setting, or each value of `groupKey`, and a column for each set.
  ResultTable makeTable(const SweepSchedule& schedule, const RunSet& runs,
                        std::optional<std::size_t> groupKey = {}) const;
  /// A row for each setting and set, with the mean and its interval over the seeds.
  std::string formatCsv(const SweepSchedule& schedule, const RunSet& runs) const;

 private:
  using GapsBySet = std::map<std::string, double>;
  struct RunGaps {
    std::string modelId;  // detects a run that was trained again
    GapsBySet gaps;
  };

  void write(const SweepDirectory& sweep) const;
  std::string makeSetName(const SweepPoint::Problem& problem) const;

  TestSets sets_;
  std::map<std::string, RunGaps> runs_;
  GapsBySet nearestGaps_;
};

}  // namespace tourlab
