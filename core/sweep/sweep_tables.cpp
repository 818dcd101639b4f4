#include "core/sweep/sweep_tables.h"

#include <algorithm>
#include <array>

#include "core/support/names.h"
#include "core/sweep/captions.h"
#include "core/sweep/ranking.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/seed_mean.h"

namespace tourlab {
namespace {

// The status of a point without a result, and its latest validation gap.
std::string describeUnfinished(const SweepSchedule& schedule, const RunSet& runs) {
  const SweepRun& first = schedule.runs[runs.front()];
  const std::optional<double> gap = computeLatestValidationGap(schedule, runs);
  return std::string(getEnumName(kSweepStatusNames, first.status)) +
         (gap ? fmt::format(" at {:.2f}", *gap) : "");
}

}  // namespace

ResultTable makePointsTable(const SweepSchedule& schedule, const RunSet& runs, SweepMetric requestedMetric) {
  std::vector metrics{SweepMetric::ValidationGap, SweepMetric::TestGap, SweepMetric::TestLength,
                      SweepMetric::Seconds};
  if (std::ranges::count(metrics, requestedMetric) == 0) metrics.insert(metrics.begin(), requestedMetric);
  ResultTable table{"settings", "The results of each setting." + describeSubset(schedule, runs)};
  const std::vector<std::size_t> keys = findVaryingKeys(schedule, getAllRuns(schedule));
  for (const std::size_t key : keys) table.columns.push_back(schedule.keys[key]);
  table.columns.emplace_back("seeds");
  for (const SweepMetric metric : metrics) table.columns.emplace_back(getEnumName(kSweepMetricNames, metric));
  const std::vector<RunSet> groups = groupByPoint(schedule, runs);
  const std::vector<bool> isWinner = flagSignificantBest(schedule, groups);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::vector<ResultCell>& row = table.rows.emplace_back();
    for (const std::size_t key : keys) row.push_back({schedule.getValue(groups[i].front(), key)});
    row.push_back(
        ResultCell::fromNumber(SeedMean(schedule, groups[i], SweepMetric::Seconds).meansBySeed.size(), 0));
    for (const SweepMetric metric : metrics) {
      row.push_back(SeedMean(schedule, groups[i], metric).makeCell(getDecimalCount(metric)));
      if (metric == SweepMetric::ValidationGap && row[keys.size()].number == 0)
        row.back().text = describeUnfinished(schedule, groups[i]);
      row.back().isWinner = isWinner[i] && metric == SweepMetric::TestGap;
    }
  }
  completeCaption(table, schedule, runs);
  return table;
}

ResultTable makeRunsTable(const SweepSchedule& schedule, const RunSet& runs) {
  constexpr std::array kMetrics{SweepMetric::TrainLength, SweepMetric::ValidationGap, SweepMetric::TestGap,
                                SweepMetric::Seconds};
  ResultTable table{"runs", "Each run of the sweep." + describeSubset(schedule, runs)};
  const std::vector<std::size_t> keys = findVaryingKeys(schedule, getAllRuns(schedule));
  for (const std::size_t key : keys) table.columns.push_back(schedule.keys[key]);
  table.columns.insert(table.columns.end(), {"seed", "status", "steps"});
  for (const SweepMetric metric : kMetrics)
    table.columns.emplace_back(getEnumName(kSweepMetricNames, metric));
  for (const std::size_t index : runs) {
    const SweepRun& run = schedule.runs[index];
    std::vector<ResultCell>& row = table.rows.emplace_back();
    for (const std::size_t key : keys) row.push_back({schedule.getValue(index, key)});
    row.insert(row.end(), {ResultCell::fromNumber(run.seed, 0),
                           {std::string(getEnumName(kSweepStatusNames, run.status))},
                           ResultCell::fromNumber(run.scores.stepCount, 0)});
    for (const SweepMetric metric : kMetrics)
      row.push_back(ResultCell::fromNumber(getMetricValue(run.scores, metric), getDecimalCount(metric)));
  }
  completeCaption(table, schedule, runs);
  return table;
}

}  // namespace tourlab
