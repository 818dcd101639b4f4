#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/problem/instance.h"

namespace tourlab::solvers {

/// Nearest-neighbour queries over a subset of an instance's cities. It uses a k-d tree if the metric allows
/// one, and otherwise a linear scan.
class CityIndex {
 public:
  CityIndex(const Instance& instance, std::vector<int> cities);
  ~CityIndex();

  /// Up to `count` cities that pass `filter`, sorted by distance from `city`.
  std::vector<int> findNearest(int city, std::size_t count, const std::function<bool(int)>& filter) const;

  /// A superset of the cities that are closer to `city` than `other` is.
  std::vector<int> findCloserCities(int city, int other) const;

 private:
  struct Tree;
  const Instance& instance_;
  std::vector<int> cities_;
  std::unique_ptr<Tree> tree_;
};

}  // namespace tourlab::solvers
