#pragma once

#include <type_traits>

#include "core/kernels/cuda/tiles.h"
#include "core/kernels/cuda/warp.cuh"

// 16 × 16 matrices that are distributed over a warp's registers, and their products on the tensor cores.
//
// A lane holds four pairs of horizontally adjacent elements: pair i starts at row `getTileRow(i)` and column
// `getTileColumn(i)`. Operands and sums have the same layout, so one product's result can be the next's
// operand.

namespace tourlab::kernels::cuda {

inline constexpr int kPairCount = 4;
/// The number of consecutive lanes that share a row.
inline constexpr int kLanesPerRow = 4;

__device__ inline int getTileRow(int pair) { return getLane() / kLanesPerRow + pair % 2 * 8; }
__device__ inline int getTileColumn(int pair) { return getLane() % kLanesPerRow * 2 + pair / 2 * 8; }

struct alignas(16) FloatTile {
  float2 pairs[kPairCount];
};
struct alignas(16) Bfloat16Tile {
  std::uint32_t pairs[kPairCount];
};

/// Calls `function` with a value of the tile type for `operands`.
template <class Function>
void dispatchTileType(Operands operands, Function function) {
  if (operands == Operands::Bfloat16) {
    function(Bfloat16Tile{});
  } else {
    function(FloatTile{});
  }
}

/// Returns the tile whose pair i is `getPair(i)`.
template <class GetPair>
__device__ FloatTile makeTile(GetPair getPair) {
  return {{getPair(0), getPair(1), getPair(2), getPair(3)}};
}

__device__ inline float2 loadPair(const float* first) { return *reinterpret_cast<const float2*>(first); }
__device__ inline void storePair(float* first, float2 pair) { *reinterpret_cast<float2*>(first) = pair; }
__device__ inline float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ inline float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ inline float2 operator*(float2 a, float scale) { return {a.x * scale, a.y * scale}; }

__device__ inline float2 operator*(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }

__device__ inline FloatTile scaleTile(const FloatTile& tile, float scale) {
  return makeTile([&](int i) { return tile.pairs[i] * scale; });
}
/// Returns the tile that has `-values[0]` in this lane's upper row, and `-values[1]` in its lower row.
__device__ inline FloatTile broadcastNegated(const float (&values)[2]) {
  return makeTile([&](int i) { return float2{-values[i % 2], -values[i % 2]}; });
}

template <class Tile>
__device__ Tile roundTile(const FloatTile& tile) {
  if constexpr (std::is_same_v<Tile, FloatTile>) {
    return tile;
  } else {
    Tile rounded;
#pragma unroll
    for (int i = 0; i < kPairCount; ++i) rounded.pairs[i] = packBfloat16(tile.pairs[i].x, tile.pairs[i].y);
    return rounded;
  }
}

__device__ inline float2 widenPair(float2 pair) { return pair; }
__device__ inline float2 widenPair(std::uint32_t pair) {
  return {__uint_as_float(pair << 16), __uint_as_float(pair & 0xffff0000)};
}

/// Adds this lane's terms of each row's dot product of `a` and `b` to `sums`.
template <class Tile>
__device__ void addRowDots(float (&sums)[2], const Tile& a, const FloatTile& b) {
#pragma unroll
  for (int i = 0; i < kPairCount; ++i) {
    const float2 products = widenPair(a.pairs[i]) * b.pairs[i];
    sums[i % 2] += products.x + products.y;
  }
}
/// Completes those dot products.
__device__ inline void sumRows(float (&sums)[2]) {
#pragma unroll
  for (float& sum : sums) sum = sumLanes<kLanesPerRow>(sum);
}

// Transposes the high and the low 16 bits separately.
__device__ inline float2 transposeMatrix(float2 pair) {
  constexpr unsigned kLowHalves = 0x5410;
  constexpr unsigned kHighHalves = 0x7632;
  const std::uint32_t x = __float_as_uint(pair.x);
  const std::uint32_t y = __float_as_uint(pair.y);
  const std::uint32_t low = transposeMatrix(__byte_perm(x, y, kLowHalves));
  const std::uint32_t high = transposeMatrix(__byte_perm(x, y, kHighHalves));
  return {__uint_as_float(__byte_perm(low, high, kLowHalves)),
          __uint_as_float(__byte_perm(low, high, kHighHalves))};
}

template <class Tile>
__device__ Tile transposeTile(const Tile& tile) {
  return {{transposeMatrix(tile.pairs[0]), transposeMatrix(tile.pairs[2]), transposeMatrix(tile.pairs[1]),
           transposeMatrix(tile.pairs[3])}};
}

/// sum += a × bᵀ
__device__ inline void addProduct(FloatTile& sum, const Bfloat16Tile& a, const Bfloat16Tile& b) {
  multiplyBfloat16(sum.pairs[0], sum.pairs[1], a.pairs, b.pairs[0], b.pairs[2]);
  multiplyBfloat16(sum.pairs[2], sum.pairs[3], a.pairs, b.pairs[1], b.pairs[3]);
}

/// The same to float32's accuracy. Each operand is split into two TF32 terms, and three of the four products
/// are summed.
__device__ inline void addProduct(FloatTile& sum, const FloatTile& a, const FloatTile& b) {
  const auto getHigh = [](float x) { return (__float_as_uint(x) + 0x1000) & 0xffffe000; };
  const auto getLow = [&](float x) { return __float_as_uint(x - __uint_as_float(getHigh(x))); };
#pragma unroll
  for (int k = 0; k < kPairCount; k += 2) {
    const float2 top = a.pairs[k];
    const float2 bottom = a.pairs[k + 1];
    const std::uint32_t high[] = {getHigh(top.x), getHigh(bottom.x), getHigh(top.y), getHigh(bottom.y)};
    const std::uint32_t low[] = {getLow(top.x), getLow(bottom.x), getLow(top.y), getLow(bottom.y)};
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const float2 column = b.pairs[k + half];
      float2& topSum = sum.pairs[2 * half];
      float2& bottomSum = sum.pairs[2 * half + 1];
      multiplyTf32(topSum, bottomSum, low, getHigh(column.x), getHigh(column.y));
      multiplyTf32(topSum, bottomSum, high, getLow(column.x), getLow(column.y));
      multiplyTf32(topSum, bottomSum, high, getHigh(column.x), getHigh(column.y));
    }
  }
}

/// This lane's part of the tiles of one of TiledMatrices.
template <class Tile>
class TileView {
 public:
  __device__ TileView(const TiledMatrices& tiled, int matrix)
      : rowStride_(tiled.getColumnTileCount() * kTileStride),
        tiles_(reinterpret_cast<Tile*>(tiled.storage) +
               int64_t{matrix} * tiled.getRowTileCount() * rowStride_ + getLane()) {}

  __device__ Tile& getTile(int row, int column) const {
    return tiles_[row * rowStride_ + column * kTileStride];
  }
  /// Returns the transpose of `getTile(row, column)`.
  __device__ Tile& getTransposedTile(int row, int column) const { return (&getTile(row, column))[kWarpSize]; }

 private:
  static constexpr int kTileStride = 2 * kWarpSize;

  int rowStride_;
  Tile* tiles_;
};

}  // namespace tourlab::kernels::cuda
