#include "core/solvers/fixed_edges.h"

namespace tourlab::solvers {

FixedEdges::FixedEdges(const Instance& instance) {
  if (instance.fixedEdges.empty()) return;
  neighbours_.assign(instance.cityCount, {kNoCity, kNoCity});
  const auto addNeighbour = [&](int from, int to) {
    neighbours_[from][neighbours_[from][0] == kNoCity ? 0 : 1] = to;
  };
  for (const auto& [a, b] : instance.fixedEdges) {
    addNeighbour(a, b);
    addNeighbour(b, a);
  }
}

Tour FixedEdges::applyToTour(Tour tour) const {
  if (neighbours_.empty()) return tour;
  Tour result;
  std::vector<bool> isVisited(tour.size());
  const auto appendPath = [&](int city) {
    while (city != kNoCity && !isVisited[city]) {
      isVisited[city] = true;
      result.push_back(city);
      const auto [first, second] = neighbours_[city];
      city = first != kNoCity && !isVisited[first] ? first : second;
    }
  };
  for (const int city : tour) {
    if (neighbours_[city][1] == kNoCity) appendPath(city);
  }
  appendPath(0);  // fixed edges that form a complete tour have no endpoint
  return result;
}

}  // namespace tourlab::solvers
