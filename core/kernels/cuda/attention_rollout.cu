// One block runs up to 16 rollouts of one instance, which are the rows of its tiles. A tile's remaining rows
// repeat the last rollout.

#include <algorithm>

#include "core/kernels/cuda/attention.cuh"
#include "core/kernels/cuda/selection.cuh"

namespace tourlab::kernels::cuda {
namespace {

constexpr int kWarpCount = 8;
constexpr int kThreadCount = kWarpCount * kWarpSize;

// The arrays in shared memory, as strides and offsets in 4-byte words.
struct SharedLayout {
  constexpr SharedLayout(const AttentionDecoder& decoder, const Rollouts& rollouts)
      : rowCount(std::min(int{kTileSize}, rollouts.rolloutCount)),
        cityTileCount(decoder.targets.getRowTileCount()),
        queryStride(decoder.targets.columnCount + kPadding),
        hiddenStride(decoder.expandWeight.columnCount + kPadding),
        scoreStride(cityTileCount * kTileSize + kPadding),
        hidden(kTileSize * queryStride),
        denseScores(hidden + kTileSize * hiddenStride),
        packedScores(denseScores + rowCount * scoreStride),
        orders(packedScores + std::min(int{kWarpCount}, rowCount) * rollouts.cityCount),
        masks(orders + rowCount * rollouts.cityCount),
        end(masks + rowCount * cityTileCount) {}

  static constexpr int kPadding = 8;  // spreads a tile's rows over the banks

  int rowCount;
  int cityTileCount;
  int queryStride;
  int hiddenStride;
  int scoreStride;
  int hidden;
  int denseScores;
  int packedScores;
  int orders;
  int masks;
  int end;
};

template <class Tile, int kHeadTiles>
class BlockDecoder {
 public:
  __device__ BlockDecoder(const AttentionDecoder& decoder, const Rollouts& rollouts,
                          const SharedLayout& layout)
      : decoder_(decoder),
        rollouts_(rollouts),
        layout_(layout),
        instance_(blockIdx.x / divideUp(rollouts.rolloutCount, kTileSize)),
        firstRollout_(blockIdx.x % divideUp(rollouts.rolloutCount, kTileSize) * kTileSize),
        rowCount_(min(kTileSize, rollouts.rolloutCount - firstRollout_)) {}

  __device__ void run() const {
    const int cityCount = rollouts_.cityCount;
    std::int32_t* orders = rollouts_.order + getRolloutIndex(0) * cityCount;
    for (int i = threadIdx.x; i < rowCount_ * cityCount; i += kThreadCount) getOrder(0)[i] = orders[i];
    for (int i = threadIdx.x; i < rowCount_ * layout_.cityTileCount; i += kThreadCount)
      getMasks(0)[i] = makeFullMask(cityCount, i % layout_.cityTileCount);
    __syncthreads();
    if (static_cast<int>(threadIdx.x) < rowCount_) maskCurrentCity(threadIdx.x, cityCount - 1);
    __syncthreads();
    for (int count = cityCount - 1; count > 0; --count) {
      for (int head = getWarpInBlock(); head < decoder_.headCount; head += kWarpCount) attend(head, count);
      __syncthreads();
      if (decoder_.expandBias != nullptr) applyFeedForward();
      computeDenseScores();
      __syncthreads();
      for (int row = getWarpInBlock(); row < rowCount_; row += kWarpCount) selectCity(row, count);
      __syncthreads();
    }
    for (int i = threadIdx.x; i < rowCount_ * cityCount; i += kThreadCount) orders[i] = getOrder(0)[i];
  }

 private:
  __device__ int getWidth() const { return decoder_.targets.columnCount; }
  __device__ int64_t getRolloutIndex(int row) const {
    return int64_t{instance_} * rollouts_.rolloutCount + firstRollout_ + row;
  }
  __device__ int64_t getCityRow(int city) const { return int64_t{instance_} * rollouts_.cityCount + city; }
  __device__ float2 getPoint(int city) const { return loadPair(decoder_.coordinates + 2 * getCityRow(city)); }
  __device__ float* getQuery(int row) const { return getSharedMemory() + row * layout_.queryStride; }
  __device__ float* getHidden(int row) const {
    return getSharedMemory() + layout_.hidden + row * layout_.hiddenStride;
  }
  __device__ float* getDenseScores(int row) const {
    return getSharedMemory() + layout_.denseScores + row * layout_.scoreStride;
  }
  __device__ int* getOrder(int row) const {
    return reinterpret_cast<int*>(getSharedMemory()) + layout_.orders + row * rollouts_.cityCount;
  }
  __device__ unsigned* getMasks(int row) const {
    return reinterpret_cast<unsigned*>(getSharedMemory()) + layout_.masks + row * layout_.cityTileCount;
  }

