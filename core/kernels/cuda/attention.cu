#include <algorithm>

#include "core/kernels/cuda/attention.cuh"
#include "core/kernels/cuda/attention.h"

namespace tourlab::kernels::cuda {
namespace {

constexpr int kWarpsPerBlock = 4;
// The backward pass keeps the gradients of this many tiles of keys, and as many of values, in a warp's
// registers.
constexpr int kGradientTileCount = 7;

// A block takes one rollout.
__global__ void maskKernel(UnvisitedSet set, std::uint16_t* __restrict__ masks) {
  auto* columns = reinterpret_cast<std::uint16_t*>(getSharedMemory());  // each city's packed column
  const int tileCount = divideUp(set.cityCount, kTileSize);
  for (int j = threadIdx.x; j < tileCount * kTileSize; j += blockDim.x)
    columns[j < set.cityCount ? set.getOrder(blockIdx.x)[j] : j] = j;
  __syncthreads();
  for (int i = threadIdx.x; i < set.stepCount * tileCount; i += blockDim.x) {
    const int unvisitedCount = set.getUnvisitedCount(i / tileCount);
    unsigned mask = 0;
#pragma unroll
    for (int bit = 0; bit < kTileSize; ++bit)
      mask |= unsigned{columns[i % tileCount * kTileSize + bit] < unvisitedCount} << bit;
    masks[int64_t{blockIdx.x} * set.stepCount * tileCount + i] = mask;
  }
}

// One head's columns of a tile of queries. Rows beyond the instance's last query repeat it, and are not
// stored.
template <int kHeadTiles>
class QueryTile {
 public:
  __device__ QueryTile(const Attention& attention, int instance, int queryTile, int head)
      : attention_(attention), head_(head) {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const int query = queryTile * kTileSize + getTileRow(row);
      isValid_[row] = query < attention.queryCount;
      queries_[row] = int64_t{instance} * attention.queryCount + min(query, attention.queryCount - 1);
    }
  }

  __device__ bool isValid(int pair) const { return isValid_[pair % 2]; }
  __device__ int64_t getLogSumIndex(int pair) const {
    return queries_[pair % 2] * attention_.headCount + head_;
  }
  // Returns the index of a pair of the head's tile `k` in an array shaped like the queries.
  __device__ int64_t getIndex(int k, int pair) const {
    return (getLogSumIndex(pair) * kHeadTiles + k) * kTileSize + getTileColumn(pair);
  }
  __device__ FloatTile load(const float* array, int k) const {
    return makeTile([&](int i) { return loadPair(array + getIndex(k, i)); });
  }

  __device__ unsigned loadMask(int row, int cityTile) const {
    const TiledMatrices& table = attention_.keysAndValues;
    return attention_.masks != nullptr
               ? __ldg(attention_.masks + queries_[row] * table.getRowTileCount() + cityTile)
               : makeFullMask(table.rowCount, cityTile);
  }
  __device__ FloatTile loadDistances(int cityTile) const {
    const int cityCount = attention_.keysAndValues.rowCount;
    return makeTile([&](int i) {
      const float* row = attention_.distances + queries_[i % 2] * cityCount;
      const int city = cityTile * kTileSize + getTileColumn(i);
      return float2{row[min(city, cityCount - 1)], row[min(city + 1, cityCount - 1)]};
    });
  }
  __device__ void subtractBias(FloatTile& logits, const FloatTile& distances) const {
    const float slope = attention_.slopes[head_] * kLog2E;
    logits = makeTile([&](int i) { return logits.pairs[i] - distances.pairs[i] * slope; });
  }

 private:
  const Attention& attention_;
  int head_;
  bool isValid_[2];
  int64_t queries_[2];
};

template <class Tile, int kHeadTiles>
__global__ void __launch_bounds__(kWarpsPerBlock* kWarpSize) attentionKernel(Attention attention) {
  const int queryTileCount = divideUp(attention.queryCount, kTileSize);
  const int head = getWarpInGrid() % attention.headCount;
  const int queryTile = getWarpInGrid() / attention.headCount % queryTileCount;
  const int instance = getWarpInGrid() / attention.headCount / queryTileCount;
  if (instance >= attention.keysAndValues.batchSize) return;
  const QueryTile<kHeadTiles> rows(attention, instance, queryTile, head);
  FloatTile queries[kHeadTiles];
#pragma unroll
  for (int k = 0; k < kHeadTiles; ++k) queries[k] = rows.load(attention.queries, k);
  const HeadOutput<kHeadTiles> output = attendOneHead<Tile>(
      queries, attention.keysAndValues, instance, head, [&](FloatTile& logits, int cityTile) {
        if (attention.distances != nullptr) rows.subtractBias(logits, rows.loadDistances(cityTile));
        maskLogits(logits, rows.loadMask(0, cityTile), rows.loadMask(1, cityTile));
      });
#pragma unroll
  for (int i = 0; i < kPairCount; ++i) {
    if (!rows.isValid(i)) continue;
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k)
      storePair(attention.output + rows.getIndex(k, i), output.tiles[k].pairs[i]);
    if (getTileColumn(i) == 0) attention.logSums[rows.getLogSumIndex(i)] = output.logSums[i % 2];
  }
}

