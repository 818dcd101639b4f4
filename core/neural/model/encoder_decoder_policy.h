#pragma once

#include <memory>
#include <vector>

#include <limits>
#include "core/neural/model/decoders.h"
#include "core/neural/model/encoder.h"
#include "core/neural/model/policy.h"

namespace tourlab::neural {

/// Encodes the cities once, and decodes every step from cached projections of them:
/// coordinates → embedding → encoder layers → [each step] context encoder → decoder → scores.
class EncoderDecoderPolicy final : public Policy {
 public:
  EncoderDecoderPolicy(const ModelConfig& model, const Operations& operations, std::uint64_t seed);

  static NetworkCost estimateCost(CostContext context);
  static int getMaxCities(const ModelConfig& model);

  Features embed(const Tensor& coordinates, const Dropout* training) const override;
  Features encode(Features cities, const Tensor& coordinates) const override;
  std::unique_ptr<PolicySession> startSession(const Features& cities, const Tensor& coordinates,
                                              const DecodingState& state, StepReuse reuse) const override;
  Tensor selectStartCities(const Features& cities, const Tensor& coordinates) const override;
  Features encodeWithAttention(const Tensor& coordinates, int64_t firstLayer, int64_t lastLayer,
                               const std::function<void(const AttentionMap&)>& visit) const override;
  Tensors computeLayerVectors(const Tensor& coordinates, const UnvisitedSet& trajectory) const override;

 private:
  using LayerVisitor = std::function<void(const Features&, const AttentionMaps&)>;

  /// Runs the first `layerCount` encoder layers, and calls `visit` after each, if given. Only the layers from
  /// `firstMappedLayer` on, counted from 1, report their attention.
  Features runEncoder(Features cities, const Tensor& coordinates, int64_t layerCount,
                      int64_t firstMappedLayer = std::numeric_limits<int64_t>::max(),
                      const LayerVisitor& visit = {}) const;

  // The order of these members is the order in which their initial weights are drawn.
  std::unique_ptr<Embedding> embedding_;
  NeighbourEmbedding neighbourhood_;
  std::vector<EncoderLayer> encoderLayers_;
  std::unique_ptr<ContextEncoder> contextEncoder_;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace tourlab::neural
