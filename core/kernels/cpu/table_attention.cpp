#include "core/kernels/cpu/table_attention.h"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/table_attention.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// Processes an instance's queries in blocks, across rollouts and steps. Their unvisited sets differ, so they
// share dense products by attending to every city, with weight 0 for the visited ones.
class BlockProcessor {
 public:
  explicit BlockProcessor(const TableAttention& attention)
      : attention_(attention),
        queries_(attention.unvisited),
        headWidth_(attention.width / attention.heads),
        allCities_(queries_.cityCount),
        unvisitedMasks_(kMaxBlockSteps, queries_.cityCount),
        weights_(kMaxBlockSteps, queries_.cityCount) {
    for (size_t head = 0; head < attention.heads; ++head) values_.emplace_back(getDenseSet(), headWidth_);
  }

  UnvisitedSet getDenseSet() const { return allCities_.getUnvisitedSet(); }
  size_t getHeadWidth() const { return headWidth_; }
  // The weights are not normalised, since it is cheaper to scale the narrower rows that they multiply.
  InputRows getWeights() const { return weights_.getRows(); }
  V getInverseTotal(size_t i) const { return splat(inverseTotals_[i]); }

  void normalise(InputRows rows, const Block& block, OutputRows out) const {
    for (size_t i = 0; i < block.steps; ++i) {
      forEachSpan(headWidth_,
                  [&](auto span) { span.store(span.load(rows[i]) * getInverseTotal(i), out[i]); });
    }
  }

  // The rows of the two logit tables for the block's `i`th query.
  size_t getRolloutRow(size_t head, size_t i) const {
    return (instance_ * attention_.heads + head) * queries_.rolloutCount + rollouts_[i];
  }
  size_t getCityRow(size_t head, size_t i) const {
    return (instance_ * attention_.heads + head) * queries_.cityCount + currentCities_[i];
  }

  // Calls `visit(block, head, values)` with `getWeights()` filled in.
  template <class Visit>
  HWY_INLINE void forEachInstanceBlock(size_t instance, const Visit& visit) {
    instance_ = instance;
    for (size_t head = 0; head < attention_.heads; ++head) {
      values_[head].bind(attention_.values.getSubview(instance * queries_.cityCount), 0, head * headWidth_);
    }
    const size_t count = queries_.rolloutCount * queries_.steps;
    // A whole tour is processed two heads at a time, so that their tables and gradients stay in cache.
    const size_t group = queries_.steps > 1 ? 2 : attention_.heads;
    for (size_t firstHead = 0; firstHead < attention_.heads; firstHead += group) {
      for (size_t first = 0; first < count; first += kMaxBlockSteps) {
        const Block block{instance * count + first, std::min(kMaxBlockSteps, count - first),
                          queries_.cityCount, false};
        computeMasks(block);
        for (size_t head = firstHead; head < std::min(firstHead + group, attention_.heads); ++head) {
          computeWeights(block, head);
          visit(block, head, values_[head]);
        }
      }
    }
  }

 private:
  void computeMasks(const Block& block) {
    size_t rollout = block.query / queries_.steps;
    size_t step = block.query % queries_.steps;
    for (size_t i = 0; i < block.steps; ++i, ++step) {
      if (step == queries_.steps) {
        step = 0;
        ++rollout;
      }
      const size_t unvisitedCount = queries_.getUnvisitedCount(step);
      const std::int32_t* order = queries_.getOrder(rollout);
      const bool continues = i > 0 && step > 0;
      rollouts_[i] = rollout - instance_ * queries_.rolloutCount;
      currentCities_[i] = static_cast<size_t>(order[unvisitedCount]);
      float* unvisitedMask = unvisitedMasks_[i];
      for (size_t j = 0; j < block.getColumnCount(); j += kLanes)
        store(continues ? load(unvisitedMasks_[i - 1] + j) : zero(), unvisitedMask + j);
      unvisitedMask[currentCities_[i]] = 0;
      for (size_t j = 0; j < unvisitedCount && !continues; ++j) unvisitedMask[order[j]] = 1;
    }
  }

