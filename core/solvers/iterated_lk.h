#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/solvers/candidates.h"
#include "core/solvers/fixed_edges.h"

namespace tourlab::solvers {

/// The number of kicks of `lk` without a time limit.
inline int getDefaultKickCount(int cityCount) {
  return std::min(static_cast<int>(cityCount * std::log2(cityCount) / 3), 50'000);
}

/// Chained Lin-Kernighan: perturbs the tour with a local double bridge, reoptimises it, and accepts the
/// result by the Metropolis criterion. Without `kickCount`, it runs until the deadline or stagnation.
Tour runIteratedLinKernighan(const Instance& instance, const CandidateLists& candidates,
                             const FixedEdges& fixedEdges, Tour initialTour, std::optional<int> kickCount,
                             const Deadline& deadline);

}  // namespace tourlab::solvers
