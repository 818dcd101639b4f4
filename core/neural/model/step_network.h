#pragma once

#include <vector>

#include "core/neural/model/layers.h"
#include "core/neural/model/step_tokens.h"

namespace tourlab::neural {

/// The tokens of S states, padded to `StepTokens::getMaxTokenCount`.
struct TokenFeatures {
  /// Returns a batch on the host, filled with zeros.
  static TokenFeatures allocate(int64_t stateCount, int nearCityCount);

  /// Stores one state. Different states may be set concurrently.
  void setState(int64_t index, const StepTokens& tokens, std::span<const Vector2> positions,
                bool isMirrored = false) const;
  TokenFeatures slice(int64_t first, int64_t count) const {
    return {features.narrow(0, first, count), counts.narrow(0, first, count)};
  }
  TokenFeatures moveTo(at::Device device) const { return {features.to(device), counts.to(device)}; }

  Tensor features;  ///< [S, T, StepTokens::kFeatureCount]
  Tensor counts;    ///< int32 [S]
};

/// The step encoder's layers: features → embedding → token layers → scores of each city's successor. The
/// current city's successor is the action. The near cities' successors are an auxiliary task of imitation.
///
/// K is the configured number of near cities. A *city token* is one of the first K + 2 tokens.
class StepNetwork {
 public:
  explicit StepNetwork(const LayerContext& context);

  static NetworkCost estimateCost(const CostContext& context);
  /// Returns the number of states whose activations one backward pass should hold.
  static int64_t getStatesPerPass(const Capabilities& capabilities);

  /// Returns the vectors [S, K + 2, W] of the city tokens. If `attention` is not null, it receives
  /// each layer's weights [S, heads, T] for the current city's query. If `layerVectors` is not null, it
  /// receives the city tokens' vectors after the embedding and after each layer.
  Tensor encodeTokens(const TokenFeatures& tokens, Tensors* attention = nullptr,
                      Tensors* layerVectors = nullptr) const;

  /// Returns [S, rowCount, K + 2]: for each of the first `rowCount` tokens, the unclipped score of each city
  /// token as its successor.
  Tensor scoreSuccessors(const Tensor& vectors, int64_t rowCount) const;
  /// Returns the scores [S, K] of the near cities as the next city.
  Tensor scoreNearCities(const Tensor& vectors) const;

 private:
  const Operations& ops_;
  FeedForward embedding_;
  std::vector<TokenLayer> layers_;
  Linear successor_;
};

/// Returns the log-softmax of clipped `scores` over the columns where `isFeasible`. Other columns get
/// probability 0 and a finite logarithm.
Tensor computeMaskedLogProbabilities(const Tensor& scores, const Tensor& isFeasible, double clip);
/// Returns the entropy over the last dimension.
Tensor computeEntropy(const Tensor& logProbabilities);

}  // namespace tourlab::neural
