#pragma once

#include "core/neural/model/local_view.h"

namespace tourlab::neural {

/// Attention between all pairs of cities, then a feed-forward layer; each has a residual and a normalisation.
class EncoderLayer {
 public:
  EncoderLayer(const LayerContext& context, const std::string& name);

  static NetworkCost estimateCost(const CostContext& context);

  /// `distances` is undefined without the distance prior.
  Features operator()(const Features& cities, const Tensor& coordinates, const UnvisitedSet& pairs,
                      const Tensor& distances, AttentionMaps* attentionMaps) const;

 private:
  Tensor addAndNormalise(const Tensor& x, const Tensor& residual, const Affine& affine) const;

  const Operations& ops_;
  std::string name_;
  int64_t heads_;
  Normalisation normalisation_;
  Linear queries_;
  Linear keysAndValues_;
  Tensor slopes_;
  Linear outputProjection_;
  Affine attentionNorm_;
  FeedForward feedForward_;
  Affine feedForwardNorm_;
  OffsetValues offsets_;
};

}  // namespace tourlab::neural
