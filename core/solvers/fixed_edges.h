#pragma once

#include <array>
#include <vector>

#include "core/problem/instance.h"

namespace tourlab::solvers {

/// An instance's fixed edges, which must have passed `checkFixedEdges`.
class FixedEdges {
 public:
  explicit FixedEdges(const Instance& instance);

  bool hasEdge(int a, int b) const {
    return !neighbours_.empty() && (neighbours_[a][0] == b || neighbours_[a][1] == b);
  }

  /// Reorders `tour` so that each fixed path is contiguous, starting where `tour` first reaches one of its
  /// endpoints.
  Tour applyToTour(Tour tour) const;

 private:
  static constexpr int kNoCity = -1;
  std::vector<std::array<int, 2>> neighbours_;
};

}  // namespace tourlab::solvers
