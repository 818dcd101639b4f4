#include "core/problem/instance.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/support/disjoint_sets.h"
#include "core/support/error.h"
#include "core/support/random.h"

namespace tourlab {

std::vector<Edge> findTourNeighbours(const Tour& tour) {
  std::vector<Edge> neighbours(tour.size());
  for (std::size_t i = 0, before = tour.size() - 1; i < tour.size(); before = i++) {
    neighbours[tour[before]].first = tour[i];
    neighbours[tour[i]].second = tour[before];
  }
  return neighbours;
}

double computeChangedEdgeFraction(const Tour& tour, const Tour& other) {
  const std::vector<Edge> neighbours = findTourNeighbours(other);
  double changedCount = 0;
  for (std::size_t i = 0, before = tour.size() - 1; i < tour.size(); before = i++) {
    const auto [successor, predecessor] = neighbours[tour[before]];
    changedCount += successor != tour[i] && predecessor != tour[i] ? 1 : 0;
  }
  return changedCount / static_cast<double>(tour.size());
}

std::string Instance::formatLabel() const {
  return sourceName.empty() ? fmt::format("instance {}", sourceIndex) : sourceName;
}

Instance Instance::fromPoints(std::vector<Point> points, Metric metric) {
  const auto size = static_cast<int>(points.size());
  return {.cityCount = size, .metric = metric, .points = std::move(points)};
}

std::string Instance::getCityLabel(int city) const {
  return cityNames.empty() || cityNames[city].empty() ? std::to_string(city + 1) : cityNames[city];
}

std::uint64_t Instance::computeHash() const {
  std::uint64_t hash = mixHash(cityCount, static_cast<std::uint64_t>(metric));
  const auto add = [&](double value) { hash = mixHash(hash, std::bit_cast<std::uint64_t>(value)); };
  for (const Point& point : points) {
    for (const double value : {point.x, point.y, point.z}) add(value);
  }
  std::ranges::for_each(weights, add);
  for (const auto& [a, b] : fixedEdges) hash = mixHash(mixHash(hash, a), b);
  return hash;
}

void checkMaxCityCount(std::size_t cityCount) {
  if (cityCount > kMaxCities) throw InputError("has more than {} cities", kMaxCities);
}

double computeTourLength(const Instance& instance, const Tour& tour) {
  const std::vector<Edge> neighbours = findTourNeighbours(tour);
  double length = 0;
  for (int city = 0; city < instance.cityCount; ++city) {
    const auto [low, high] = std::minmax(neighbours[city].first, neighbours[city].second);
    if (low > city) length += instance.getDistance(city, low);
    if (high > city) length += instance.getDistance(city, high);
  }
  return length;
}

std::vector<double> computeTourLengths(std::span<const Instance> instances, std::span<const Tour> tours) {
  std::vector<double> lengths(instances.size());
  std::ranges::transform(instances, tours, lengths.begin(), computeTourLength);
  return lengths;
}

bool isPermutation(const Tour& tour, int cityCount) {
  if (std::ssize(tour) != cityCount) return false;
  std::vector<bool> seen(cityCount);
  for (const int city : tour) {
    if (city < 0 || city >= cityCount || seen[city]) return false;
    seen[city] = true;
  }
  return true;
}

Tour makeIdentityTour(int cityCount) {
  Tour tour(cityCount);
  std::iota(tour.begin(), tour.end(), 0);
  return tour;
}

bool usesFixedEdges(const Instance& instance, const Tour& tour) {
  const std::vector<Edge> neighbours = findTourNeighbours(tour);
  return std::ranges::all_of(instance.fixedEdges, [&](const Edge& edge) {
    return neighbours[edge.first].first == edge.second || neighbours[edge.first].second == edge.second;
  });
}

void checkFixedEdges(const Instance& instance) {
  std::vector<int> degree(instance.cityCount);
  DisjointSets paths(instance.cityCount);
  int count = 0;
  for (const auto& [a, b] : instance.fixedEdges) {
    if (std::min(a, b) < 0 || std::max(a, b) >= instance.cityCount || a == b) {
      throw InputError("the fixed edge {} {} does not join two of the cities", a + 1, b + 1);
    }
    for (const int city : {a, b}) {
      if (++degree[city] > 2) throw InputError("city {} has more than two fixed edges", city + 1);
    }
    if (++count < instance.cityCount && !paths.mergeSets(a, b)) {
      throw InputError("the fixed edge {} {} closes a cycle that omits some cities", a + 1, b + 1);
    }
  }
}

double computeRandomTourLength(const Instance& instance) {
  const int n = instance.cityCount;
  const int offsets = std::min(n - 1, 199);
  double total = 0;
  for (int k = 0; k < offsets; ++k) {
    const int offset = 1 + k * (n - 1) / offsets;
    for (int city = 0; city < n; ++city) total += instance.getDistance(city, (city + offset) % n);
  }
  return offsets == 0 ? 0 : total / offsets;
}

double computeGapPercent(double length, double reference) {
  return length == reference ? 0 : 100 * (length - reference) / std::abs(reference);
}

}  // namespace tourlab
