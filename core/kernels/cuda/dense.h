#pragma once

#include "core/kernels/cuda/views.h"

// The element-wise and column-wise parts of linear layers and normalisations.

namespace tourlab::kernels::cuda {

struct Extent {
  int rowCount = 0;
  int width = 0;
};

/// Adds `bias`, which may be null, to each row of `x`, and then applies ReLU if `relu`.
void addBias(Stream stream, Extent extent, const float* bias, bool relu, float* x);

/// Adds the sum of each column of `gradient` to `sums`. If `activations` is not null, the gradient first
/// passes back through the ReLU that produced them, and is written to `maskedGradient`.
void addBiasBackward(Stream stream, Extent extent, const float* gradient, const float* activations,
                     float* maskedGradient, float* sums);

struct Norm {
  Extent extent;
  int groupRowCount = 0;  ///< 0: normalises each row; otherwise each column of every `groupRowCount` rows
  const float* gain = nullptr;
  float* normalised = nullptr;  ///< written by the forward pass, before the gain
  float* scales = nullptr;      ///< written by the forward pass: each group's inverse standard deviation
};

void addAndNormalise(Stream stream, const Norm& norm, const float* x, const float* residual,
                     const float* bias, float* out);
/// Writes `dSum`, and adds to `dGain` and `dBias`.
void addAndNormaliseBackward(Stream stream, const Norm& norm, const float* upstream, float* dSum,
                             float* dGain, float* dBias);

}  // namespace tourlab::kernels::cuda
