#include "core/solvers/two_opt.h"

#include "core/solvers/array_tour.h"
#include "core/solvers/city_index.h"

namespace tourlab::solvers {

Tour runTwoOpt(const Instance& instance, const FixedEdges& fixedEdges, Tour initialTour,
               const Deadline& deadline) {
  // Smaller gains are rounding error, and accepting them could cause cycling.
  const double minGain = 1e-13 * std::abs(computeTourLength(instance, initialTour));
  const CityIndex index(instance, initialTour);
  ArrayTour tour(std::move(initialTour));

  // An improving move makes at least one city's edge shorter, so only closer cities are evaluated.
  const auto applyBestMove = [&](int a, int direction) {
    const int b = tour.getNextCity(a, direction);
    if (fixedEdges.hasEdge(a, b)) return false;
    double bestGain = minGain;
    std::optional<TwoOptMove> bestMove;
    for (const int c : index.findCloserCities(a, b)) {
      const int d = tour.getNextCity(c, direction);
      if (c == a || fixedEdges.hasEdge(c, d)) continue;
      const double gain = instance.getDistance(a, b) - instance.getDistance(a, c) +
                          instance.getDistance(c, d) - instance.getDistance(b, d);
      if (gain <= bestGain) continue;
      bestGain = gain;
      bestMove = {a, b, c, d};
    }
    if (bestMove) tour.applyMove(*bestMove);
    tour.commitMoves();
    return bestMove.has_value();
  };

  for (bool hasImproved = true; hasImproved;) {
    hasImproved = false;
    for (int city = 0; city < instance.cityCount && !deadline.hasExpired(); ++city) {
      while (applyBestMove(city, 1) || applyBestMove(city, -1)) hasImproved = true;
    }
  }
  return tour.getCities();
}

}  // namespace tourlab::solvers
