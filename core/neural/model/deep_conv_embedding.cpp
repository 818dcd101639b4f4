#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

#include "core/neural/model/convolution.h"

namespace tourlab::neural {
namespace {

// A kernel-3 convolution of city vectors, batch norm and ReLU.
class ConvBlock {
 public:
  ConvBlock(const LayerContext& context, const std::string& name, double initialGain)
      : convolution_(context, name, 3 * context.config.width, context.config.width, Bias::None),
        affine_(context, name + ".norm", initialGain),
        mean_(context.weights.addTensor(name + ".norm.mean", at::zeros({context.config.width}))),
        variance_(context.weights.addTensor(name + ".norm.variance", at::ones({context.config.width}))) {}

  static double countWeights(int64_t width) {
    return Linear::countWeights(3 * width, width, Bias::None) + Affine::countWeights(width) +
           2 * static_cast<double>(width);
  }

  Tensor operator()(const Tensor& x, bool training) const {
    return at::batch_norm(convolution_(makeWindows(x, 3)).flatten(0, 1), affine_.gain, affine_.bias, mean_,
                          variance_, training, kStatisticsMomentum, Operations::kNormEpsilon,
                          /*cudnn_enabled=*/false)
        .relu_()
        .view(x.sizes());
  }

 private:
  Linear convolution_;
  Affine affine_;
  Tensor mean_;
  Tensor variance_;
};

// Three convolutions with batch norm and ReLU, then dropout, plus a linear residual.
class DeepConvEmbedding final : public Embedding {
 public:
  static constexpr bool kIsLowRank = false;

  explicit DeepConvEmbedding(const LayerContext& context)
      : first_(context, "embedding.conv1", 3),
        second_(context, "embedding.conv2", 1),
        // Initially this branch is mostly noise from neighbouring rows, so its gain starts small.
        third_(context, "embedding.conv3", 0.1),
        residual_(context, "embedding.residual", kCityFeatureCount, context.config.width) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const int64_t width = context.config.width;
    return {.weightCount = NormalisedConvolution::countWeights(width, 3) +
                           2 * ConvBlock::countWeights(width) +
                           Linear::countWeights(kCityFeatureCount, width),
            .floatsPerBatchCity = 24 * context.getWidth(),
            // Two blocks, with batch norm counted as half of a convolution.
            .matmulOpsPerCity = 9 * context.getWidth() * context.getWidth()};
  }

  Features embed(const Tensor& coordinates, const Dropout* training) const override {
    const bool isTraining = training != nullptr;
    const Tensor deep =
        third_(second_(first_(coordinates, isTraining).computeVectors(residual_.ops).relu(), isTraining),
               isTraining);
    return {residual_(coordinates) + (isTraining && training->mask.defined() ? deep * training->mask : deep)};
  }

 private:
  NormalisedConvolution first_;
  ConvBlock second_;
  ConvBlock third_;
  Linear residual_;
};

}  // namespace

const EmbeddingType kDeepConvEmbedding = makeEmbeddingType<DeepConvEmbedding>();

}  // namespace tourlab::neural
