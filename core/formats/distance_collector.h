#pragma once

#include <string>
#include <vector>

#include "core/problem/instance.h"

namespace tourlab {

/// The weights of this many cities take 100 MB.
inline constexpr std::size_t kMaxMatrixCityCount = 5000;

/// Builds an explicit instance from distances that arrive in any order, in one or both directions.
class DistanceCollector {
 public:
  /// `cityNames` is empty or has `cityCount` entries. At most `maxDistanceCount` distances may be added,
  /// which bounds the memory for an incomplete input. Throws InputError beyond kMaxMatrixCityCount cities.
  DistanceCollector(std::size_t cityCount, std::vector<std::string> cityNames, std::size_t maxDistanceCount);

  /// Throws InputError, naming `line`, if `distance` is negative or differs from an earlier one for the pair.
  /// The distance from a city to itself is ignored.
  void addDistance(int from, int to, double distance, int line);

  /// Throws InputError if a pair has no distance.
  Instance takeInstance();

 private:
  std::string quoteCity(int city) const;

  /// A weight is NaN until it is added.
  Instance instance_;
};

}  // namespace tourlab
