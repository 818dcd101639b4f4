#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/config/config.h"
#include "core/sweep/scores.h"

namespace tourlab {

enum class SweepMetric : std::uint8_t { TestGap, ValidationGap, TestLength, TrainLength, Seconds };
inline constexpr auto kSweepMetricNames = std::to_array<std::string_view>(
    {"test gap (%)", "validation gap (%)", "test length", "training length", "training time (s)"});
/// The values of --outcome. Scripts depend on them, so they are independent of the axis labels.
inline constexpr auto kSweepMetricKeys = std::to_array<std::string_view>(
    {"test-gap", "validation-gap", "test-length", "training-length", "training-time"});
static_assert(kSweepMetricKeys.size() == kSweepMetricNames.size());

/// The first of test gap, validation gap and training length that a run with `config` has.
SweepMetric selectDefaultMetric(const Config& config);

std::optional<double> getMetricValue(const RunScores& scores, SweepMetric metric);
int getDecimalCount(SweepMetric metric);

/// The name without its unit.
std::string_view getMetricNoun(SweepMetric metric);
/// Such as "6.12%" or "3.5 s".
std::string formatWithUnit(double value, SweepMetric metric);
/// With a leading space, such as " points"; empty for a length.
std::string_view getDifferenceUnit(SweepMetric metric);

}  // namespace tourlab
