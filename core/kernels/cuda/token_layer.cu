// A block takes one state, and each of its warps keeps 16 tokens in registers. A head is one tile wide, so a
// row of tokens is kHeads tiles. The weights' gradients are sums over all states: the backward kernel stores
// their operands, and a second kernel multiplies them.

#include <algorithm>

#include "core/kernels/cuda/attention.cuh"
#include "core/kernels/cuda/token_layer.h"
#include "core/kernels/views.h"

namespace tourlab::kernels::cuda {
namespace {

constexpr int kMaxThreadCount = TokenLayer::kMaxTokenCount / kTileSize * kWarpSize;
constexpr float kQueryScale = kLogitScale<1>;

constexpr int countRowTiles(const TokenLayer& layer) { return divideUp(layer.inputCount, kTileSize); }
// The table has a key and a value for each head, each with its transpose.
constexpr int countTableTiles(int rowTileCount, int headCount) { return 4 * rowTileCount * headCount; }

// The workspace has one record of transposed tiles for each tile of tokens. Each weight has an operand that
// is as wide as a token, and another that may be wider; these are their indices in a record.
struct RecordLayout {
  constexpr explicit RecordLayout(const TokenLayer& layer)
      : headCount(layer.output.getColumnTileCount()),
        attended(3 * headCount),
        dHidden(attended + headCount),
        hidden(dHidden + layer.expand.getColumnTileCount()),
        normalisedInput(hidden + layer.expand.getColumnTileCount()),
        dMiddle(normalisedInput + headCount),
        normalisedMiddle(dMiddle + headCount),
        dResult(normalisedMiddle + headCount),
        size(dResult + headCount) {}

  int headCount;
  int dQueryKeyValue = 0;
  int attended;
  int dHidden;
  int hidden;
  int normalisedInput;
  int dMiddle;
  int normalisedMiddle;
  int dResult;
  int size;
};

template <class Tile, int kHeads>
struct TokenRows {
  Tile tiles[kHeads];
};

template <class Tile, int kHeads>
__device__ TokenRows<Tile, kHeads> roundRows(const TokenRows<FloatTile, kHeads>& rows) {
  TokenRows<Tile, kHeads> rounded;
#pragma unroll
  for (int k = 0; k < kHeads; ++k) rounded.tiles[k] = roundTile<Tile>(rows.tiles[k]);
  return rounded;
}

// Rows divided by their root mean square.
template <class Tile, int kHeads>
struct NormalisedRows {
  using FloatRows = TokenRows<FloatTile, kHeads>;

  __device__ explicit NormalisedRows(const FloatRows& x) {
#pragma unroll
    for (const FloatTile& tile : x.tiles) addRowDots(scales, tile, tile);
    sumRows(scales);
#pragma unroll
    for (float& scale : scales) scale = rsqrtf(scale / (kHeads * kTileSize) + kNormEpsilon);
#pragma unroll
    for (int k = 0; k < kHeads; ++k)
      rows.tiles[k] = roundTile<Tile>(makeTile([&](int i) { return x.tiles[k].pairs[i] * scales[i % 2]; }));
  }

  // Adds the gradient of x to `sum`, given that of `rows`.
  __device__ void addGradient(FloatRows& sum, const FloatRows& dRows) const {
    float dots[2] = {};
#pragma unroll
    for (int k = 0; k < kHeads; ++k) addRowDots(dots, rows.tiles[k], dRows.tiles[k]);
    sumRows(dots);
#pragma unroll
    for (int k = 0; k < kHeads; ++k) {
      sum.tiles[k] = makeTile([&](int i) {
        const float2 radial = widenPair(rows.tiles[k].pairs[i]) * (dots[i % 2] / (kHeads * kTileSize));
        return sum.tiles[k].pairs[i] + (dRows.tiles[k].pairs[i] - radial) * scales[i % 2];
      });
    }
  }

