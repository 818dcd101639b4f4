#include "core/neural/model/local_view.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

namespace tourlab::neural {
namespace {

constexpr int64_t kNeighbourCount = 5;
constexpr int64_t kNeighbourFeatureCount = 3;

Tensor computeScaledPositions(const Tensor& coordinates) {
  return coordinates * computeSpacingScale(coordinates.size(1));
}

// Returns [B, N, kNeighbourCount × kNeighbourFeatureCount], nearest first, zero-padded if there are too few
// cities.
Tensor computeNeighbourFeatures(const Operations& ops, const Tensor& coordinates) {
  constexpr double kDistanceOffset = 0.1;  // keeps the log of a duplicate city's distance finite
  const int64_t cityCount = coordinates.size(1);
  const int64_t count = std::min(kNeighbourCount, cityCount - 1);
  const Tensor allDistances =
      computeScaledDistances(ops, coordinates, UnvisitedSet::makeForAllCities(coordinates, cityCount));
  // The nearest city is the city itself, or a duplicate of it, and is skipped.
  const auto [lengths, indices] =
      allDistances.squeeze(1).narrow(2, 0, cityCount).topk(count + 1, 2, /*largest=*/false);
  const Tensor distances = lengths.narrow(2, 1, count).unsqueeze(3);
  const Tensor positions = computeScaledPositions(coordinates);
  const Tensor neighbours =
      positions.gather(1, indices.narrow(2, 1, count).flatten(1).unsqueeze(2).expand({-1, -1, 2}));
  const Tensor offsets = neighbours.view({positions.size(0), cityCount, count, 2}) - positions.unsqueeze(2);
  const Tensor features =
      at::cat({offsets / (distances + kDirectionSoftening), (distances + kDistanceOffset).log()}, 3);
  return at::constant_pad_nd(features.flatten(2), {0, (kNeighbourCount - count) * kNeighbourFeatureCount});
}

Tensor makeLocalViewWeight(const LayerContext& context, const std::string& name, at::IntArrayRef shape,
                           double bound) {
  return context.config.usesLocalView() ? context.weights.addUniform("local." + name, shape, bound)
                                        : Tensor();
}

}  // namespace

NeighbourEmbedding::NeighbourEmbedding(const LayerContext& context)
    : ops_(context.ops),
      weight_(makeLocalViewWeight(context, "neighbours",
                                  {kNeighbourCount * kNeighbourFeatureCount, context.config.width}, 0.2)) {}

NetworkCost NeighbourEmbedding::estimateCost(const CostContext& context) {
  if (!context.config.usesLocalView()) return {};
  return {.weightCount = kNeighbourCount * kNeighbourFeatureCount * context.getWidth(),
          .floatsPerBatchCity = 100 + context.cityCount};
}

Features NeighbourEmbedding::addTo(const Features& cities, const Tensor& coordinates) const {
  if (!weight_.defined()) return cities;
  const Tensor features = computeNeighbourFeatures(ops_, coordinates);
  if (!cities.basis.defined()) return {cities.values + ops_.applyLinear(features, weight_, {}, false)};
  return {at::cat({cities.values, features}, 2), at::cat({cities.basis, weight_})};
}

OffsetValues::OffsetValues(const LayerContext& context, const std::string& name)
    : ops_(context.ops),
      weight_(makeLocalViewWeight(context, name + ".offsets", {2, context.config.width}, 1)) {}

NetworkCost OffsetValues::estimateCost(const CostContext& context) {
  if (!context.config.usesLocalView()) return {};
  return {.weightCount = 2 * context.getWidth()};
}

Tensor OffsetValues::addTo(Tensor& keysAndValues, const Tensor& coordinates) const {
  if (!weight_.defined()) return {};
  Tensor maps = ops_.applyLinear(computeScaledPositions(coordinates), weight_, {}, false);
  keysAndValues = keysAndValues + at::constant_pad_nd(maps, {maps.size(2), 0});
  return maps;
}

DirectionalBias::DirectionalBias(const LayerContext& context)
    : ops_(context.ops), weight_(makeLocalViewWeight(context, "heading", {context.config.width, 2}, 0.01)) {}

NetworkCost DirectionalBias::estimateCost(const CostContext& context) {
  if (!context.config.usesLocalView()) return {};
  return {.weightCount = 2 * context.getWidth(),
          .floatsPerQuery = 4 * context.cityCount + 3 * context.getWidth()};
}

Tensor DirectionalBias::addTo(const Tensor& scores, const Tensor& queries, const Tensor& coordinates,
                              const Tensor& distances, const UnvisitedSet& unvisited) const {
  if (!weight_.defined()) return scores;
  const double scale = computeSpacingScale(unvisited.getCityCount());
  const Tensor direction = ops_.applyLinear(queries, weight_, {}, false);
  const Tensor currentProjection =
      (direction * ops_.gatherCurrentRows(coordinates, {}, unvisited)).sum(3, /*keepdim=*/true);
  const Tensor offsetProjections =
      ops_.computeDotScores(direction, coordinates, unvisited, {}) - currentProjection;
  return scores.addcdiv(offsetProjections, distances + kDirectionSoftening, scale);
}

}  // namespace tourlab::neural
