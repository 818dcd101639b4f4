#pragma once

#include "core/solvers/deadline.h"
#include "core/solvers/fixed_edges.h"

namespace tourlab::solvers {

/// Improves the tour until no exchange of two edges shortens it, or the deadline passes.
Tour runTwoOpt(const Instance& instance, const FixedEdges& fixedEdges, Tour initialTour,
               const Deadline& deadline);

}  // namespace tourlab::solvers