  TokenRows<Tile, kHeads> rows;
  float scales[2] = {};
};

// A weight matrix W, or its transpose if kIsTransposed.
template <class Tile, int kHeads, bool kIsTransposed = false>
class Weight {
 public:
  __device__ explicit Weight(const TiledMatrices& tiled) : view_(tiled, 0) {}

  // Returns tile `column` of `rows` × W.
  __device__ FloatTile project(const TokenRows<Tile, kHeads>& rows, int column) const {
    FloatTile sum{};
#pragma unroll
    for (int k = 0; k < kHeads; ++k) addProduct(sum, rows.tiles[k], loadOperand(k, column));
    return sum;
  }
  // Adds `tile` × W's row of tiles `row` to `sum`.
  __device__ void accumulate(TokenRows<FloatTile, kHeads>& sum, const Tile& tile, int row) const {
#pragma unroll
    for (int k = 0; k < kHeads; ++k) addProduct(sum.tiles[k], tile, loadOperand(row, k));
  }

 private:
  __device__ Tile loadOperand(int row, int column) const {
    return kIsTransposed ? view_.getTile(column, row) : view_.getTransposedTile(row, column);
  }

  TileView<Tile> view_;
};

// One warp's tokens, and the operations that both passes apply to them.
template <class Tile, int kHeads>
class TokenWarp {
 public:
  using FloatRows = TokenRows<FloatTile, kHeads>;
  static constexpr int kWidth = kHeads * kTileSize;

  __device__ explicit TokenWarp(const TokenLayer& layer)
      : layer_(layer),
        table_{layer.output.operands, 1, layer.tokenCounts[blockIdx.x], 2 * kWidth, getSharedMemory()} {}

  __device__ int getTokenCount() const { return table_.rowCount; }
  // The keys and values, in shared memory.
  __device__ const TiledMatrices& getTable() const { return table_; }

  // `array` has `rowCount` rows for each state. Rows from `validCount` on are read as 0.
  __device__ static FloatRows load(const float* array, int rowCount, int validCount) {
    FloatRows rows;
#pragma unroll
    for (int k = 0; k < kHeads; ++k) {
      rows.tiles[k] = makeTile([&](int i) {
        return getToken(i) < validCount ? loadPair(array + getIndex(rowCount, k, i)) : float2{};
      });
    }
    return rows;
  }
  __device__ static void store(float* array, int rowCount, const FloatRows& rows) {
#pragma unroll
    for (int k = 0; k < kHeads; ++k) {
#pragma unroll
      for (int i = 0; i < kPairCount; ++i) {
        if (getToken(i) < rowCount) storePair(array + getIndex(rowCount, k, i), rows.tiles[k].pairs[i]);
      }
    }
  }

  // All warps call it, and it ends in a barrier.
  __device__ void fillTable(const TokenRows<Tile, kHeads>& normalised) const {
    const Weight<Tile, kHeads> weight(layer_.queryKeyValue);
    const TileView<Tile> table(table_, 0);
#pragma unroll 2
    for (int column = 0; column < 2 * kHeads; ++column) {
      const Tile tile = roundTile<Tile>(weight.project(normalised, kHeads + column));
      table.getTile(getWarpInBlock(), column) = tile;
      table.getTransposedTile(getWarpInBlock(), column) = transposeTile(tile);
    }
    __syncthreads();
  }

  __device__ FloatTile computeQueries(const TokenRows<Tile, kHeads>& normalised, int head) const {
    return Weight<Tile, kHeads>(layer_.queryKeyValue).project(normalised, head);
  }
  __device__ void maskPadding(FloatTile& logits, int keyTile) const {
    const unsigned mask = makeFullMask(getTokenCount(), keyTile);
    maskLogits(logits, mask, mask);
  }
  __device__ HeadOutput<1> attend(const TokenRows<Tile, kHeads>& normalised, int head) const {
    const FloatTile queries[] = {computeQueries(normalised, head)};
    return attendOneHead<Tile>(queries, table_, 0, head,
                               [&](FloatTile& logits, int keyTile) { maskPadding(logits, keyTile); });
  }

