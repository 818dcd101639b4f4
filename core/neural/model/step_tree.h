#pragma once

#include <memory>

#include "core/neural/model/step_tokens.h"

namespace tourlab {

/// A k-d tree whose nodes store the CitySum of their unvisited cities. It gives the same tokens as
/// `StepTokens::scanCities`, but opens only the nodes that a cell boundary crosses. Copies share the tree's
/// structure.
class UnvisitedTree {
 public:
  /// About √N nodes cross a boundary. With more unvisited cities than this, a small, distant node is
  /// therefore assigned whole to the cell of its centroid, which leaves about log N.
  static constexpr int kMaxExactCityCount = 20'000;

  /// Starts with every city unvisited.
  explicit UnvisitedTree(std::span<const Vector2> positions);

  /// `city` must be unvisited.
  void removeCity(int city);

  /// `positions` must be the constructor's, and some city must be unvisited.
  StepTokens computeTokens(std::span<const Vector2> positions, int current, int destination,
                           int nearCityCount) const;

 private:
  struct Structure;

  void findNearest(int node, Vector2 origin, NearestCities& nearest) const;
  void addToCells(int node, StepTokens& tokens) const;

  std::shared_ptr<const Structure> structure_;
  std::vector<CitySum> sums_;      // by node
  std::vector<bool> isUnvisited_;  // by index in the tree's order of the cities
};

}  // namespace tourlab
