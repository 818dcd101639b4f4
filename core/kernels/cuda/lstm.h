#pragma once

#include "core/kernels/cuda/views.h"

namespace tourlab::kernels::cuda {

/// One block holds a sequence's whole recurrent matrix, which bounds the width.
inline constexpr int kMaxLstmWidth = 128;
constexpr bool supportsLstmWidth(int64_t width) { return width <= kMaxLstmWidth && width % 16 == 0; }

/// One layer's activations over sequences that start from the zero state, each [sequenceCount, stepCount, ·].
struct LstmActivations {
  int sequenceCount = 0;
  int stepCount = 0;
  int width = 0;
  float* gates = nullptr;  ///< input, forget, candidate and output, after their nonlinearities
  float* cells = nullptr;
  float* hidden = nullptr;
  float* previousHidden = nullptr;  ///< `hidden`, one step later
};

/// `inputs` are the gates' input terms, and `recurrent` is [width, 4 × width].
void applyLstm(Stream stream, const LstmActivations& activations, const float* inputs,
               const float* recurrent);
/// Replaces `activations.gates` by the gradient of the input terms.
void applyLstmBackward(Stream stream, const LstmActivations& activations, const float* transposedRecurrent,
                       const float* upstream);

}  // namespace tourlab::kernels::cuda