struct AttentionGradients {
  const float* upstream;
  float* dQueries;
  float* dKeysAndValues;
  float* dSlopes;
  int chunkCount;  // of the cities
  int splitCount;  // of the queries
};

__device__ void addPair(float* target, float2 pair) {
  atomicAdd(target, pair.x);
  atomicAdd(target + 1, pair.y);
}

// A warp takes one head, one chunk of cities and every (splitCount)th tile of queries. It recomputes the
// weights.
template <class Tile, int kHeadTiles, bool kHasBias>
__global__ void __launch_bounds__(kWarpsPerBlock* kWarpSize)
    attentionBackwardKernel(Attention attention, AttentionGradients gradients) {
  constexpr int kChunkTiles = kGradientTileCount / kHeadTiles;
  constexpr float kScale = kLogitScale<kHeadTiles>;
  const TiledMatrices& tiled = attention.keysAndValues;
  const int head = getWarpInGrid() % attention.headCount;
  const int task = getWarpInGrid() / attention.headCount;
  const int split = task % gradients.splitCount;
  const int firstCityTile = task / gradients.splitCount % gradients.chunkCount * kChunkTiles;
  const int instance = task / gradients.splitCount / gradients.chunkCount;
  if (instance >= tiled.batchSize) return;
  const TileView<Tile> table(tiled, instance);
  const int keyColumn = head * kHeadTiles;
  const int valueColumn = tiled.getColumnTileCount() / 2 + keyColumn;
  const int cityTileCount = min(kChunkTiles, tiled.getRowTileCount() - firstCityTile);

  FloatTile dKeys[kChunkTiles][kHeadTiles] = {};
  FloatTile dValues[kChunkTiles][kHeadTiles] = {};
  float distanceSums[2] = {};
  for (int queryTile = split; queryTile * kTileSize < attention.queryCount;
       queryTile += gradients.splitCount) {
    const QueryTile<kHeadTiles> rows(attention, instance, queryTile, head);
    const float logSums[] = {attention.logSums[rows.getLogSumIndex(0)],
                             attention.logSums[rows.getLogSumIndex(1)]};
    unsigned masks[kChunkTiles];  // of both rows
#pragma unroll
    for (int c = 0; c < kChunkTiles; ++c) {
      const int cityTile = firstCityTile + min(c, cityTileCount - 1);
      masks[c] = rows.loadMask(0, cityTile) | rows.loadMask(1, cityTile) << kTileSize;
    }
    Tile queries[kHeadTiles];
    Tile dOutputs[kHeadTiles];
    float means[2] = {};  // of the weights' gradients, under the weights
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) {
      const FloatTile query = rows.load(attention.queries, k);
      const FloatTile upstream = rows.load(gradients.upstream, k);
      const FloatTile output = rows.load(attention.output, k);
      queries[k] = roundTile<Tile>(scaleTile(query, kScale * kLog2E));
      dOutputs[k] =
          roundTile<Tile>(makeTile([&](int i) { return rows.isValid(i) ? upstream.pairs[i] : float2{}; }));
      addRowDots(means, dOutputs[k], output);
    }
    sumRows(means);
    Tile transposedQueries[kHeadTiles];
    Tile transposedDOutputs[kHeadTiles];
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) {
      transposedQueries[k] = transposeTile(queries[k]);
      transposedDOutputs[k] = transposeTile(dOutputs[k]);
    }

    FloatTile dQueries[kHeadTiles] = {};
#pragma unroll
    for (int c = 0; c < kChunkTiles; ++c) {
      if (c >= cityTileCount) break;
      const int cityTile = firstCityTile + c;
      FloatTile logits = broadcastNegated(logSums);
      FloatTile dWeights = broadcastNegated(means);
      Tile transposedKeys[kHeadTiles];
#pragma unroll
      for (int k = 0; k < kHeadTiles; ++k) {
        transposedKeys[k] = table.getTransposedTile(cityTile, keyColumn + k);
        const Tile values = table.getTile(cityTile, valueColumn + k);
        addProduct(logits, queries[k], Tile(table.getTile(cityTile, keyColumn + k)));
        addProduct(dWeights, dOutputs[k], values);
      }
      FloatTile distances{};
      if constexpr (kHasBias) {
        distances = rows.loadDistances(cityTile);
        rows.subtractBias(logits, distances);
      }
      maskLogits(logits, masks[c], masks[c] >> kTileSize);
      const auto [weights, dLogits] = WeightGradients(logits, dWeights);
      if constexpr (kHasBias) addRowDots(distanceSums, dLogits, distances);
      const Tile roundedDLogits = roundTile<Tile>(dLogits);
      const Tile transposedDLogits = transposeTile(roundedDLogits);
      const Tile transposedWeights = transposeTile(roundTile<Tile>(weights));
#pragma unroll
      for (int k = 0; k < kHeadTiles; ++k) {
        addProduct(dQueries[k], roundedDLogits, transposedKeys[k]);
        addProduct(dKeys[c][k], transposedDLogits, transposedQueries[k]);
        addProduct(dValues[c][k], transposedWeights, transposedDOutputs[k]);
      }
    }
