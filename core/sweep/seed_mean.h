#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/formats/result_table.h"
#include "core/sweep/schedule.h"
#include "core/sweep/sweep_metric.h"

namespace tourlab {

/// The mean over seeds of each seed's mean over the points, counting only complete runs. A seed that some
/// point lacks is excluded, so that the seeds differ only by chance. If every seed is excluded, the mean is
/// over the points' own means.

struct SeedMean {
  SeedMean(const SweepSchedule& schedule, const RunSet& runs,
           const std::function<std::optional<double>(const RunScores&)>& getValue);
  SeedMean(const SweepSchedule& schedule, const RunSet& runs, SweepMetric metric);

  std::map<std::int64_t, double> meansBySeed;
  std::optional<double> mean;
  std::optional<double> interval;  ///< the half-width of the 95% interval over the seeds

  ResultCell makeCell(int decimals) const { return ResultCell::fromNumber(mean, decimals, interval); }
};

/// The mean over the runs that have a validation gap, whether or not they are complete.
std::optional<double> computeLatestValidationGap(const SweepSchedule& schedule, const RunSet& runs);

}  // namespace tourlab
