#include "core/solvers/construction.h"

#include <limits>
#include <queue>

#include "core/solvers/city_index.h"

namespace tourlab::solvers {
namespace {

// The farthest-first traversal from city 0: each city maximises the distance to its nearest predecessor.
std::vector<int> computeFarthestFirstOrder(const Instance& instance, const Deadline& deadline) {
  const CityIndex index(instance, makeIdentityTour(instance.cityCount));
  std::vector<int> nearestSelected(instance.cityCount, 0);
  std::vector<double> distanceToSelected(instance.cityCount,
                                         -std::numeric_limits<double>::infinity());  // -∞ once selected
  std::priority_queue<std::pair<double, int>> queue;
  for (int city = 1; city < instance.cityCount; ++city)
    queue.emplace(distanceToSelected[city] = instance.getDistance(0, city), city);

  std::vector<int> order{0};
  while (!queue.empty()) {
    const auto [distance, city] = queue.top();
    queue.pop();
    if (distance != distanceToSelected[city]) {  // the queued distance is stale
      queue.emplace(distanceToSelected[city], city);
      continue;
    }
    deadline.throwIfCancelled();
    order.push_back(city);
    distanceToSelected[city] = -std::numeric_limits<double>::infinity();
    for (const int other : index.findCloserCities(city, nearestSelected[city])) {
      if (const double newDistance = instance.getDistance(city, other);
          newDistance < distanceToSelected[other]) {
        distanceToSelected[other] = newDistance;
        nearestSelected[other] = city;
      }
    }
  }
  return order;
}

}  // namespace

Tour buildNearestNeighbourTour(const Instance& instance, const Deadline& deadline) {
  std::vector<bool> visited(instance.cityCount);
  const std::function<bool(int)> isUnvisited = [&](int city) { return !visited[city]; };
  Tour tour{0};
  visited[0] = true;
  std::vector<int> unvisited = makeIdentityTour(instance.cityCount);
  // The index is rebuilt whenever half of its cities have been visited, which bounds the visited cities that
  // a search must skip.
  while (std::erase_if(unvisited, std::not_fn(isUnvisited)), !unvisited.empty()) {
    const CityIndex index(instance, unvisited);
    for (std::size_t i = 0; i < (unvisited.size() + 1) / 2; ++i) {
      deadline.throwIfCancelled();
      tour.push_back(index.findNearest(tour.back(), 1, isUnvisited).front());
      visited[tour.back()] = true;
    }
  }
  return tour;
}

Tour buildFarthestInsertionTour(const Instance& instance, const Deadline& deadline) {
  constexpr int kMaxFullScanCityCount = 1024;
  constexpr std::size_t kNeighbourCount = 24;
  const std::vector<int> order = computeFarthestFirstOrder(instance, deadline);
  std::vector<int> next(instance.cityCount, -1);
  std::vector<int> previous(instance.cityCount, -1);
  next[0] = previous[0] = 0;

  // `index` covers twice as many cities as the tour had when it was built.
  std::unique_ptr<CityIndex> index;
  for (int count = 1, indexedCount = kMaxFullScanCityCount; count < instance.cityCount; ++count) {
    deadline.throwIfCancelled();
    if (count == indexedCount) {
      indexedCount = std::min(instance.cityCount, 2 * count);
      index = std::make_unique<CityIndex>(instance, std::vector(order.begin(), order.begin() + indexedCount));
    }
    const int city = order[count];
    int bestPredecessor = 0;
    double minCost = std::numeric_limits<double>::infinity();
    const auto evaluateInsertionAfter = [&](int a) {
      const double cost = instance.getDistance(a, city) + instance.getDistance(city, next[a]) -
                          instance.getDistance(a, next[a]);
      if (cost < minCost) std::tie(minCost, bestPredecessor) = std::pair(cost, a);
    };
    if (index) {
      for (const int neighbour :
           index->findNearest(city, kNeighbourCount, [&](int other) { return next[other] >= 0; })) {
        evaluateInsertionAfter(neighbour);
        evaluateInsertionAfter(previous[neighbour]);
      }
    } else {
      for (int i = 0; i < count; ++i) evaluateInsertionAfter(order[i]);
    }
    next[city] = next[bestPredecessor];
    previous[city] = bestPredecessor;
    previous[next[bestPredecessor]] = city;
    next[bestPredecessor] = city;
  }

  Tour tour{0};
  while (next[tour.back()] != 0) tour.push_back(next[tour.back()]);
  return tour;
}

}  // namespace tourlab::solvers