  __device__ void maskCurrentCity(int row, int unvisitedCount) const {
    const int city = getOrder(row)[unvisitedCount];
    getMasks(row)[city / kTileSize] &= ~(1U << city % kTileSize);
  }

  // Writes one head's columns of the refined queries.
  __device__ void attend(int head, int count) const {
    const int rows[] = {min(getTileRow(0), rowCount_ - 1), min(getTileRow(1), rowCount_ - 1)};
    const int cities[] = {getOrder(rows[0])[count], getOrder(rows[1])[count]};
    const auto getColumn = [&](int k, int pair) {
      return (head * kHeadTiles + k) * kTileSize + getTileColumn(pair);
    };
    FloatTile queries[kHeadTiles];
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) {
      queries[k] = makeTile([&](int i) {
        return loadPair(decoder_.currentRows + getCityRow(cities[i % 2]) * getWidth() + getColumn(k, i)) +
               loadPair(decoder_.firstRows + getRolloutIndex(rows[i % 2]) * getWidth() + getColumn(k, i));
      });
    }
    const HeadOutput<kHeadTiles> output = attendOneHead<Tile>(
        queries, decoder_.keysAndValues, instance_, head, [&](FloatTile& logits, int cityTile) {
          if (decoder_.headSlopes != nullptr) {
            const float slope = decoder_.headSlopes[head] * decoder_.distanceScale * kLog2E;
            logits = makeTile([&](int i) {
              const auto measure = [&](int offset) {
                const int city =
                    min(cityTile * kTileSize + getTileColumn(i) + offset, rollouts_.cityCount - 1);
                return computeDistance(getPoint(cities[i % 2]), getPoint(city));
              };
              return logits.pairs[i] - float2{measure(0), measure(1)} * slope;
            });
          }
          maskLogits(logits, getMasks(rows[0])[cityTile], getMasks(rows[1])[cityTile]);
        });
#pragma unroll
    for (int k = 0; k < kHeadTiles; ++k) {
#pragma unroll
      for (int i = 0; i < kPairCount; ++i) {
        float2 refined = output.tiles[k].pairs[i];
        if (decoder_.isResidual) refined = refined + queries[k].pairs[i];
        if (decoder_.ownOffsets != nullptr)
          refined = refined -
                    loadPair(decoder_.ownOffsets + getCityRow(cities[i % 2]) * getWidth() + getColumn(k, i));
        storePair(getQuery(getTileRow(i)) + getColumn(k, i), refined);
      }
    }
  }

  // Returns the sum over k of (tile k of the 16 shared `rows`) × getRight(k)ᵀ.
  template <class GetRight>
  __device__ static FloatTile multiplyRows(const float* rows, int stride, int innerTileCount,
                                           GetRight getRight) {
    FloatTile sum{};
#pragma unroll 4
    for (int k = 0; k < innerTileCount; ++k) {
      const FloatTile left = makeTile(
          [&](int i) { return loadPair(rows + getTileRow(i) * stride + k * kTileSize + getTileColumn(i)); });
      addProduct(sum, roundTile<Tile>(left), getRight(k));
    }
    return sum;
  }

  // Calls `store(row, column, pair)` for each pair of `rows` × `weight` + `bias`, and then synchronises.
  template <class Store>
  __device__ static void applyLinear(const float* rows, int stride, const TiledMatrices& weight,
                                     const float* bias, Store store) {
    const TileView<Tile> tiles(weight, 0);
    for (int columnTile = getWarpInBlock(); columnTile < weight.getColumnTileCount();
         columnTile += kWarpCount) {
      const FloatTile product = multiplyRows(rows, stride, weight.getRowTileCount(),
                                             [&](int k) { return tiles.getTransposedTile(k, columnTile); });
#pragma unroll
      for (int i = 0; i < kPairCount; ++i) {
        const int column = columnTile * kTileSize + getTileColumn(i);
        store(getTileRow(i), column, product.pairs[i] + loadPair(bias + column));
      }
    }
    __syncthreads();
  }

