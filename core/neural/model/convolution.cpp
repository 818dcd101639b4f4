#include "core/neural/model/convolution.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/zeros.h>

namespace tourlab::neural {

Tensor makeWindows(const Tensor& x, int64_t kernel) {
  if (kernel == 1) return x;
  const Tensor padded = at::constant_pad_nd(x, {0, 0, kernel / 2, kernel / 2});
  Tensors shifted;
  for (int64_t offset = 0; offset < kernel; ++offset) shifted.push_back(padded.narrow(1, offset, x.size(1)));
  return at::cat(shifted, 2);
}

NormalisedConvolution::NormalisedConvolution(const LayerContext& context, const std::string& name,
                                             int64_t kernel)
    : kernel_(kernel),
      convolution_(context, name, kCityFeatureCount * kernel, context.config.width, Bias::None),
      // With a zero bias, a later layer norm would keep each city's direction from the centre and lose its
      // distance.
      affine_(context, name + ".norm", 0.5, 1),
      mean_(context.weights.addTensor(name + ".norm.input_mean", at::zeros({kCityFeatureCount * kernel}))),
      // The initial value is the covariance of coordinates that are uniform in -1..1.
      covariance_(context.weights.addTensor(name + ".norm.input_covariance",
                                            at::eye(kCityFeatureCount * kernel) / 3)) {}

double NormalisedConvolution::countWeights(int64_t width, int64_t kernel) {
  const int64_t inputs = kCityFeatureCount * kernel;
  return Linear::countWeights(inputs, width, Bias::None) + Affine::countWeights(width) +
         static_cast<double>(inputs + inputs * inputs);
}

Features NormalisedConvolution::operator()(const Tensor& coordinates, bool training) const {
  const Tensor inputs = makeWindows(coordinates, kernel_);
  Tensor mean = mean_;
  Tensor covariance = covariance_;
  if (training) {
    const Tensor columns = inputs.flatten(0, 1).t().contiguous();
    mean = columns.mean(1);
    const Tensor centred = columns - mean.unsqueeze(1);
    covariance = centred.mm(centred.t()) / centred.size(1);
    mean_.lerp_(mean, kStatisticsMomentum);
    covariance_.lerp_(covariance, kStatisticsMomentum);
  }
  const Tensor& weight = convolution_.weight;
  const Tensor variance = (covariance.mm(weight) * weight).sum(0);
  const Tensor scaled = weight * (affine_.gain * (variance + Operations::kNormEpsilon).rsqrt());
  return makeAffineFeatures(inputs, scaled, affine_.bias - mean.matmul(scaled));
}

}  // namespace tourlab::neural
