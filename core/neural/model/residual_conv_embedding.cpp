#include <ATen/TensorOperators.h>

#include "core/neural/model/convolution.h"

namespace tourlab::neural {
namespace {

// Two kernel-3 convolutions with a ReLU between them, plus a linear residual.
class ResidualConvEmbedding final : public Embedding {
 public:
  static constexpr bool kIsLowRank = false;

  explicit ResidualConvEmbedding(const LayerContext& context)
      : first_(context, "embedding.conv1", 3 * kCityFeatureCount, context.config.width),
        second_(context, "embedding.conv2", 3 * context.config.width, context.config.width),
        residual_(context, "embedding.residual", kCityFeatureCount, context.config.width, Bias::None) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const int64_t width = context.config.width;
    return {.weightCount = Linear::countWeights(3 * kCityFeatureCount, width) +
                           Linear::countWeights(3 * width, width) +
                           Linear::countWeights(kCityFeatureCount, width, Bias::None),
            .floatsPerBatchCity = 24 * context.getWidth(),
            .matmulOpsPerCity = 3 * context.getWidth() * context.getWidth()};
  }

  Features embed(const Tensor& coordinates, const Dropout* /*training*/) const override {
    return {second_(makeWindows(first_.applyWithRelu(makeWindows(coordinates, 3)), 3)) +
            residual_(coordinates)};
  }

 private:
  Linear first_;
  Linear second_;
  Linear residual_;
};

}  // namespace

const EmbeddingType kResidualConvEmbedding = makeEmbeddingType<ResidualConvEmbedding>();

}  // namespace tourlab::neural
