#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// One LSTM layer over sequences. Arrays are dense, [sequences, steps, ·]; the gates are input, forget,
/// candidate and output, in that order.
struct Lstm {
  std::size_t sequences = 0;
  std::size_t steps = 0;
  std::size_t width = 0;
  const float* recurrent = nullptr;  ///< [width, 4 width]
  float* gates = nullptr;            ///< after their activations
  float* cells = nullptr;
  float* hidden = nullptr;
};

/// Consecutive steps of the sequences.
struct LstmSegment {
  std::size_t first = 0;
  std::size_t steps = 0;
  const float* inputs = nullptr;  ///< the input terms of the gates, [sequences, these steps, 4 width]
  /// The states before step 0, [sequences, width], or null for zeros.
  const float* initialHidden = nullptr;
  const float* initialCells = nullptr;
};

/// Computes the segment's gates, cells and hidden states. Those of earlier steps must already be computed.
void lstmForward(const Lstm& lstm, const LstmSegment& segment);

/// Requires zero initial states. Overwrites the gates with the gradient of the inputs.
void lstmBackward(const Lstm& lstm, const float* hiddenGradient);

}  // namespace tourlab::kernels
