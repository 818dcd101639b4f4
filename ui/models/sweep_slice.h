#pragma once

#include <memory>

#include "core/sweep/analysis.h"

namespace tourlab::ui {

/// The subset of runs and the metric that a sweep's views display.
struct SweepSlice {
  /// All runs, with the first available of test gap, validation gap and training length.
  static SweepSlice fromSchedule(const std::shared_ptr<const SweepSchedule>& schedule) {
    return {schedule, getAllRuns(*schedule), selectDefaultMetric(schedule->points.front().config)};
  }

  std::shared_ptr<const SweepSchedule> schedule;
  RunSet runs = {};
  SweepMetric metric = SweepMetric::TestGap;

  std::vector<std::size_t> getVaryingKeys() const { return findVaryingKeys(*schedule, runs); }
  /// A figure's note on the problem, the budget and the seeds.
  std::string describeTraining() const {
    return "Training: " + tourlab::describeTraining(*schedule, runs) + "." + describeSubset(*schedule, runs);
  }
  /// Whether a logarithmic axis can show every validation gap.
  bool hasPositiveGaps() const {
    return std::ranges::all_of(
        runs, [&](std::size_t run) { return schedule->runs[run].scores.validationGap.value_or(1) > 0.01; });
  }
  bool hasScores() const {
    return std::ranges::any_of(runs, [&](std::size_t run) {
      const RunScores& scores = schedule->runs[run].scores;
      return scores.isComplete() && getMetricValue(scores, metric);
    });
  }
};

}  // namespace tourlab::ui
