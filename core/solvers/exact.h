#pragma once

#include "core/solvers/candidates.h"

namespace tourlab::solvers {

/// Branch and cut with subtour and blossom inequalities, from `initialTour`, which has at least 4 cities. If
/// the deadline passes first, it returns the best tour with a lower bound below its length.
///
/// With non-integer lengths, optimality is proven to a relative tolerance of 1e-9.
Solution runBranchAndCut(const Instance& instance, const CandidateLists& candidates, Tour initialTour,
                         const Deadline& deadline);

}  // namespace tourlab::solvers
