#pragma once

#include "core/neural/model/layers.h"

/// The layers of `local-view`. Each reads only offsets between cities, in units of their mean spacing, so its
/// inputs do not depend on the number of cities. If `local-view` is off, they have no weights and no effect.
namespace tourlab::neural {

/// An offset is divided by its length plus this, so that the direction tends to 0 for very near cities.
inline constexpr double kDirectionSoftening = 0.3;

/// Adds, to each city's embedding, the direction and distance of its nearest neighbours.
class NeighbourEmbedding {
 public:
  explicit NeighbourEmbedding(const LayerContext& context);

  static NetworkCost estimateCost(const CostContext& context);

  Features addTo(const Features& cities, const Tensor& coordinates) const;

 private:
  const Operations& ops_;
  Tensor weight_;
};

/// Makes attention output the weighted mean offset to the attended cities. A linear map of each city's
/// position is added to its value; the caller subtracts the attending city's map from the output.
class OffsetValues {
 public:
  OffsetValues(const LayerContext& context, const std::string& name);

  static NetworkCost estimateCost(const CostContext& context);

  /// Adds the maps to the values in `keysAndValues`, and returns them, [B, N, W]; undefined without
  /// `local-view`.
  Tensor addTo(Tensor& keysAndValues, const Tensor& coordinates) const;

 private:
  const Operations& ops_;
  Tensor weight_;
};

/// Raises the scores of cities in one direction from the current city. The decoder's query predicts the
/// direction.
class DirectionalBias {
 public:
  explicit DirectionalBias(const LayerContext& context);

  static NetworkCost estimateCost(const CostContext& context);

  /// `distances` are from `computeScaledDistances`.
  Tensor addTo(const Tensor& scores, const Tensor& queries, const Tensor& coordinates,
               const Tensor& distances, const UnvisitedSet& unvisited) const;
  /// Returns the map from a query to its direction; undefined without the local view.
  const Tensor& getWeight() const { return weight_; }

 private:
  const Operations& ops_;
  Tensor weight_;
};

}  // namespace tourlab::neural
