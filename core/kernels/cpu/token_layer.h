#pragma once

#include "core/kernels/views.h"

/// The step encoder's transformer layer; `neural::TokenLayer` defines it. A state's tokens pass through the
/// whole layer while they are in the cache, and padding costs nothing.
namespace tourlab::kernels {

/// The layer's contiguous matrices, or their gradients.
template <class Float>
struct TokenMatrices {
  Float* queryKeyValue;
  Float* output;
  Float* expand;
  Float* reduce;

  // NOLINTNEXTLINE(*-explicit-*)
  operator TokenMatrices<const Float>() const { return {queryKeyValue, output, expand, reduce}; }
};

struct TokenLayer {
  std::size_t stateCount;
  std::size_t inputCount;   ///< rows of each state's input, padding included
  std::size_t outputCount;  ///< rows of each state's output
  std::size_t width;
  std::size_t hiddenWidth;
  std::size_t headCount;
  const std::int32_t* tokenCounts;  ///< [stateCount]
  const float* input;               ///< [stateCount, inputCount, width]
  TokenMatrices<const float> weights;
};

/// Returns the number of floats that the forward pass stores for one state.
std::size_t countActivations(const TokenLayer& layer);

/// Writes the rows of `output` that are not padding. `activations` has a row for each state; its stride may
/// be 0 if no backward pass follows.
void applyTokenLayer(const TokenLayer& layer, OutputRows activations, float* output);

/// `inputGradient` must be 0 on entry. It adds to `weightGradients`.
void applyTokenLayerBackward(const TokenLayer& layer, OutputRows activations, const float* outputGradient,
                             float* inputGradient, const TokenMatrices<float>& weightGradients);

}  // namespace tourlab::kernels
