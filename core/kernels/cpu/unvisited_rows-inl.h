// Products between queries and a table's rows for unvisited cities. Attention, scores, glimpses and their
// gradients are all built from three: computeDotProducts, computeWeightedSums and accumulateOuterProducts.
// Highway includes this once for each target.

#if defined(TOURLAB_UNVISITED_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOURLAB_UNVISITED_ROWS_INL_H
#undef TOURLAB_UNVISITED_ROWS_INL_H
#else
#define TOURLAB_UNVISITED_ROWS_INL_H
#endif

#include <numeric>
#include <vector>

#include "core/kernels/cpu/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {

inline constexpr size_t kMaxBlockSteps = 32;

/// Consecutive steps of one rollout that are processed together.
struct Block {
  size_t query;  ///< the first step's row in a query array
  size_t steps;
  size_t unvisitedCount;  ///< at the first step
  bool shrinks;

  size_t getUnvisitedCount(size_t step) const { return shrinks ? unvisitedCount - step : unvisitedCount; }
  size_t getColumnCount() const { return roundUp(unvisitedCount, kLanes); }
};

/// A shrinking set is split where its count crosses a multiple of 16, so that the products cover little more
/// than the triangle of unvisited cities.
template <class Visit>
HWY_INLINE void forEachBlock(const UnvisitedSet& unvisited, size_t rollout, const Visit& visit) {
  for (size_t step = 0; step < unvisited.steps;) {
    const size_t unvisitedCount = unvisited.getUnvisitedCount(step);
    const size_t steps =
        std::min(unvisited.steps - step,
                 unvisited.shrinks ? (unvisitedCount - 1) % kSlotMultiple + 1 : kMaxBlockSteps);
    visit(Block{unvisited.getFirstQueryRow(rollout) + step, steps, unvisitedCount, unvisited.shrinks});
    step += steps;
  }
}

/// Presents one instance as a single rollout whose steps all attend to every city, in index order. Queries
/// with different unvisited sets can then share dense products.
class AllCities {
 public:
  explicit AllCities(size_t cityCount) : order_(cityCount) { std::iota(order_.begin(), order_.end(), 0); }
  UnvisitedSet getUnvisitedSet() const {
    return {order_.data(), 1, 1, order_.size(), kMaxBlockSteps, order_.size(), false};
  }

 private:
  std::vector<std::int32_t> order_;
};

/// One rollout's view of `width` columns of a table. With several steps it packs the unvisited rows, so
/// that the steps share dense products; a single step reads the table in place.
class UnvisitedRows {
 public:
  UnvisitedRows(const UnvisitedSet& unvisited, size_t width)
      : unvisited_(unvisited),
        width_(width),
        packed_(unvisited.steps > 1 ? unvisited.unvisitedCount : 0, width),
        transposed_(unvisited.steps > 1 ? width : 0, unvisited.unvisitedCount) {}

  void bind(InputRows table, size_t rollout, size_t firstColumn = 0) {
    table_ = table.getSubview(unvisited_.getFirstCityRow(rollout), firstColumn);
    order_ = unvisited_.getOrder(rollout);
    isPacked_ = isTransposed_ = false;
  }

  /// out[step][j] = queries[step] · row j, for j below `block.getColumnCount()`; not 0 where j is visited.
  void computeDotProducts(InputRows queries, const Block& block, OutputRows out) {
    if (unvisited_.steps == 1) {
      computeDotProductsInPlace(queries.data, block.unvisitedCount, out.data);
      return;
    }
    if (!isTransposed_)
      transpose([&](size_t j) { return getRow(j); }, unvisited_.unvisitedCount, width_,
                transposed_.getRows());
    isTransposed_ = true;
    multiplyMatrices(queries, transposed_.getRows(), out, {block.steps, block.getColumnCount(), width_});
  }

  /// out[step] = the sum over j of weights[step][j] × row j. Visited cities must have weight 0.
  void computeWeightedSums(InputRows weights, const Block& block, OutputRows out) {
    if (unvisited_.steps == 1) {
      computeWeightedSumInPlace(weights.data, block.unvisitedCount, out.data);
      return;
    }
    if (!isPacked_) {
      const OutputRows packed = packed_.getRows();
      forEachSpan<4>(width_, [&](auto span) {
        for (size_t j = 0; j < unvisited_.unvisitedCount; ++j) {
          for (size_t v = 0; v < span.kVectors; ++v) span.store(span.load(getRow(j), v), packed[j], v);
        }
      });
    }
    isPacked_ = true;
    multiplyMatrices(weights, packed_.getRows(), out, {block.steps, width_, block.unvisitedCount});
  }