  __device__ void applyFeedForward() const {
    applyLinear(getQuery(0), layout_.queryStride, decoder_.expandWeight, decoder_.expandBias,
                [&](int row, int column, float2 pair) {
                  storePair(getHidden(row) + column, {fmaxf(pair.x, 0), fmaxf(pair.y, 0)});
                });
    applyLinear(getHidden(0), layout_.hiddenStride, decoder_.reduceWeight, decoder_.reduceBias,
                [&](int row, int column, float2 pair) {
                  storePair(getQuery(row) + column, loadPair(getQuery(row) + column) + pair);
                });
  }

  __device__ void computeDenseScores() const {
    const TileView<Tile> targets(decoder_.targets, instance_);
    for (int cityTile = getWarpInBlock(); cityTile < layout_.cityTileCount; cityTile += kWarpCount) {
      const FloatTile scores =
          multiplyRows(getQuery(0), layout_.queryStride, decoder_.targets.getColumnTileCount(),
                       [&](int k) { return targets.getTile(cityTile, k); });
#pragma unroll
      for (int i = 0; i < kPairCount; ++i) {
        if (getTileRow(i) < rowCount_)
          storePair(getDenseScores(getTileRow(i)) + cityTile * kTileSize + getTileColumn(i), scores.pairs[i]);
      }
    }
  }

  // Returns the row's preferred direction, times the distance scale; 0 without a directional bias.
  __device__ float2 computeDirection(int row) const {
    if (decoder_.directionWeight == nullptr) return {};
    float2 sum{};
    for (int i = getLane(); i < getWidth(); i += kWarpSize)
      sum = sum + loadPair(decoder_.directionWeight + 2 * i) * getQuery(row)[i];
    return float2{sumLanes(sum.x), sumLanes(sum.y)} * decoder_.distanceScale;
  }

  __device__ void selectCity(int row, int count) const {
    const Draw draw(rollouts_, instance_, firstRollout_ + row, rollouts_.cityCount - 1 - count);
    int* order = getOrder(row);
    float* scores = getSharedMemory() + layout_.packedScores + getWarpInBlock() * rollouts_.cityCount;
    const float2 direction = computeDirection(row);
    for (int j = getLane(); j < count; j += kWarpSize) {
      float score = getDenseScores(row)[order[j]];
      if (decoder_.scoreSlope != nullptr) {
        const float2 offset = getPoint(order[j]) - getPoint(order[count]);
        const float distance = computeDistance(offset, {}) * decoder_.distanceScale;
        score -= *decoder_.scoreSlope * logf(distance + decoder_.distanceOffset);
        if (decoder_.directionWeight != nullptr)
          score +=
              (direction.x * offset.x + direction.y * offset.y) / (distance + decoder_.directionSoftening);
      }
      scores[j] = score;
    }
    __syncwarp();
    visitNextCity(rollouts_, draw, scores, count, order);
    if (getLane() == 0) maskCurrentCity(row, count - 1);
    __syncwarp();
  }

  const AttentionDecoder& decoder_;
  const Rollouts& rollouts_;
  const SharedLayout& layout_;
  int instance_;
  int firstRollout_;
  int rowCount_;
};

template <class Tile, int kHeadTiles>
__global__ void __launch_bounds__(kThreadCount, sizeof(Tile) * kHeadTiles > sizeof(Bfloat16Tile) ? 2 : 4)
    attentionRolloutKernel(AttentionDecoder decoder, Rollouts rollouts, SharedLayout layout) {
  BlockDecoder<Tile, kHeadTiles>(decoder, rollouts, layout).run();
}

}  // namespace

bool tryRollOut(Stream stream, const AttentionDecoder& decoder, const Rollouts& rollouts) {
  const SharedLayout layout(decoder, rollouts);
  const std::size_t sharedBytes = layout.end * sizeof(float);
  if (sharedBytes > getMaxSharedBytes()) return false;
  const dim3 blocks(rollouts.instanceCount * divideUp(rollouts.rolloutCount, kTileSize));
  dispatchHeadType(decoder.keysAndValues, decoder.headCount, [&](auto tile, auto headTiles) {
    launch(stream, attentionRolloutKernel<decltype(tile), decltype(headTiles)::value>,
           {blocks, kThreadCount, sharedBytes}, decoder, rollouts, layout);
  });
  return true;
}

}  // namespace tourlab::kernels::cuda