  // Returns one tile of relu(`normalised` × expand).
  __device__ FloatTile computeHidden(const TokenRows<Tile, kHeads>& normalised, int column) const {
    const FloatTile sum = Weight<Tile, kHeads>(layer_.expand).project(normalised, column);
    return makeTile([&](int i) { return float2{fmaxf(sum.pairs[i].x, 0), fmaxf(sum.pairs[i].y, 0)}; });
  }
  __device__ static Tile square(const FloatTile& tile) {
    return roundTile<Tile>(makeTile([&](int i) { return tile.pairs[i] * tile.pairs[i]; }));
  }

 private:
  __device__ static int getToken(int pair) { return getWarpInBlock() * kTileSize + getTileRow(pair); }
  __device__ static int64_t getIndex(int rowCount, int k, int pair) {
    return (int64_t{blockIdx.x} * rowCount + getToken(pair)) * kWidth + k * kTileSize + getTileColumn(pair);
  }

  const TokenLayer& layer_;
  TiledMatrices table_;
};

template <class Tile, int kHeads>
__global__ void __launch_bounds__(kMaxThreadCount) tokenLayerKernel(TokenLayer layer, float* out) {
  const TokenWarp<Tile, kHeads> warp(layer);
  auto x = warp.load(layer.input, layer.inputCount, warp.getTokenCount());
  const NormalisedRows<Tile, kHeads> input(x);
  warp.fillTable(input.rows);
  if (getWarpInBlock() * kTileSize < min(layer.outputCount, warp.getTokenCount())) {
#pragma unroll 1
    for (int head = 0; head < kHeads; ++head)
      Weight<Tile, kHeads>(layer.output)
          .accumulate(x, roundTile<Tile>(warp.attend(input.rows, head).tiles[0]), head);
    const NormalisedRows<Tile, kHeads> middle(x);
#pragma unroll 2
    for (int f = 0; f < layer.expand.getColumnTileCount(); ++f)
      Weight<Tile, kHeads>(layer.reduce).accumulate(x, warp.square(warp.computeHidden(middle.rows, f)), f);
  }
  warp.store(out, layer.outputCount, x);
}

// The tiles that the owner of some queries passes to the owners of the keys, for one head. They follow the
// table in shared memory, and are all transposed.
template <class Tile>
class TileExchange {
 public:
  static constexpr int countTiles(int rowTileCount) { return 2 * rowTileCount * (rowTileCount + 1); }

  __device__ TileExchange(int rowTileCount, int headCount)
      : rowTileCount_(rowTileCount),
        tiles_(reinterpret_cast<Tile*>(getSharedMemory()) +
               countTableTiles(rowTileCount, headCount) * kWarpSize + getLane()) {}

  __device__ Tile& getDLogits(int queryTile, int keyTile) const { return getTile(queryTile, keyTile, 0); }
  __device__ Tile& getWeights(int queryTile, int keyTile) const { return getTile(queryTile, keyTile, 1); }
  __device__ Tile& getQueries(int queryTile) const { return getTile(queryTile, rowTileCount_, 0); }
  __device__ Tile& getDAttended(int queryTile) const { return getTile(queryTile, rowTileCount_, 1); }

 private:
  __device__ Tile& getTile(int row, int column, int kind) const {
    return tiles_[((row * (rowTileCount_ + 1) + column) * 2 + kind) * kWarpSize];
  }