#pragma unroll
    for (int i = 0; i < kPairCount; ++i) {
      if (!rows.isValid(i)) continue;
#pragma unroll
      for (int k = 0; k < kHeadTiles; ++k) {
        float* target = gradients.dQueries + rows.getIndex(k, i);
        if (gradients.chunkCount == 1) {
          storePair(target, dQueries[k].pairs[i] * kScale);
        } else {
          addPair(target, dQueries[k].pairs[i] * kScale);
        }
      }
    }
  }

#pragma unroll
  for (int c = 0; c < kChunkTiles; ++c) {
#pragma unroll
    for (int i = 0; i < kPairCount; ++i) {
      const int city = (firstCityTile + c) * kTileSize + getTileRow(i);
      if (city >= tiled.rowCount) continue;
      float* row = gradients.dKeysAndValues +
                   (int64_t{instance} * tiled.rowCount + city) * tiled.columnCount + getTileColumn(i);
#pragma unroll
      for (int k = 0; k < kHeadTiles; ++k) {
        addPair(row + (keyColumn + k) * kTileSize, dKeys[c][k].pairs[i] * (1 / kLog2E));
        addPair(row + (valueColumn + k) * kTileSize, dValues[c][k].pairs[i]);
      }
    }
  }
  if constexpr (kHasBias) {
    const float dSlope = -sumLanes(distanceSums[0] + distanceSums[1]);
    if (getLane() == 0) atomicAdd(gradients.dSlopes + head, dSlope);
  }
}

int countCityChunks(const Attention& attention) {
  const int headTileCount = attention.keysAndValues.getColumnTileCount() / 2 / attention.headCount;
  return divideUp(attention.keysAndValues.getRowTileCount(), kGradientTileCount / headTileCount);
}

}  // namespace

void makeUnvisitedMasks(Stream stream, const UnvisitedSet& set, std::uint16_t* masks) {
  launch(stream, maskKernel,
         {dim3(set.getTotalRolloutCount()), 128, (set.cityCount + kTileSize) * sizeof(std::uint16_t)}, set,
         masks);
}

void computeAttention(Stream stream, const Attention& attention) {
  const int64_t warpCount = int64_t{attention.keysAndValues.batchSize} *
                            divideUp(attention.queryCount, kTileSize) * attention.headCount;
  dispatchHeadType(attention.keysAndValues, attention.headCount, [&](auto tile, auto headTiles) {
    launch(stream, attentionKernel<decltype(tile), decltype(headTiles)::value>,
           makeWarpLaunch(warpCount, kWarpsPerBlock), attention);
  });
}

bool accumulatesQueryGradient(const Attention& attention) { return countCityChunks(attention) > 1; }

void computeAttentionBackward(Stream stream, const Attention& attention, const float* upstream,
                              float* dQueries, float* dKeysAndValues, float* dSlopes) {
  // Each split adds its sums atomically, so there are only as many as fill a large device.
  constexpr int kTargetWarpCount = 1024;
  const int chunkCount = countCityChunks(attention);
  const int warpsPerSplit = attention.keysAndValues.batchSize * chunkCount * attention.headCount;
  const int splitCount =
      std::clamp(kTargetWarpCount / warpsPerSplit, 1, divideUp(attention.queryCount, kTileSize));
  const AttentionGradients gradients{upstream, dQueries, dKeysAndValues, dSlopes, chunkCount, splitCount};
  dispatchHeadType(attention.keysAndValues, attention.headCount, [&](auto tile, auto headTiles) {
    using Tile = decltype(tile);
    constexpr int kHeadTiles = decltype(headTiles)::value;
    launch(stream,
           attention.distances != nullptr ? attentionBackwardKernel<Tile, kHeadTiles, true>
                                          : attentionBackwardKernel<Tile, kHeadTiles, false>,
           makeWarpLaunch(int64_t{warpsPerSplit} * splitCount, kWarpsPerBlock), attention, gradients);
  });
}

}  // namespace tourlab::kernels::cuda
