#pragma once

#include <memory>

#include "core/neural/model/layers.h"

namespace tourlab::neural {

/// The number of input features of a city: its x and y.
inline constexpr int64_t kCityFeatureCount = 2;

/// The dropout of one training step.
struct Dropout {
  Tensor mask = {};  ///< [B, N, W] factors; undefined if the embedding has no dropout
};
Dropout drawDropout(const ModelConfig& config, int64_t instanceCount, int64_t cityCount, Random random);

/// Maps coordinates [B, N, 2] to city vectors [B, N, W].
///
/// To add one, write a file like linear_embedding.cpp, and add a line to core/config/embeddings.def. The
/// names of its tensors must start with "embedding", which excludes them from Muon.
class Embedding {
 public:
  virtual ~Embedding() = default;

  /// If `training` is not null, batch norm uses this batch's statistics and updates its running ones, and
  /// dropout applies. Otherwise no state changes, and each instance's result is independent of the others.
  virtual Features embed(const Tensor& coordinates, const Dropout* training) const = 0;
};

/// The static interface of an Embedding subclass.
struct EmbeddingType {
  std::unique_ptr<Embedding> (*make)(const LayerContext&);
  NetworkCost (*estimateCost)(const CostContext&);
  bool isLowRank;  ///< whether `embed` returns Features with a basis
};

template <class Subclass>
constexpr EmbeddingType makeEmbeddingType() {
  return {[](const LayerContext& context) -> std::unique_ptr<Embedding> {
            return std::make_unique<Subclass>(context);
          },
          Subclass::estimateCost, Subclass::kIsLowRank};
}

#define TOURLAB_EMBEDDING(name, ...) extern const EmbeddingType k##name##Embedding;
#include "core/config/embeddings.def"
#undef TOURLAB_EMBEDDING

const EmbeddingType& getEmbeddingType(EmbeddingKind kind);

/// Returns `inputs` [B, N, K] × `weight` + `bias` as Features with a basis.
Features makeAffineFeatures(const Tensor& inputs, const Tensor& weight, const Tensor& bias);

}  // namespace tourlab::neural
