#pragma once

#include <array>
#include <optional>
#include <stop_token>
#include <string_view>

#include "core/problem/instance.h"

namespace tourlab {

enum class Solver : std::uint8_t { Nearest, Insertion, TwoOpt, Lk, Exact };
inline constexpr auto kSolverNames =
    std::to_array<std::string_view>({"nearest", "insertion", "two-opt", "lk", "exact"});

struct SolverLimits {
  /// 0 means no limit and a deterministic result. `lk` uses the whole time unless it stagnates;
  /// `nearest` and `insertion` have no tour until they finish, so they ignore it.
  double seconds = 0;
  std::stop_token stop = {};
};

struct Solution {
  Tour tour;  ///< starts at city 0, and uses all the instance's fixed edges
  double length = 0;
  /// Set only by `exact`. It equals `length` exactly when the tour is proven optimal.
  std::optional<double> lowerBound = {};

  bool isProvenOptimal() const { return lowerBound == length; }
};

/// Runs on the calling thread. Throws Cancelled if stopped.
Solution solveInstance(Solver solver, const Instance& instance, const SolverLimits& limits = {});

/// Runs Lin-Kernighan local search from `tour`, followed by `kickCount` kicks. Throws Cancelled if stopped.
Tour improveTour(const Instance& instance, Tour tour, const std::stop_token& stop = {}, int kickCount = 0);

}  // namespace tourlab