 private:
  HWY_INLINE const float* getRow(size_t j) const { return table_[static_cast<size_t>(order_[j])]; }

  void computeDotProductsInPlace(const float* query, size_t unvisitedCount, float* out) const {
    const InputRows table = table_;
    const std::int32_t* order = order_;
    forEachSpan<kHas32Registers ? 8 : 4>(width_, [&](auto span) {
      std::array<V, span.kVectors> factor;
      for (size_t v = 0; v < span.kVectors; ++v) factor[v] = span.load(query, v);
      for (size_t first = 0; first < unvisitedCount; first += kLanes) {
        const V sums = reduceEachVector(first, unvisitedCount, [&](size_t j) {
          const float* other = table[static_cast<size_t>(order[j])];
          V total = factor[0] * span.load(other);
          for (size_t v = 1; v < span.kVectors; ++v)
            total = hn::MulAdd(factor[v], span.load(other, v), total);
          return total;
        });
        store(span.first == 0 ? sums : sums + load(out + first), out + first);
      }
    });
  }

  void computeWeightedSumInPlace(const float* weights, size_t unvisitedCount, float* out) const {
    forEachSpan<8>(width_, [&](auto span) {
      // Narrow rows are processed several cities at a time, to hide the latency of the multiply-add.
      constexpr size_t kCities = std::max<size_t>(1, 4 / span.kVectors);
      auto total = zeros<kCities * span.kVectors>();
      const auto add = [&](size_t j, size_t chain) {
        for (size_t v = 0; v < span.kVectors; ++v) {
          V& into = total[chain * span.kVectors + v];
          into = hn::MulAdd(splat(weights[j]), span.load(getRow(j), v), into);
        }
      };
      size_t j = 0;
      for (; j + kCities <= unvisitedCount; j += kCities) {
        for (size_t chain = 0; chain < kCities; ++chain) add(j + chain, chain);
      }
      for (; j < unvisitedCount; ++j) add(j, 0);
      for (size_t i = span.kVectors; i < total.size(); ++i) total[i % span.kVectors] += total[i];
      for (size_t v = 0; v < span.kVectors; ++v) span.store(total[v], out, v);
    });
  }

  UnvisitedSet unvisited_;
  size_t width_;
  Scratch packed_;
  Scratch transposed_;
  InputRows table_;
  const std::int32_t* order_ = nullptr;
  bool isPacked_ = false;
  bool isTransposed_ = false;
};

/// Accumulates the gradient of one rollout's unvisited rows, packed.
class UnvisitedRowsGradient {
 public:
  UnvisitedRowsGradient(const UnvisitedSet& unvisited, size_t width)
      : unvisited_(unvisited), width_(width), packed_(unvisited.unvisitedCount, width) {
    std::fill(packed_[0], packed_[unvisited.unvisitedCount], 0.0F);
  }

  /// Adds the sum over steps of weights[step][j] × queries[step] to row j.
  void accumulateOuterProducts(InputRows weights, InputRows queries, const Block& block) {
    multiplyMatrices<Product::AddTransposed>(weights, queries, packed_.getRows(),
                                             {block.unvisitedCount, width_, block.steps});
  }

  /// Adds the accumulated gradient to the rollout's rows of `table`, and resets it to 0.
  void flush(OutputRows table, size_t rollout, size_t firstColumn = 0) {
    const OutputRows rows = table.getSubview(unvisited_.getFirstCityRow(rollout), firstColumn);
    const OutputRows packed = packed_.getRows();
    const std::int32_t* order = unvisited_.getOrder(rollout);
    const size_t unvisitedCount = unvisited_.unvisitedCount;
    forEachSpan<4>(width_, [&](auto span) {
      for (size_t j = 0; j < unvisitedCount; ++j) {
        for (size_t v = 0; v < span.kVectors; ++v) {
          span.add(span.load(packed[j], v), rows[static_cast<size_t>(order[j])], v);
          span.store(zero(), packed[j], v);
        }
      }
    });
  }

 private:
  UnvisitedSet unvisited_;
  size_t width_;
  Scratch packed_;
};

}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
