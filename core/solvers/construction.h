#pragma once

#include "core/solvers/deadline.h"

/// Construction heuristics. They ignore fixed edges.
namespace tourlab::solvers {

/// Starts at city 0 and repeatedly moves to the nearest unvisited city.
Tour buildNearestNeighbourTour(const Instance& instance, const Deadline& deadline);

/// Starts at city 0 and repeatedly inserts the city farthest from the tour at its cheapest position. Once the
/// tour has 1,024 cities, only the edges incident to the 24 nearest of them are evaluated.
Tour buildFarthestInsertionTour(const Instance& instance, const Deadline& deadline);

}  // namespace tourlab::solvers
