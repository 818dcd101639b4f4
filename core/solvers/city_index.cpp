#include "core/solvers/city_index.h"

#include <nanoflann.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace tourlab::solvers {
namespace {

using Position = std::array<double, 3>;

Position getPosition(const Instance& instance, int city) {
  const Point point = toCartesianPoint(instance.metric, instance.points[city]);
  return {point.x, point.y, point.z};
}

// A nanoflann result set of the nearest cities that pass a filter. nanoflann requires the names full,
// worstDist, sort and addPoint.
struct NearestResultSet {
  const std::vector<int>& cities;
  const std::function<bool(int)>& filter;
  std::size_t count;
  std::vector<std::pair<double, int>> neighbours = {};

  bool full() const { return neighbours.size() == count; }
  double worstDist() const { return full() ? neighbours.back().first : std::numeric_limits<double>::max(); }
  void sort() {}
  void addCandidate(double distance, int city) {
    if (distance >= worstDist() || !filter(city)) return;
    if (full()) neighbours.pop_back();
    const std::pair entry(distance, city);
    neighbours.insert(std::ranges::upper_bound(neighbours, entry), entry);
  }
  // Returning false ends the search at distance 0, which avoids visiting every duplicate of a point.
  bool addPoint(double distance, std::uint32_t index) {
    addCandidate(distance, cities[index]);
    return worstDist() > 0;
  }
};

}  // namespace

struct CityIndex::Tree {
  // NOLINTBEGIN(readability-identifier-naming): nanoflann's interface
  struct PointCloud {
    std::vector<Position> positions;
    std::size_t kdtree_get_point_count() const { return positions.size(); }
    double kdtree_get_pt(std::size_t point, std::size_t axis) const { return positions[point][axis]; }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
      return false;
    }
  };
  // NOLINTEND(readability-identifier-naming)

  explicit Tree(std::vector<Position> positions) : cloud{std::move(positions)}, index(3, cloud) {}

  PointCloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointCloud>, PointCloud, 3> index;
};

CityIndex::CityIndex(const Instance& instance, std::vector<int> cities)
    : instance_(instance), cities_(std::move(cities)) {
  constexpr std::size_t kMinTreeCityCount = 32;
  if (!supportsKdTree(instance.metric) || cities_.size() < kMinTreeCityCount) return;
  std::vector<Position> positions;
  positions.reserve(cities_.size());
  for (const int city : cities_) positions.push_back(getPosition(instance, city));
  tree_ = std::make_unique<Tree>(std::move(positions));
}

CityIndex::~CityIndex() = default;

std::vector<int> CityIndex::findNearest(int city, std::size_t count,
                                        const std::function<bool(int)>& filter) const {
  NearestResultSet search{cities_, filter, count};
  if (tree_) {
    tree_->index.findNeighbors(search, getPosition(instance_, city).data());
  } else {
    for (const int other : cities_) search.addCandidate(instance_.getDistance(city, other), other);
  }
  std::vector<int> result;
  result.reserve(search.neighbours.size());
  for (const auto& [distance, other] : search.neighbours) result.push_back(other);
  return result;
}

std::vector<int> CityIndex::findCloserCities(int city, int other) const {
  if (!tree_) return cities_;
  const Position centre = getPosition(instance_, city);
  const Position boundary = getPosition(instance_, other);
  double squaredRadius = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    squaredRadius += (centre[axis] - boundary[axis]) * (centre[axis] - boundary[axis]);
  if (squaredRadius == 0) return {};
  std::vector<nanoflann::ResultItem<std::uint32_t, double>> matches;
  tree_->index.radiusSearch(centre.data(), squaredRadius, matches, {0, /*sorted=*/false});
  std::vector<int> result;
  result.reserve(matches.size());
  for (const auto& match : matches) result.push_back(cities_[match.first]);
  return result;
}

}  // namespace tourlab::solvers
