#include "core/neural/model/step_tree.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tourlab {

// A complete binary tree: node 1 is the root, and the children of node i are 2i and 2i + 1.
struct UnvisitedTree::Structure {
  static constexpr unsigned kMaxLeafSize = 16;

  struct City {
    Vector2 position;
    int index;
  };
  struct Node {
    Vector2 centre;
    Vector2 halfSize;
    int begin = 0;  // its range of `cities`
    int end = 0;
    int minCity = 0;

    // No city of the node precedes this in the order of NearestCities. Comparing city indices keeps the
    // search fast among many identical positions.
    NearestCities::Entry computeLowerBound(Vector2 origin) const {
      const Vector2 offset{std::max(0.0, std::abs(centre.x - origin.x) - halfSize.x),
                           std::max(0.0, std::abs(centre.y - origin.y) - halfSize.y)};
      return {offset.computeSquaredLength(), minCity};
    }

    // Whether the box lies in the outer ring, and spans at most about 10 degrees.
    bool isDistant(const StepTokens& tokens) const {
      constexpr double kMinRelativeDistance = 12;
      const double ringRadius = tokens.ringRadii.back();
      return computeLowerBound(tokens.origin).first >
             std::max(ringRadius * ringRadius, (halfSize * kMinRelativeDistance).computeSquaredLength());
    }
  };

  explicit Structure(std::span<const Vector2> positions)
      : firstLeaf(static_cast<int>(std::bit_ceil((positions.size() + kMaxLeafSize - 1) / kMaxLeafSize))),
        nodes(2 * static_cast<std::size_t>(firstLeaf)),
        indexByCity(positions.size()) {
    cities.reserve(positions.size());
    for (const Vector2& position : positions) cities.push_back({position, static_cast<int>(cities.size())});
    buildNode(1, 0, static_cast<int>(cities.size()));
    for (int i = 0; i < std::ssize(cities); ++i) indexByCity[cities[i].index] = i;
  }

  void buildNode(int node, int begin, int end) {
    const std::span range = std::span(cities).subspan(begin, end - begin);
    Vector2 low = range.front().position;
    Vector2 high = low;
    for (const auto& [position, index] : range) {
      low = {std::min(low.x, position.x), std::min(low.y, position.y)};
      high = {std::max(high.x, position.x), std::max(high.y, position.y)};
    }
    // The margin covers rounding, so that the box contains its cities.
    constexpr double kHalfWithMargin = 0.5 + 1e-6;
    nodes[node] = {(low + high) * 0.5, (high - low) * kHalfWithMargin, begin, end,
                   std::ranges::min(range, {}, &City::index).index};
    if (node >= firstLeaf) return;
    const bool splitsX = high.x - low.x > high.y - low.y;
    const int middle = (begin + end) / 2;
    std::ranges::nth_element(range, range.begin() + (middle - begin), {}, [&](const City& city) {
      return std::pair(splitsX ? city.position.x : city.position.y, city.index);
    });
    buildNode(2 * node, begin, middle);
    buildNode(2 * node + 1, middle, end);
  }

  int firstLeaf;
  std::vector<Node> nodes;
  std::vector<City> cities;
  std::vector<int> indexByCity;  // in `cities`
};

UnvisitedTree::UnvisitedTree(std::span<const Vector2> positions)
    : structure_(std::make_shared<const Structure>(positions)),
      sums_(structure_->nodes.size()),
      isUnvisited_(positions.size(), true) {
  for (int node = static_cast<int>(sums_.size()) - 1; node > 0; --node) {
    if (node >= structure_->firstLeaf) {
      for (int i = structure_->nodes[node].begin; i < structure_->nodes[node].end; ++i)
        sums_[node].add({1, structure_->cities[i].position});
    }
    sums_[node / 2].add(sums_[node]);
  }
}

void UnvisitedTree::removeCity(int city) {
  const int index = structure_->indexByCity[city];
  isUnvisited_[index] = false;
  for (int node = 1;; node = 2 * node + (index >= structure_->nodes[2 * node + 1].begin ? 1 : 0)) {
    sums_[node].add({1, structure_->cities[index].position}, -1);
    if (node >= structure_->firstLeaf) return;
  }
}

StepTokens UnvisitedTree::computeTokens(std::span<const Vector2> positions, int current, int destination,
                                        int nearCityCount) const {
  NearestCities nearest(nearCityCount);
  findNearest(1, positions[current], nearest);
  StepTokens tokens(positions, current, destination, sums_[1].count, nearest);
  addToCells(1, tokens);
  return tokens;
}

void UnvisitedTree::findNearest(int node, Vector2 origin, NearestCities& nearest) const {
  const Structure& tree = *structure_;
  if (node >= tree.firstLeaf) {
    for (int i = tree.nodes[node].begin; i < tree.nodes[node].end; ++i) {
      if (isUnvisited_[i])
        nearest.insert({(tree.cities[i].position - origin).computeSquaredLength(), tree.cities[i].index});
    }
    return;
  }
  const auto makeEntry = [&](int child) {
    return std::pair(tree.nodes[child].computeLowerBound(origin), child);
  };
  std::array children{makeEntry(2 * node), makeEntry(2 * node + 1)};
  if (children[1] < children[0]) std::swap(children[0], children[1]);
  for (const auto& [lowerBound, child] : children) {
    if (sums_[child].count > 0 && nearest.accepts(lowerBound)) findNearest(child, origin, nearest);
  }
}

void UnvisitedTree::addToCells(int node, StepTokens& tokens) const {
  if (sums_[node].count == 0) return;
  const Structure& tree = *structure_;
  const Structure::Node& box = tree.nodes[node];
  const int cell = tokens.findEnclosingCell(box.centre, box.halfSize);
  // Only the innermost ring can contain near cities.
  if (cell >= kSectorCount ||
      (cell >= 0 && box.computeLowerBound(tokens.origin) > tokens.farthestNearEntry)) {
    tokens.cells[cell].add(sums_[node]);
  } else if (tokens.unvisitedCount > kMaxExactCityCount && box.isDistant(tokens)) {
    tokens.cells[tokens.findCell(sums_[node].computeCentroid())].add(sums_[node]);
  } else if (node < tree.firstLeaf) {
    addToCells(2 * node, tokens);
    addToCells(2 * node + 1, tokens);
  } else {
    for (int i = box.begin; i < box.end; ++i) {
      if (isUnvisited_[i]) tokens.addToCell(tree.cities[i].index, tree.cities[i].position);
    }
  }
}

}  // namespace tourlab
