#pragma once

#include "core/kernels/cuda/tiles.h"

// Multi-head attention on the tensor cores. It covers all cities in their original order and masks the
// visited ones, so that the queries of all an instance's rollouts share each tile of keys.

namespace tourlab::kernels::cuda {

constexpr bool supportsHeadWidth(int64_t headWidth) {
  return headWidth == kTileSize || headWidth == 2 * kTileSize;
}

/// `makeUnvisitedMasks` keeps an index for each city in shared memory.
inline constexpr int kMaxMaskedCities = 16'000;
/// Writes [queries, tiles of cities] masks, in which bit i is set if the tile's city i is unvisited.
void makeUnvisitedMasks(Stream stream, const UnvisitedSet& set, std::uint16_t* masks);

struct Attention {
  int queryCount = 0;  ///< of one instance
  int headCount = 0;
  const float* queries = nullptr;
  TiledMatrices keysAndValues;           ///< [instances, cities, 2 × width]
  const std::uint16_t* masks = nullptr;  ///< null if no city is masked
  const float* distances = nullptr;      ///< dense; null if there is no distance bias
  const float* slopes = nullptr;
  float* output = nullptr;  ///< written by the forward pass
  float* logSums =
      nullptr;  ///< [queries, heads], written by the forward pass: log₂ of the softmax's denominators
};

void computeAttention(Stream stream, const Attention& attention);

/// Whether the backward pass adds to `dQueries`, rather than writes it.
bool accumulatesQueryGradient(const Attention& attention);
/// Adds to `dKeysAndValues` and, if there is a distance bias, to `dSlopes`.
void computeAttentionBackward(Stream stream, const Attention& attention, const float* upstream,
                              float* dQueries, float* dKeysAndValues, float* dSlopes);

}  // namespace tourlab::kernels::cuda
