#include "core/sweep/sweep_metric.h"

#include "core/support/names.h"

namespace tourlab {
namespace {

bool isGap(SweepMetric metric) {
  return metric == SweepMetric::TestGap || metric == SweepMetric::ValidationGap;
}

}  // namespace

SweepMetric selectDefaultMetric(const Config& config) {
  if (!config.evaluation.usesValidation()) return SweepMetric::TrainLength;
  return config.evaluation.testSize == 0 ? SweepMetric::ValidationGap : SweepMetric::TestGap;
}

std::optional<double> getMetricValue(const RunScores& scores, SweepMetric metric) {
  const std::array<std::optional<double>, kSweepMetricNames.size()> values{
      scores.testGap, scores.validationGap, scores.testLength, scores.trainLength, scores.seconds};
  return values.at(static_cast<std::size_t>(metric));
}

int getDecimalCount(SweepMetric metric) {
  if (metric == SweepMetric::Seconds) return 1;
  return isGap(metric) ? 2 : 3;
}

std::string_view getMetricNoun(SweepMetric metric) {
  const std::string_view name = getEnumName(kSweepMetricNames, metric);
  return name.substr(0, name.find(" ("));
}

std::string formatWithUnit(double value, SweepMetric metric) {
  return fmt::format("{:.{}f}{}", value, getDecimalCount(metric),
                     isGap(metric) ? "%" : getDifferenceUnit(metric));
}

std::string_view getDifferenceUnit(SweepMetric metric) {
  if (metric == SweepMetric::Seconds) return " s";
  return isGap(metric) ? " points" : "";
}

}  // namespace tourlab
