#include "core/solvers/iterated_lk.h"

#include "core/solvers/lin_kernighan.h"
#include "core/support/random.h"

namespace tourlab::solvers {
namespace {

// Samples four nearby cities by a random walk over the candidate lists, and sorts them by tour position.
// Their outgoing edges are not fixed. Returns nullopt if the walk finds fewer than four.
std::optional<std::array<int, 4>> sampleCutPoints(const ArrayTour& tour, const CandidateLists& candidates,
                                                  const FixedEdges& fixedEdges, Random& random) {
  constexpr int kMaxWalkLength = 25;
  constexpr int kMaxAttemptCount = 12;
  const int walkLength = 2 + random.nextIndex(kMaxWalkLength);
  std::array<int, 4> cuts{-1, -1, -1, -1};
  std::size_t count = 0;
  int city = random.nextIndex(tour.getCityCount());
  for (int attempt = 0; attempt < kMaxAttemptCount && count < cuts.size(); ++attempt) {
    if (std::ranges::count(cuts, city) == 0 && !fixedEdges.hasEdge(city, tour.getNextCity(city)))
      cuts[count++] = city;
    for (int step = 0; step < walkLength; ++step) {
      const auto neighbours = candidates.getCandidates(city);
      city = neighbours[random.nextIndex(static_cast<int>(neighbours.size()))].city;
    }
  }
  if (count < cuts.size()) return std::nullopt;
  std::ranges::sort(cuts, {}, [&](int cut) { return tour.getPosition(cut); });
  return cuts;
}

// Reorders the segments A B C D to A D C B, which no sequential move can undo. Returns the added length.
double applyDoubleBridge(const std::array<int, 4>& ends, ArrayTour& tour, LinKernighan& search) {
  std::array<int, 4> starts{};
  std::ranges::transform(ends, starts.begin(), [&](int city) { return tour.getNextCity(city); });
  double addedLength = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    addedLength += search.getDistance(ends[i], starts[(i + 2) % 4]) - search.getDistance(ends[i], starts[i]);
    search.activateCity(ends[i]);
    search.activateCity(starts[i]);
  }
  tour.applyMove({ends[0], starts[0], ends[3], starts[3]});
  tour.applyMove({ends[0], ends[3], starts[2], ends[2]});
  tour.applyMove({ends[3], ends[2], starts[1], ends[1]});
  tour.applyMove({ends[2], ends[1], starts[0], starts[3]});
  return addedLength;
}

}  // namespace

Tour runIteratedLinKernighan(const Instance& instance, const CandidateLists& candidates,
                             const FixedEdges& fixedEdges, Tour initialTour, std::optional<int> kickCount,
                             const Deadline& deadline) {
  ArrayTour tour(std::move(initialTour));
  LinKernighan search(instance, candidates, fixedEdges, tour);
  for (const int city : tour.getCities()) search.activateCity(city);
  search.optimiseTour(deadline);
  tour.commitMoves();

  // Accepting slightly longer tours escapes local optima. The temperature is a fraction of the mean edge
  // length.
  constexpr double kRelativeTemperature = 0.1;
  const double temperature =
      kRelativeTemperature * std::abs(computeTourLength(instance, tour.getCities())) / instance.cityCount;
  const std::int64_t maxKicksWithoutImprovement = std::int64_t{100} * instance.cityCount;
  Random random(0, RandomStream::Search);
  Tour bestTour;               // empty while the current tour is the best
  double lengthAboveBest = 0;  // the current length minus the best
  for (std::int64_t kick = 0, lastImprovingKick = 0;
       (kickCount ? kick < *kickCount : kick - lastImprovingKick < maxKicksWithoutImprovement) &&
       !deadline.hasExpired();
       ++kick) {
    const auto cuts = sampleCutPoints(tour, candidates, fixedEdges, random);
    if (!cuts) continue;
    const double addedLength = applyDoubleBridge(*cuts, tour, search);
    const double lengthChange = addedLength - search.optimiseTour(deadline);
    const double tolerance = 1e-9 * temperature;
    if (lengthChange > -temperature * std::log(1 - random.nextUniform())) {
      tour.rollBackMoves();
      continue;
    }
    if (lengthAboveBest + lengthChange > tolerance && bestTour.empty()) {
      ArrayTour previousTour = tour;
      previousTour.rollBackMoves();
      bestTour = previousTour.getCities();
    }
    tour.commitMoves();
    lengthAboveBest += lengthChange;
    if (lengthAboveBest < -tolerance) lastImprovingKick = kick;
    if (lengthAboveBest <= tolerance) {
      lengthAboveBest = 0;
      bestTour.clear();
    }
  }
  return bestTour.empty() ? tour.getCities() : bestTour;
}

}  // namespace tourlab::solvers
