#pragma once

#include <vector>

#include "core/solvers/deadline.h"

namespace tourlab::solvers {

/// An inequality that every tour satisfies: its edges cross the sets' boundaries at least
/// `minCrossingCount` times in total.
struct Cut {
  std::vector<std::vector<int>> sets;
  int minCrossingCount = 0;
  auto operator<=>(const Cut&) const = default;
};

struct WeightedEdge {
  int a, b;
  double weight;
};

/// Separates cuts that `support`, a fractional solution with degree 2 at every city, violates. Subtour
/// separation is exact. Blossom separation is heuristic, and runs only if no subtour cut is violated.
std::vector<Cut> separateCuts(int cityCount, const std::vector<WeightedEdge>& support,
                              const Deadline& deadline);

}  // namespace tourlab::solvers
