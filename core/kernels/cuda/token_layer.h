#pragma once

#include "core/kernels/cuda/tiles.h"

namespace tourlab::kernels::cuda {

/// The step encoder's transformer layer, which `neural::TokenLayer` defines. One block takes a state through
/// the whole layer, so only the layer's input and output pass through device memory.
struct TokenLayer {
  static constexpr int kMaxTokenCount = 4 * kTileSize;

  int stateCount = 0;
  int inputCount = 0;
  int outputCount = 0;
  const std::int32_t* tokenCounts = nullptr;
  const float* input = nullptr;
  TiledMatrices queryKeyValue;
  TiledMatrices output;
  TiledMatrices expand;
  TiledMatrices reduce;
};

struct TokenLayerGradients {
  float* input = nullptr;  ///< written; the others are added to
  float* queryKeyValue = nullptr;
  float* output = nullptr;
  float* expand = nullptr;
  float* reduce = nullptr;
};

/// Whether the kernels cover this shape, and both passes fit the current device's shared memory.
bool supportsTokenLayer(Operands operands, int tokenCount, int width, int hiddenWidth, int headCount);

void applyTokenLayer(Stream stream, const TokenLayer& layer, float* out);

/// Returns the length of the backward pass's `workspace`.
int64_t countWorkspaceFloats(const TokenLayer& layer);
/// It recomputes the forward pass.
void applyTokenLayerBackward(Stream stream, const TokenLayer& layer, const float* upstream, float* workspace,
                             const TokenLayerGradients& gradients);

}  // namespace tourlab::kernels::cuda
