#include "core/support/statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tourlab {
namespace {

double computeStandardError(std::span<const double> values) {
  const double centre = computeMean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  const auto count = static_cast<double>(values.size());
  return std::sqrt(squares / (count - 1) / count);
}

boost::math::students_t makeStudentDistribution(std::span<const double> values) {
  return {static_cast<double>(values.size() - 1)};
}

double computeTwoSidedTail(double t, std::size_t degreesOfFreedom) {
  if (std::isnan(t)) return 1;
  if (std::isinf(t)) return 0;
  return 2 * cdf(boost::math::students_t(static_cast<double>(degreesOfFreedom)), -std::abs(t));
}

}  // namespace

double computeMean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::array<double, 5> computeQuartiles(std::vector<double> values) {
  std::ranges::sort(values);
  std::array<double, 5> result{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::size_t quarters = i * (values.size() - 1);
    result[i] =
        std::lerp(values[quarters / 4], values[(quarters + 3) / 4], static_cast<double>(quarters % 4) / 4);
  }
  return result;
}

void RunningMean::addValue(double value) {
  const double deviation = value - mean_;
  mean_ += deviation / static_cast<double>(++count_);
  squaredDeviations_ += deviation * (value - mean_);
}

std::optional<double> RunningMean::computeInterval95() const {
  if (count_ < 2) return std::nullopt;
  const auto count = static_cast<double>(count_);
  return quantile(boost::math::students_t(count - 1), 0.975) *
         std::sqrt(squaredDeviations_ / (count - 1) / count);
}

std::optional<double> computeMeanInterval95(std::span<const double> values) {
  RunningMean mean;
  for (const double value : values) mean.addValue(value);
  return mean.computeInterval95();
}

double computePairedPValue(std::span<const double> lower, std::span<const double> higher) {
  std::vector<double> differences(lower.size());
  std::ranges::transform(lower, higher, differences.begin(), std::minus());
  const double t = computeMean(differences) / computeStandardError(differences);
  if (std::isnan(t)) return 1;
  if (std::isinf(t)) return t < 0 ? 0 : 1;
  return cdf(makeStudentDistribution(differences), t);
}

std::optional<double> computeTwoSidedPValue(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  return computeTwoSidedTail(computeMean(values) / computeStandardError(values), values.size() - 1);
}

std::vector<double> adjustByHolm(std::span<const WeightedPValue> pValues) {
  const auto computeRatio = [&](std::size_t i) { return pValues[i].pValue / pValues[i].weight; };
  std::vector<std::size_t> order(pValues.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, computeRatio);
  double remainingWeight = 0;
  for (const WeightedPValue& each : pValues) remainingWeight += each.weight;
  std::vector<double> adjusted(pValues.size());
  double runningMax = 0;
  for (const std::size_t i : order) {
    adjusted[i] = runningMax = std::clamp(computeRatio(i) * remainingWeight, runningMax, 1.0);
    remainingWeight -= pValues[i].weight;
  }
  return adjusted;
}

Trend fitTrend(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const auto getOffset = [&](std::size_t i) { return static_cast<double>(i) - (count - 1) / 2; };
  const double offsetSquares = count * (count * count - 1) / 12;
  const double mean = computeMean(values);
  Trend trend;
  for (std::size_t i = 0; i < values.size(); ++i)
    trend.slope += getOffset(i) * (values[i] - mean) / offsetSquares;
  if (values.size() < 3) return trend;
  double residualSquares = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    residualSquares += std::pow(values[i] - mean - trend.slope * getOffset(i), 2);
  trend.pValue = computeTwoSidedTail(trend.slope / std::sqrt(residualSquares / (count - 2) / offsetSquares),
                                     values.size() - 2);
  return trend;
}

}  // namespace tourlab
