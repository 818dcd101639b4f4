#include "core/formats/distance_collector.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

DistanceCollector::DistanceCollector(std::size_t cityCount, std::vector<std::string> cityNames,
                                     std::size_t maxDistanceCount) {
  if (cityCount > kMaxMatrixCityCount)
    throw InputError("has distances for {} cities; the maximum is {}", cityCount, kMaxMatrixCityCount);
  instance_ = {.cityCount = static_cast<int>(cityCount),
               .metric = Metric::Explicit,
               .cityNames = std::move(cityNames)};
  // If there are too few distances, one of the first maxDistanceCount + 1 pairs is missing.
  instance_.weights.assign(std::min(cityCount * (cityCount - 1) / 2, maxDistanceCount + 1),
                           std::numeric_limits<double>::quiet_NaN());
}

void DistanceCollector::addDistance(int from, int to, double distance, int line) {
  // Allows for the rounding error of a symmetric formula that was evaluated in both directions.
  constexpr double kRelativeTolerance = 1e-9;
  if (from == to) return;
  if (distance < 0) {
    throw InputError("line {}: the distance from {} to {} is negative: {}", line, quoteCity(from),
                     quoteCity(to), distance);
  }
  const std::size_t index = Instance::getWeightIndex(from, to);
  if (index >= instance_.weights.size()) return;
  double& weight = instance_.weights[index];
  if (std::isnan(weight)) weight = distance;
  if (std::abs(weight - distance) > kRelativeTolerance * weight) {
    throw InputError(
        "line {}: the distance between {} and {} is both {} and {}; only symmetric distances are supported",
        line, quoteCity(from), quoteCity(to), weight, distance);
  }
}

Instance DistanceCollector::takeInstance() {
  for (int to = 1; to < instance_.cityCount; ++to) {
    for (int from = 0; from < to; ++from) {
      if (std::isnan(instance_.weights[Instance::getWeightIndex(from, to)]))
        throw InputError("has no distance between {} and {}; every pair of cities needs one", quoteCity(from),
                         quoteCity(to));
    }
  }
  return std::move(instance_);
}

std::string DistanceCollector::quoteCity(int city) const {
  return instance_.cityNames.empty() ? fmt::format("city {}", city + 1)
                                     : quoteForMessage(instance_.getCityLabel(city));
}

}  // namespace tourlab
