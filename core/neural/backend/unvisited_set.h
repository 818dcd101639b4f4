#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace tourlab::neural {

using at::Tensor;
using std::int64_t;

/// The unvisited cities of each query, as an index list rather than a mask.
///
/// A rollout's `order` holds its unvisited cities and then its partial tour in reverse, so the start city is
/// the last entry. With m unvisited cities, `order[m]` is the current city, and the selected city is swapped
/// to `order[m - 1]`. Scores are *packed*: column j belongs to city `order[j]`, and columns from m on are
/// padding. A visited city therefore has no score, which halves the decoder's work.
///
/// Sampling passes one step at a time. The replay of a complete tour passes all its steps at once, through
/// the same operations.
struct UnvisitedSet {
  Tensor order;  ///< int32 [instances, rollouts, cities]
  int64_t steps = 1;
  int64_t unvisitedCount = 0;  ///< at the first of the steps
  bool shrinks = true;         ///< false: every step has all cities, and step i is at city i

  int64_t getInstanceCount() const { return order.size(0); }
  int64_t getRolloutCount() const { return order.size(1); }
  int64_t getCityCount() const { return order.size(2); }

  /// Returns a set that describes the shape of single-step scores over `candidates` [B, R, K], or this set if
  /// that is undefined. Its `order` does not identify the columns.
  UnvisitedSet limitToCandidates(const Tensor& candidates) const {
    return candidates.defined() ? UnvisitedSet{order, 1, candidates.size(2)} : *this;
  }

  /// Returns the set for the single decision at `step`, counted from 0.
  static UnvisitedSet makeForStep(const Tensor& order, int64_t step) {
    return {order, 1, order.size(2) - 1 - step};
  }
  static UnvisitedSet makeForTour(const Tensor& order) {
    return {order, order.size(2) - 1, order.size(2) - 1};
  }
  /// Returns a set of `queries` queries per instance, each over every city of `table` [instances, cities, ·].
  static UnvisitedSet makeForAllCities(const Tensor& table, int64_t queries);
};

}  // namespace tourlab::neural
