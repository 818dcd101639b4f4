#include "core/neural/model/embedding.h"

namespace tourlab::neural {
namespace {

// One linear layer.
class LinearEmbedding final : public Embedding {
 public:
  static constexpr bool kIsLowRank = true;

  explicit LinearEmbedding(const LayerContext& context)
      : linear_(context, "embedding", kCityFeatureCount, context.config.width) {}

  static NetworkCost estimateCost(const CostContext& context) {
    return {.weightCount = Linear::countWeights(kCityFeatureCount, context.config.width),
            .floatsPerBatchCity = 4};
  }

  Features embed(const Tensor& coordinates, const Dropout* /*training*/) const override {
    return makeAffineFeatures(coordinates, linear_.weight, linear_.bias);
  }

 private:
  Linear linear_;
};

}  // namespace

const EmbeddingType kLinearEmbedding = makeEmbeddingType<LinearEmbedding>();

}  // namespace tourlab::neural
