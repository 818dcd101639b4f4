#include "core/sweep/seed_mean.h"

#include "core/support/statistics.h"

namespace tourlab {

SeedMean::SeedMean(const SweepSchedule& schedule, const RunSet& runs,
                   const std::function<std::optional<double>(const RunScores&)>& getValue) {
  std::map<std::int64_t, std::vector<double>> valuesBySeed;
  std::map<std::size_t, std::vector<double>> valuesByPoint;
  for (const std::size_t index : runs) {
    const SweepRun& run = schedule.runs[index];
    if (const auto value = run.scores.isComplete() ? getValue(run.scores) : std::nullopt) {
      valuesBySeed[run.seed].push_back(*value);
      valuesByPoint[run.pointIndex].push_back(*value);
    }
  }
  std::vector<double> means;
  for (const auto& [seed, values] : valuesBySeed) {
    if (values.size() == valuesByPoint.size())
      means.push_back(meansBySeed[seed] = tourlab::computeMean(values));
  }
  interval = computeMeanInterval95(means);
  if (meansBySeed.empty()) {
    for (const auto& [point, values] : valuesByPoint) means.push_back(tourlab::computeMean(values));
  }
  if (!means.empty()) mean = tourlab::computeMean(means);
}

SeedMean::SeedMean(const SweepSchedule& schedule, const RunSet& runs, SweepMetric metric)
    : SeedMean(schedule, runs, [metric](const RunScores& scores) { return getMetricValue(scores, metric); }) {
}

std::optional<double> computeLatestValidationGap(const SweepSchedule& schedule, const RunSet& runs) {
  std::vector<double> gaps;
  for (const std::size_t run : runs) {
    if (const auto gap = schedule.runs[run].scores.validationGap) gaps.push_back(*gap);
  }
  return gaps.empty() ? std::nullopt : std::optional(computeMean(gaps));
}

}  // namespace tourlab
