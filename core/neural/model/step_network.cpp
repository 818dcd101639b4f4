#include "core/neural/model/step_network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>

namespace tourlab::neural {
namespace {

int64_t getEmbeddingWidth(const ModelConfig& config) { return 2 * config.width; }
int getMaxTokenCount(const ModelConfig& config) {
  return StepTokens::getMaxTokenCount(static_cast<int>(config.nearCityCount));
}

std::vector<TokenLayer> makeLayers(const LayerContext& context) {
  const ModelConfig& config = context.config;
  // Scaling the matrices that write to the residual stream keeps its initial variance independent of depth.
  const double residualScale = 1 / std::sqrt(2 * config.stepLayers);
  std::vector<TokenLayer> layers;
  for (int64_t layer = 1; layer <= config.stepLayers; ++layer) {
    const auto addMatrix = [&](const char* name, int64_t in, int64_t out, double scale) {
      return context.weights.addUniform("layer" + std::to_string(layer) + name, {in, out},
                                        scale / std::sqrt(in));
    };
    layers.push_back({addMatrix(".query_key_value", config.width, 3 * config.width, 1),
                      addMatrix(".output", config.width, config.width, residualScale),
                      addMatrix(".expand", config.width, config.getFeedForwardWidth(), 1),
                      addMatrix(".reduce", config.getFeedForwardWidth(), config.width, residualScale),
                      config.heads,
                      layer < config.stepLayers ? getMaxTokenCount(config)
                                                : StepTokens::kFirstNearToken + config.nearCityCount});
  }
  return layers;
}

}  // namespace

TokenFeatures TokenFeatures::allocate(int64_t stateCount, int nearCityCount) {
  return {at::zeros({stateCount, StepTokens::getMaxTokenCount(nearCityCount), StepTokens::kFeatureCount}),
          at::zeros({stateCount}, at::kInt)};
}

void TokenFeatures::setState(int64_t index, const StepTokens& tokens, std::span<const Vector2> positions,
                             bool isMirrored) const {
  counts.data_ptr<std::int32_t>()[index] =
      tokens.writeFeatures(positions, isMirrored, features.data_ptr<float>() + index * features.stride(0));
}

StepNetwork::StepNetwork(const LayerContext& context)
    : ops_(context.ops),
      embedding_(context, "embedding", StepTokens::kFeatureCount, getEmbeddingWidth(context.config),
                 context.config.width),
      layers_(makeLayers(context)),
      successor_(context, "successor", context.config.width, context.config.width) {}

NetworkCost StepNetwork::estimateCost(const CostContext& context) {
  const ModelConfig& config = context.config;
  const double width = context.getWidth();
  const double tokenCount = getMaxTokenCount(config);
  const auto layerCount = static_cast<double>(config.stepLayers);
  const double tokenWeights =
      FeedForward::countWeights(StepTokens::kFeatureCount, getEmbeddingWidth(config), config.width) +
      layerCount * width * (4 * width + 2 * static_cast<double>(config.getFeedForwardWidth()));
  // The backward pass recomputes the activations, a few states at a time, from their stored features.
  return {.weightCount = tokenWeights + Linear::countWeights(config.width, config.width),
          .floatsPerBatchCity = 16,
          .floatsPerQuery = 2 * (tokenCount * (StepTokens::kFeatureCount + 4) + width),
          .matmulOpsPerQuery = tokenCount * tokenWeights,
          .attentionOpsPerQuery = layerCount * 2 * tokenCount * tokenCount * width};
}

int64_t StepNetwork::getStatesPerPass(const Capabilities& capabilities) {
  return capabilities.shardsForCache ? 16 : 8192;
}

Tensor StepNetwork::encodeTokens(const TokenFeatures& tokens, Tensors* attention,
                                 Tensors* layerVectors) const {
  TokenBatch batch{embedding_(tokens.features), tokens.counts};
  const auto recordVectors = [&] {
    if (layerVectors != nullptr)
      layerVectors->push_back(batch.vectors.narrow(1, 0, layers_.back().outputCount).clone());
  };
  recordVectors();
  for (const TokenLayer& layer : layers_) {
    if (attention != nullptr) {
      TokenLayer currentCityOnly = layer;
      currentCityOnly.outputCount = StepTokens::kCurrentToken + 1;
      attention->push_back(
          computeTokenAttention(batch, currentCityOnly).select(2, StepTokens::kCurrentToken));
    }
    batch.vectors = ops_.applyTokenLayer(batch, layer);
    recordVectors();
  }
  return batch.vectors;
}

Tensor StepNetwork::scoreSuccessors(const Tensor& vectors, int64_t rowCount) const {
  return ops_.computeTokenScores(vectors, {successor_.weight, successor_.bias, rowCount});
}

Tensor StepNetwork::scoreNearCities(const Tensor& vectors) const {
  return scoreSuccessors(vectors, 1).squeeze(1).slice(1, StepTokens::kFirstNearToken);
}

Tensor computeMaskedLogProbabilities(const Tensor& scores, const Tensor& isFeasible, double clip) {
  constexpr float kInfeasibleLogit = -1e30F;
  return (clip > 0 ? clip * scores.tanh() : scores)
      .masked_fill(~isFeasible, kInfeasibleLogit)
      .log_softmax(-1);
}

Tensor computeEntropy(const Tensor& logProbabilities) {
  return -(logProbabilities.exp() * logProbabilities.clamp_min(-1e4)).sum(-1);
}

}  // namespace tourlab::neural