  int rowTileCount_;
  Tile* tiles_;
};

template <class Tile, int kHeads>
__global__ void __launch_bounds__(kMaxThreadCount, sizeof(Tile) == sizeof(Bfloat16Tile) ? 3 : 1)
    tokenLayerBackwardKernel(TokenLayer layer, RecordLayout layout, const float* upstream, Tile* records,
                             float* dInput) {
  using FloatRows = TokenRows<FloatTile, kHeads>;
  using Transposed = Weight<Tile, kHeads, true>;
  const TokenWarp<Tile, kHeads> warp(layer);
  const int ownTile = getWarpInBlock();
  const int rowTileCount = countRowTiles(layer);
  Tile* record = records + int64_t{getWarpInGrid()} * layout.size * kWarpSize + getLane();
  const auto recordTile = [&](int index, const Tile& tile) {
    record[index * kWarpSize] = transposeTile(tile);
  };
  const auto recordRows = [&](int first, const TokenRows<Tile, kHeads>& rows) {
#pragma unroll
    for (int k = 0; k < kHeads; ++k) recordTile(first + k, rows.tiles[k]);
  };

  // The forward pass, up to the input of the feed-forward layer.
  FloatRows x = warp.load(layer.input, layer.inputCount, warp.getTokenCount());
  const NormalisedRows<Tile, kHeads> input(x);
  recordRows(layout.normalisedInput, input.rows);
  warp.fillTable(input.rows);
  TokenRows<Tile, kHeads> attended;
  float logSums[kHeads][2];
#pragma unroll
  for (int head = 0; head < kHeads; ++head) {
    const HeadOutput<1> output = warp.attend(input.rows, head);
    attended.tiles[head] = roundTile<Tile>(output.tiles[0]);
    logSums[head][0] = output.logSums[0];
    logSums[head][1] = output.logSums[1];
    Weight<Tile, kHeads>(layer.output).accumulate(x, attended.tiles[head], head);
  }
  recordRows(layout.attended, attended);
  const NormalisedRows<Tile, kHeads> middle(x);
  recordRows(layout.normalisedMiddle, middle.rows);

  // The feed-forward layer's backward pass. The residual's gradient is loaded again to save registers.
  const int gradientCount = min(layer.outputCount, warp.getTokenCount());
  const auto dResult = roundRows<Tile>(warp.load(upstream, layer.outputCount, gradientCount));
  recordRows(layout.dResult, dResult);
  FloatRows dNormalised{};
#pragma unroll 1
  for (int f = 0; f < layer.expand.getColumnTileCount(); ++f) {
    const FloatTile hidden = warp.computeHidden(middle.rows, f);
    const FloatTile dSquare = Transposed(layer.reduce).project(dResult, f);
    const Tile dHidden =
        roundTile<Tile>(makeTile([&](int i) { return hidden.pairs[i] * dSquare.pairs[i] * 2; }));
    Transposed(layer.expand).accumulate(dNormalised, dHidden, f);
    recordTile(layout.hidden + f, warp.square(hidden));
    recordTile(layout.dHidden + f, dHidden);
  }
  FloatRows gradient = warp.load(upstream, layer.outputCount, gradientCount);
  middle.addGradient(gradient, dNormalised);
  warp.store(dInput, layer.inputCount, gradient);
  const auto dMiddle = roundRows<Tile>(gradient);
  recordRows(layout.dMiddle, dMiddle);

  // The attention's backward pass.
  const TileView<Tile> table(warp.getTable(), 0);
  const TileExchange<Tile> exchange(rowTileCount, kHeads);
  const int keyTileCount = warp.getTable().getRowTileCount();
  dNormalised = {};
  const auto propagate = [&](const FloatTile& dProjection, int column) {
    const Tile rounded = roundTile<Tile>(dProjection);
    Transposed(layer.queryKeyValue).accumulate(dNormalised, rounded, column);
    recordTile(layout.dQueryKeyValue + column, rounded);
  };
#pragma unroll
  for (int head = 0; head < kHeads; ++head) {
    const Tile queries =
        roundTile<Tile>(scaleTile(warp.computeQueries(input.rows, head), kQueryScale * kLog2E));
    const Tile dAttended = roundTile<Tile>(Transposed(layer.output).project(dMiddle, head));
    float means[2] = {};
    addRowDots(means, dAttended, makeTile([&](int i) { return widenPair(attended.tiles[head].pairs[i]); }));
    sumRows(means);
    exchange.getQueries(ownTile) = transposeTile(queries);
    exchange.getDAttended(ownTile) = transposeTile(dAttended);
    FloatTile dQueries{};
#pragma unroll 1
    for (int keyTile = 0; keyTile < keyTileCount; ++keyTile) {
      FloatTile logits = broadcastNegated(logSums[head]);
      FloatTile dWeights = broadcastNegated(means);
      addProduct(logits, queries, Tile(table.getTile(keyTile, head)));
      addProduct(dWeights, dAttended, Tile(table.getTile(keyTile, kHeads + head)));
      warp.maskPadding(logits, keyTile);
      const WeightGradients softmax(logits, dWeights);
      const Tile dLogits = roundTile<Tile>(softmax.dLogits);
      addProduct(dQueries, dLogits, Tile(table.getTransposedTile(keyTile, head)));
      exchange.getDLogits(ownTile, keyTile) = transposeTile(dLogits);
      exchange.getWeights(ownTile, keyTile) = transposeTile(roundTile<Tile>(softmax.weights));
    }
    __syncthreads();
    FloatTile dKeys{};
    FloatTile dValues{};
#pragma unroll 1
    for (int queryTile = 0; queryTile < rowTileCount && ownTile < keyTileCount; ++queryTile) {
      addProduct(dKeys, Tile(exchange.getDLogits(queryTile, ownTile)), Tile(exchange.getQueries(queryTile)));
      addProduct(dValues, Tile(exchange.getWeights(queryTile, ownTile)),
                 Tile(exchange.getDAttended(queryTile)));
    }
    __syncthreads();
    propagate(scaleTile(dQueries, kQueryScale), head);
    propagate(scaleTile(dKeys, 1 / kLog2E), kHeads + head);
    propagate(dValues, 2 * kHeads + head);
  }
  gradient = warp.load(dInput, layer.inputCount, layer.inputCount);
  input.addGradient(gradient, dNormalised);
  warp.store(dInput, layer.inputCount, gradient);
}

// A warp multiplies one tile of a wide operand by its token-wide partner, in every (gridDim.y)th record.
template <class Tile, int kHeads>
__global__ void weightGradientKernel(RecordLayout layout, const Tile* __restrict__ records, int recordCount,
                                     TokenLayerGradients gradients) {
  constexpr int kWidth = kHeads * kTileSize;
  const int wide = getWarpInGrid();
  if (wide >= layout.normalisedInput) return;
  struct Target {
    int firstWide;
    int partner;
    float* gradient;
    int wideStride;
    int partnerStride;
  };
  const int hiddenWidth = (layout.hidden - layout.dHidden) * kTileSize;
  const Target target =
      wide < layout.attended  ? Target{0, layout.normalisedInput, gradients.queryKeyValue, 1, 3 * kWidth}
      : wide < layout.dHidden ? Target{layout.attended, layout.dMiddle, gradients.output, kWidth, 1}
      : wide < layout.hidden
          ? Target{layout.dHidden, layout.normalisedMiddle, gradients.expand, 1, hiddenWidth}
          : Target{layout.hidden, layout.dResult, gradients.reduce, kWidth, 1};
  FloatTile sums[kHeads] = {};
#pragma unroll 4
  for (int index = blockIdx.y; index < recordCount; index += gridDim.y) {
    const Tile* record = records + int64_t{index} * layout.size * kWarpSize + getLane();
    const Tile wideTile = record[wide * kWarpSize];
#pragma unroll
    for (int k = 0; k < kHeads; ++k)
      addProduct(sums[k], wideTile, Tile(record[(target.partner + k) * kWarpSize]));
  }
#pragma unroll
  for (int k = 0; k < kHeads; ++k) {
#pragma unroll
    for (int i = 0; i < kPairCount; ++i) {
      float* element = target.gradient +
                       ((wide - target.firstWide) * kTileSize + getTileRow(i)) * target.wideStride +
                       (k * kTileSize + getTileColumn(i)) * target.partnerStride;
      atomicAdd(element, sums[k].pairs[i].x);
      atomicAdd(element + target.partnerStride, sums[k].pairs[i].y);
    }
  }
}

// Calls `function` with a value of the tile type, and with kHeads as a std::integral_constant.
template <class Function>
void dispatchLayerType(const TokenLayer& layer, Function function) {
  dispatchTileType(layer.output.operands, [&](auto tile) {
    const int headCount = layer.output.getColumnTileCount();
    if (headCount == 2) function(tile, std::integral_constant<int, 2>());
    if (headCount == 3) function(tile, std::integral_constant<int, 3>());
    if (headCount == 4) function(tile, std::integral_constant<int, 4>());
  });
}

template <class Tile>
LaunchShape makeStateLaunch(const TokenLayer& layer, int extraTileCount) {
  const int tableTileCount = countTableTiles(countRowTiles(layer), layer.output.getColumnTileCount());
  return {dim3(layer.stateCount), countRowTiles(layer) * kWarpSize,
          (tableTileCount + extraTileCount) * kWarpSize * sizeof(Tile)};
}

}  // namespace

bool supportsTokenLayer(Operands operands, int tokenCount, int width, int hiddenWidth, int headCount) {
  if (tokenCount > TokenLayer::kMaxTokenCount || headCount < 2 || headCount > 4 ||
      width != headCount * kTileSize || hiddenWidth % kTileSize != 0)
    return false;
  // The backward pass needs up to 104 KiB, and compute capabilities 8.6 and 8.9 allow 99 KiB.
  const int rowTileCount = divideUp(tokenCount, kTileSize);
  const int tileCount =
      countTableTiles(rowTileCount, headCount) + TileExchange<FloatTile>::countTiles(rowTileCount);
  const std::size_t laneBytes = operands == Operands::Float32 ? sizeof(FloatTile) : sizeof(Bfloat16Tile);
  return laneBytes * kWarpSize * tileCount <= getMaxSharedBytes();
}

void applyTokenLayer(Stream stream, const TokenLayer& layer, float* out) {
  dispatchLayerType(layer, [&](auto tile, auto heads) {
    using Tile = decltype(tile);
    launch(stream, tokenLayerKernel<Tile, decltype(heads)::value>, makeStateLaunch<Tile>(layer, 0), layer,
           out);
  });
}

int64_t countWorkspaceFloats(const TokenLayer& layer) {
  const int floatsPerTile = kTileSize * kTileSize / (layer.output.operands == Operands::Float32 ? 1 : 2);
  return int64_t{layer.stateCount} * countRowTiles(layer) * RecordLayout(layer).size * floatsPerTile;
}

void applyTokenLayerBackward(Stream stream, const TokenLayer& layer, const float* upstream, float* workspace,
                             const TokenLayerGradients& gradients) {
  dispatchLayerType(layer, [&](auto tile, auto heads) {
    using Tile = decltype(tile);
    constexpr int kHeads = decltype(heads)::value;
    constexpr int kMaxSplitCount = 128;
    const RecordLayout layout(layer);
    auto* records = reinterpret_cast<Tile*>(workspace);
    launch(stream, tokenLayerBackwardKernel<Tile, kHeads>,
           makeStateLaunch<Tile>(layer, TileExchange<Tile>::countTiles(countRowTiles(layer))), layer, layout,
           upstream, records, gradients.input);
    const int recordCount = layer.stateCount * countRowTiles(layer);
    LaunchShape shape = makeWarpLaunch(layout.normalisedInput, 4);
    shape.blocks.y = std::min(recordCount, kMaxSplitCount);
    launch(stream, weightGradientKernel<Tile, kHeads>, shape, layout, records, recordCount, gradients);
  });
}

}  // namespace tourlab::kernels::cuda
