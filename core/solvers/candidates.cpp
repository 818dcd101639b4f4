#include "core/solvers/candidates.h"

#include <boost/polygon/voronoi.hpp>

#include <algorithm>
#include <map>

#include "core/problem/layout.h"
#include "core/solvers/city_index.h"

namespace tourlab::solvers {
namespace {

constexpr std::size_t kMaxCandidates = 16;

// Coincident cities get the neighbours of the one with the lowest index.
std::vector<std::vector<int>> computeDelaunayNeighbours(const Instance& instance) {
  // Boost's construction is exact for 32-bit integer coordinates.
  const auto quantiseCoordinate = [](double coordinate) {
    return static_cast<int>(std::lround(coordinate * (1 << 28)));
  };
  boost::polygon::default_voronoi_builder builder;
  std::map<std::pair<int, int>, int> firstCityByPoint;
  std::vector<int> siteCities;
  std::vector<int> representative;
  for (const Point& point : computePlanarLayout(instance)) {
    const auto city = static_cast<int>(representative.size());
    const auto [entry, isNew] =
        firstCityByPoint.try_emplace({quantiseCoordinate(point.x), quantiseCoordinate(point.y)}, city);
    representative.push_back(entry->second);
    if (!isNew) continue;
    builder.insert_point(entry->first.first, entry->first.second);
    siteCities.push_back(city);
  }
  boost::polygon::voronoi_diagram<double> diagram;
  builder.construct(&diagram);

  std::vector<std::vector<int>> neighbours(instance.cityCount);
  for (const auto& edge : diagram.edges()) {
    neighbours[siteCities[edge.cell()->source_index()]].push_back(
        siteCities[edge.twin()->cell()->source_index()]);
  }
  for (int city = 0; city < instance.cityCount; ++city) {
    if (representative[city] != city) neighbours[city] = neighbours[representative[city]];
  }
  return neighbours;
}

}  // namespace

CandidateLists::CandidateLists(const Instance& instance, const Deadline& deadline) : offsets_{0} {
  const bool isPlanar = instance.metric != Metric::Explicit && !hasThreeCoordinates(instance.metric);
  const auto delaunay =
      isPlanar ? computeDelaunayNeighbours(instance) : std::vector<std::vector<int>>(instance.cityCount);
  const CityIndex index(instance, makeIdentityTour(instance.cityCount));
  std::vector<Candidate> cityCandidates;
  for (int city = 0; city < instance.cityCount; ++city) {
    deadline.throwIfCancelled();
    cityCandidates.clear();
    const auto addCandidate = [&](int other) {
      cityCandidates.push_back({instance.getDistance(city, other), other});
    };
    std::ranges::for_each(
        index.findNearest(city, isPlanar ? 6 : 12, [city](int other) { return other != city; }),
        addCandidate);
    std::ranges::for_each(delaunay[city], addCandidate);
    std::ranges::sort(cityCandidates);
    cityCandidates.erase(std::unique(cityCandidates.begin(), cityCandidates.end()), cityCandidates.end());
    cityCandidates.resize(std::min(cityCandidates.size(), kMaxCandidates));
    entries_.insert(entries_.end(), cityCandidates.begin(), cityCandidates.end());
    offsets_.push_back(entries_.size());
  }
}

}  // namespace tourlab::solvers
