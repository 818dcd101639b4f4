#pragma once

#include "core/kernels/cuda/tiles.cuh"

// One head's attention for a tile of 16 queries, by one warp. A head is kHeadTiles tiles wide. Logits are in
// units of log₂.

namespace tourlab::kernels::cuda {

/// Calls `function` with a value of the tile type, and with kHeadTiles as a std::integral_constant.
template <class Function>
void dispatchHeadType(const TiledMatrices& keysAndValues, int headCount, Function function) {
  dispatchTileType(keysAndValues.operands, [&](auto tile) {
    if (keysAndValues.getColumnTileCount() == 2 * headCount) {
      function(tile, std::integral_constant<int, 1>());
    } else {
      function(tile, std::integral_constant<int, 2>());
    }
  });
}

/// The factor from a product of a query and a key to its logit, in units of ln.
template <int kHeadTiles>
inline constexpr float kLogitScale = kHeadTiles == 1 ? 0.25F : 0.17677669529663687F;

/// Returns the mask of the cities that exist in tile `cityTile`.
__device__ inline unsigned makeFullMask(int cityCount, int cityTile) {
  return (1U << min(kTileSize, cityCount - cityTile * kTileSize)) - 1;
}

/// Sets a logit to -∞ unless its bit is set. The masks are those of this lane's two rows.
__device__ inline void maskLogits(FloatTile& logits, unsigned topMask, unsigned bottomMask) {
  const unsigned masks[] = {topMask >> getTileColumn(0), bottomMask >> getTileColumn(0)};
#pragma unroll
  for (int i = 0; i < kPairCount; ++i) {
    if ((masks[i % 2] & 1U << (i / 2 * 8)) == 0) logits.pairs[i].x = -INFINITY;
    if ((masks[i % 2] & 2U << (i / 2 * 8)) == 0) logits.pairs[i].y = -INFINITY;
  }
}

/// The softmax's weights for a tile of cities, and the gradient of its logits in units of ln.
struct WeightGradients {
  /// `logits` are masked, and less their row's log-sum. `dWeights` are less their row's mean under the
  /// weights.
  __device__ WeightGradients(const FloatTile& logits, const FloatTile& dWeights)
      : weights(makeTile(
            [&](int i) { return float2{computeExp2(logits.pairs[i].x), computeExp2(logits.pairs[i].y)}; })),
        dLogits(makeTile([&](int i) { return weights.pairs[i] * dWeights.pairs[i]; })) {}

  FloatTile weights;
  FloatTile dLogits;
};

template <int kHeadTiles>
struct HeadOutput {
  FloatTile tiles[kHeadTiles];
  float logSums[2];  ///< of this lane's two rows
};

/// `adjustLogits(logits, cityTile)` adds any bias and applies the mask, which must leave each row a city.
template <class Tile, int kHeadTiles, class AdjustLogits>
__device__ HeadOutput<kHeadTiles> attendOneHead(const FloatTile (&queries)[kHeadTiles],
                                                const TiledMatrices& keysAndValues, int instance, int head,
                                                AdjustLogits adjustLogits) {
  const TileView<Tile> table(keysAndValues, instance);
  const int keyColumn = head * kHeadTiles;
  const int valueColumn = keysAndValues.getColumnTileCount() / 2 + keyColumn;
  Tile scaledQueries[kHeadTiles];
#pragma unroll
  for (int k = 0; k < kHeadTiles; ++k) {
    scaledQueries[k] = roundTile<Tile>(scaleTile(queries[k], kLogitScale<kHeadTiles> * kLog2E));
  }

  // An online softmax: the sums are rescaled whenever a row's maximum grows.
  HeadOutput<kHeadTiles> output{};
  float maxima[] = {-1e30F, -1e30F};
  float sums[2] = {};
#pragma unroll 2
  for (int cityTile = 0; cityTile < keysAndValues.getRowTileCount(); ++cityTile) {
    FloatTile logits{};
    Tile values[kHeadTiles];
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) {
      values[k] = table.getTransposedTile(cityTile, valueColumn + k);
      addProduct(logits, scaledQueries[k], Tile(table.getTile(cityTile, keyColumn + k)));
    }
    adjustLogits(logits, cityTile);
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float2& left = logits.pairs[row];
      float2& right = logits.pairs[row + 2];
      const float maximum = fmaxf(
          maxima[row], findLaneMax<kLanesPerRow>(fmaxf(fmaxf(left.x, left.y), fmaxf(right.x, right.y))));
      const float rescale = computeExp2(maxima[row] - maximum);
      maxima[row] = maximum;
      left = {computeExp2(left.x - maximum), computeExp2(left.y - maximum)};
      right = {computeExp2(right.x - maximum), computeExp2(right.y - maximum)};
      sums[row] = sums[row] * rescale + (left.x + left.y) + (right.x + right.y);
#pragma unroll
      for (FloatTile& tile : output.tiles) {
        tile.pairs[row] = tile.pairs[row] * rescale;
        tile.pairs[row + 2] = tile.pairs[row + 2] * rescale;
      }
    }
    const Tile weights = roundTile<Tile>(logits);
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) addProduct(output.tiles[k], weights, values[k]);
  }
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    const float sum = sumLanes<kLanesPerRow>(sums[row]);
    output.logSums[row] = maxima[row] + __log2f(sum);
#pragma unroll
    for (FloatTile& tile : output.tiles) {
      tile.pairs[row] = tile.pairs[row] * __fdividef(1, sum);
      tile.pairs[row + 2] = tile.pairs[row + 2] * __fdividef(1, sum);
    }
  }
  return output;
}

}  // namespace tourlab::kernels::cuda