  void computeWeights(Block block, size_t head) {
    const size_t columns = block.getColumnCount();
    PerStep totals;
    for (size_t i = 0; i < block.steps; ++i) {
      const float* byRollout = attention_.rolloutExponentials[getRolloutRow(head, i)];
      const float* byCity = attention_.cityExponentials[getCityRow(head, i)];
      const float* unvisitedMask = unvisitedMasks_[i];
      float* weights = weights_[i];
      V total = zero();
      for (size_t j = 0; j < columns; j += kLanes) {
        const V weight = load(byRollout + j) * load(unvisitedMask + j) * load(byCity + j);
        store(weight, weights + j);
        total += weight;
      }
      totals.vectors[i] = total;
    }
    totals.reduce<Plus>(block.steps);
    for (size_t i = 0; i < block.steps; i += kLanes)
      store(splat(1) / load(&totals.scalars[i]), &inverseTotals_[i]);
  }

  const TableAttention& attention_;
  UnvisitedSet queries_;
  size_t headWidth_;
  AllCities allCities_;
  std::vector<UnvisitedRows> values_;
  Scratch unvisitedMasks_;
  Scratch weights_;
  std::array<float, kMaxBlockSteps> inverseTotals_{};
  size_t instance_ = 0;
  std::array<size_t, kMaxBlockSteps> rollouts_{};
  std::array<size_t, kMaxBlockSteps> currentCities_{};
};

void forward(const TableAttention& attention, OutputRows out) {
  BlockProcessor processor(attention);
  for (size_t instance = 0; instance < attention.unvisited.instanceCount; ++instance) {
    processor.forEachInstanceBlock(instance, [&](const Block& block, size_t head, UnvisitedRows& values) {
      const OutputRows rows = out.getSubview(block.query, head * processor.getHeadWidth());
      values.computeWeightedSums(processor.getWeights(), block, rows);
      processor.normalise(rows, block, rows);
    });
  }
}

void backward(const TableAttention& attention, InputRows outGradient,
              const TableAttentionGradients& gradients) {
  const UnvisitedSet& unvisited = attention.unvisited;
  BlockProcessor processor(attention);
  std::vector<UnvisitedRowsGradient> valueGradients;
  for (size_t head = 0; head < attention.heads; ++head)
    valueGradients.emplace_back(processor.getDenseSet(), processor.getHeadWidth());
  const Scratch scaled(kMaxBlockSteps, processor.getHeadWidth());
  const Scratch perWeight(kMaxBlockSteps, unvisited.cityCount);
  for (size_t instance = 0; instance < unvisited.instanceCount; ++instance) {
    processor.forEachInstanceBlock(instance, [&](const Block& block, size_t head, UnvisitedRows& values) {
      const InputRows upstream = outGradient.getSubview(block.query, head * processor.getHeadWidth());
      if (block.query + 2 * kMaxBlockSteps <= unvisited.getQueryCount())
        prefetch(upstream.getSubview(kMaxBlockSteps), kMaxBlockSteps, processor.getHeadWidth());
      processor.normalise(upstream, block, scaled.getRows());
      valueGradients[head].accumulateOuterProducts(processor.getWeights(), scaled.getRows(), block);
      values.computeDotProducts(scaled.getRows(), block, perWeight.getRows());
      PerStep expected;
      computeStepDots(processor.getWeights(), perWeight.getRows(), block, expected);
      const size_t columns = block.getColumnCount();
      for (size_t i = 0; i < block.steps; ++i) {
        const float* weights = processor.getWeights()[i];
        const float* gradient = perWeight[i];
        const V offset = splat(expected.scalars[i]) * processor.getInverseTotal(i);
        float* byRollout = gradients.rolloutLogits[processor.getRolloutRow(head, i)];
        float* byCity = gradients.cityLogits[processor.getCityRow(head, i)];
        for (size_t j = 0; j < columns; j += kLanes) {
          const V term = load(weights + j) * (load(gradient + j) - offset);
          store(load(byRollout + j) + term, byRollout + j);
          store(load(byCity + j) + term, byCity + j);
        }
      }
    });
    for (size_t head = 0; head < attention.heads; ++head) {
      valueGradients[head].flush(gradients.values.getSubview(instance * unvisited.cityCount), 0,
                                 head * processor.getHeadWidth());
    }
  }
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void computeTableAttention(const TableAttention& attention, OutputRows out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(attention, out);
}

void computeTableAttentionBackward(const TableAttention& attention, InputRows outGradient,
                                   const TableAttentionGradients& gradients) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(attention, outGradient, gradients);
}

}  // namespace tourlab::kernels
#endif
