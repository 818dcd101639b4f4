#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// Normalisation of the sum of two dense arrays [rows, width].
struct Norm {
  std::size_t rows = 0;
  std::size_t width = 0;
  /// 0 normalises each row. Otherwise each column is normalised within each group of this many rows.
  std::size_t groupRows = 0;
  const float* gain = nullptr;
  float* normalised = nullptr;         ///< [rows, width], before the gain and bias
  float* inverseDeviations = nullptr;  ///< [rows], or [groups, width]
};

/// Also fills `normalised` and `inverseDeviations`, which the backward pass reads. Without a backward pass,
/// `normalised` may alias `out`.
void addAndNormalise(const Norm& norm, const float* x, const float* residual, const float* bias, float* out);

/// Adds to the gradients of the gain and the bias.
void addAndNormaliseBackward(const Norm& norm, const float* outGradient, float* sumGradient,
                             float* gainGradient, float* biasGradient);

}  // namespace tourlab::kernels
