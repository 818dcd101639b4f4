#include "core/neural/model/convolution.h"

namespace tourlab::neural {
namespace {

// A convolution of `kernel-size` cities, then batch norm.
class ConvEmbedding final : public Embedding {
 public:
  static constexpr bool kIsLowRank = true;

  explicit ConvEmbedding(const LayerContext& context)
      : convolution_(context, "embedding", context.config.kernelSize) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const ModelConfig& config = context.config;
    return {.weightCount = NormalisedConvolution::countWeights(config.width, config.kernelSize),
            .floatsPerBatchCity = 4 * static_cast<double>(config.kernelSize)};
  }

  Features embed(const Tensor& coordinates, const Dropout* training) const override {
    return convolution_(coordinates, training != nullptr);
  }

 private:
  NormalisedConvolution convolution_;
};

}  // namespace

const EmbeddingType kConvEmbedding = makeEmbeddingType<ConvEmbedding>();

}  // namespace tourlab::neural
