#pragma once

#include <string>

#include "core/neural/model/embedding.h"

// Convolutions along the list of cities, for the embeddings.

namespace tourlab::neural {

inline constexpr double kStatisticsMomentum = 0.1;

/// Concatenates each row of `x` [B, N, C] with its neighbours in the list, giving [B, N, kernel × C], with
/// zero padding. A linear layer over the result is a convolution.
Tensor makeWindows(const Tensor& x, int64_t kernel);

/// A convolution of coordinates, then batch norm. The outputs' mean and variance follow from the inputs' mean
/// and covariance, so the norm folds into the convolution and the result stays affine.
class NormalisedConvolution {
 public:
  NormalisedConvolution(const LayerContext& context, const std::string& name, int64_t kernel);

  static double countWeights(int64_t width, int64_t kernel);

  Features operator()(const Tensor& coordinates, bool training) const;

 private:
  int64_t kernel_;
  Linear convolution_;
  Affine affine_;
  Tensor mean_;
  Tensor covariance_;
};

}  // namespace tourlab::neural
