#include "core/neural/model/encoder.h"

#include <ATen/TensorOperators.h>

namespace tourlab::neural {

EncoderLayer::EncoderLayer(const LayerContext& context, const std::string& name)
    : ops_(context.ops),
      name_(name),
      heads_(context.config.heads),
      normalisation_(context.config.normalisation),
      queries_(context, name + ".queries", context.config.width, context.config.width, Bias::None),
      keysAndValues_(context, name + ".keys_and_values", context.config.width, 2 * context.config.width,
                     Bias::None),
      slopes_(makeHeadSlopes(context, name)),
      outputProjection_(context, name + ".join", context.config.width, context.config.width),
      attentionNorm_(context, name + ".attention_norm"),
      feedForward_(context, name + ".feed_forward", context.config.width,
                   context.config.getFeedForwardWidth(), context.config.width),
      feedForwardNorm_(context, name + ".feed_forward_norm"),
      offsets_(context, name) {}

NetworkCost EncoderLayer::estimateCost(const CostContext& context) {
  const ModelConfig& config = context.config;
  const double width = context.getWidth();
  const auto hiddenWidth = static_cast<double>(config.getFeedForwardWidth());
  return OffsetValues::estimateCost(context) +
         NetworkCost{
             .weightCount =
                 Linear::countWeights(config.width, 3 * config.width, Bias::None) + countHeadSlopes(context) +
                 Linear::countWeights(config.width, config.width) + 2 * Affine::countWeights(config.width) +
                 FeedForward::countWeights(config.width, config.getFeedForwardWidth(), config.width),
             .floatsPerShardCity = 10 * width + 2 * hiddenWidth +
                                   (context.storesPairs ? 5 * context.getHeadCount() * context.cityCount : 0),
             .matmulOpsPerCity = width * (4 * width + 2 * hiddenWidth),
             .attentionOpsPerCity = 2 * context.cityCount * width};
}

Features EncoderLayer::operator()(const Features& cities, const Tensor& coordinates,
                                  const UnvisitedSet& pairs, const Tensor& distances,
                                  AttentionMaps* attentionMaps) const {
  Tensor keysAndValues = keysAndValues_(cities);
  const Tensor ownOffsets = offsets_.addTo(keysAndValues, coordinates);
  Tensor attended = ops_.computeAttention(queries_(cities).unsqueeze(1), keysAndValues, heads_, pairs,
                                          {distances, slopes_}, {addAttentionMap(attentionMaps, name_)})
                        .squeeze(1);
  if (ownOffsets.defined()) attended = attended - ownOffsets;
  const Tensor x = addAndNormalise(outputProjection_(attended), cities.computeVectors(ops_), attentionNorm_);
  return {addAndNormalise(feedForward_(x), x, feedForwardNorm_)};
}

Tensor EncoderLayer::addAndNormalise(const Tensor& x, const Tensor& residual, const Affine& affine) const {
  return normalisation_ == Normalisation::Affine
             ? affine.bias.addcmul(x + residual, affine.gain)
             : ops_.addAndNormalise(x, residual, affine.gain, affine.bias, normalisation_);
}

}  // namespace tourlab::neural
