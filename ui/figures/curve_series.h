#pragma once

#include <array>
#include <span>
#include <string_view>

#include "ui/figures/overlay_plot.h"
#include "ui/models/run_curves.h"

namespace tourlab::ui {

/// The values of --measure and --against, by enumerator. The former also name exported files. Scripts depend
/// on them, so they are independent of the axis labels.
inline constexpr auto kCurveMetricKeys = std::to_array<std::string_view>(
    {"validation-gap", "validation-length", "validation-reward", "training-gap", "training-length",
     "training-reward", "actor-loss", "critic-loss", "entropy", "gradient-norm"});
inline constexpr auto kXAxisKeys = std::to_array<std::string_view>({"step", "instances", "seconds"});
static_assert(kCurveMetricKeys.size() == kCurveMetricNames.size() && kXAxisKeys.size() == kXAxisNames.size());

/// Rewards are negative, so they cannot have a logarithmic axis.
inline bool isReward(CurveMetric metric) {
  return metric == CurveMetric::TrainReward || metric == CurveMetric::ValidationReward;
}

struct CurveOptions {
  CurveMetric metric = CurveMetric::ValidationGap;
  XAxis xAxis = XAxis::Step;
  double smoothingFraction = 0;
  bool averagesSeeds = true;
  bool showsReferenceLines = true;
  bool operator==(const CurveOptions&) const = default;
};

/// Appends horizontal lines for the reference and nearest neighbour, if `metric` is a gap, a length or a
/// reward.
void appendReferenceLines(std::vector<OverlayPlot::Series>& series, CurveMetric metric, const Config& config,
                          double referenceLength, double nearestLength, const QString& nameSuffix = {});
/// Reads each series' line and band from its source.
void collectSeries(std::vector<OverlayPlot::Series>& series, std::size_t maxPointCount,
                   const ExecutionContext& context);

bool hasMetric(const RunMetrics& run, CurveMetric metric, const std::stop_token& stop);

/// A series for each run or group of seeds that has the metric, and then the reference lines.
/// `maxPointCount` is as for `collectCurve`.
std::vector<OverlayPlot::Series> computeCurveSeries(std::span<const RunMetrics> runs,
                                                    const CurveOptions& options, std::size_t maxPointCount,
                                                    const ExecutionContext& context);

}  // namespace tourlab::ui
