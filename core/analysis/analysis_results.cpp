#include "core/analysis/analysis_results.h"

#include <fmt/format.h>
#include <algorithm>
#include "core/formats/result_table.h"
#include "core/support/text.h"

namespace tourlab {

std::string Measurement::format(int decimals, double factor) const {
  return ResultCell::fromNumber(mean * factor, decimals,
                                interval ? std::optional(*interval * factor) : std::nullopt)
      .toString();
}

HeadKind HeadResult::classify() const {
  const auto exceeds = [&](RunningMean AttentionStatistics::* member, double minWeight) {
    return (measured.*member).getMean() >= std::max(minWeight, 1.5 * (uniform.*member).getMean());
  };
  if (exceeds(&AttentionStatistics::onFirst, 0.3)) return HeadKind::FirstCity;
  if (exceeds(&AttentionStatistics::onNearest, 0.6)) return HeadKind::Nearest;
  if (measured.meanRank.getMean() <= 0.5 * uniform.meanRank.getMean()) return HeadKind::Local;
  return measured.entropy.getMean() >= 0.9 * uniform.entropy.getMean() ? HeadKind::Diffuse : HeadKind::Global;
}

std::string AnalysisResult::describeInstances() const {
  return fmt::format("{} of {}{} cities", formatQuantity(instanceCount, "instance"), minCityCount,
                     maxCityCount > minCityCount ? fmt::format(" to {}", maxCityCount) : "");
}

std::string AnalysisResult::formatLabel() const {
  return checkpointStep ? fmt::format("{} after {}", modelName, formatQuantity(*checkpointStep, "step"))
                        : modelName;
}

}  // namespace tourlab
