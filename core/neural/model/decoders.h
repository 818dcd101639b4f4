#pragma once

#include <functional>
#include <memory>

#include "core/neural/model/context_encoder.h"

namespace tourlab::neural {

/// A decoder's optional outputs, besides its scores.
struct DecoderOutputs {
  AttentionMaps* attentionMaps = nullptr;  ///< if not null, receives the attention weights
  /// If not null, single steps store the output of each attention pass here, and a replay of the same tours
  /// reuses it.
  std::vector<Tensor>* tapes = nullptr;

  /// Returns the tape of one attention pass, or null. It is valid until the next call.
  Tensor* getTape(std::size_t passIndex) const {
    if (tapes == nullptr) return nullptr;
    if (tapes->size() <= passIndex) tapes->resize(passIndex + 1);
    return &(*tapes)[passIndex];
  }
};

/// Computes the contexts [B, R, T, W] on demand, since a decoder with logit tables may not need them.
using LazyContexts = std::function<Tensor()>;

/// Returns the packed, unclipped scores of the unvisited cities.
using Scorer = std::function<Tensor(const LazyContexts&, const UnvisitedSet&, const DecoderOutputs&)>;

struct PreparedDecoder {
  Scorer score;
  DecoderTables tables;  ///< the same function, for a rollout kernel; empty if it has no such form
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// Precomputes the per-city projections.
  virtual PreparedDecoder prepare(const Features& cities, const Tensor& coordinates,
                                  const PreparedContexts& contexts) const = 0;
};

std::unique_ptr<Decoder> makeDecoder(const LayerContext& context);
NetworkCost estimateDecoderCost(const CostContext& context);

}  // namespace tourlab::neural
