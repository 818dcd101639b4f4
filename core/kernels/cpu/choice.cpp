#include "core/kernels/cpu/choice.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/choice.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// Computes logits and probabilities one block at a time.
class BlockSoftmax {
 public:
  explicit BlockSoftmax(const Distribution& distribution)
      : distribution_(distribution),
        logits_(kMaxBlockSteps, distribution.unvisited.unvisitedCount),
        weights_(kMaxBlockSteps, distribution.unvisited.unvisitedCount) {}

  // Calls `visit(row, unvisitedCount, logits, computeProbabilities)` for every query.
  template <class Visit>
  HWY_INLINE void forEachQuery(const Visit& visit) const {
    const auto visitBlock = [&](const Block& block) {
      computeBlock(block);
      for (size_t step = 0; step < block.steps; ++step) {
        visit(block.query + step, block.getUnvisitedCount(step), logits_[step], weights_[step]);
      }
    };
    const UnvisitedSet& unvisited = distribution_.unvisited;
    if (unvisited.steps == 1) {
      for (size_t row = 0; row < unvisited.getQueryCount(); row += kMaxBlockSteps) {
        visitBlock({row, std::min(kMaxBlockSteps, unvisited.getQueryCount() - row), unvisited.unvisitedCount,
                    false});
      }
    } else {
      for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout)
        forEachBlock(unvisited, rollout, visitBlock);
    }
  }

 private:
  void computeBlock(const Block& block) const {
    Clipping(distribution_.clip, distribution_.temperature)
        .apply(distribution_.scores.getSubview(block.query), block, logits_.getRows());
    softmax(logits_.getRows(), 1, block, weights_.getRows());
  }

  const Distribution& distribution_;
  Scratch logits_;
  Scratch weights_;
};

// Returns the log of the softmax's denominator. It uses the largest logit, whose probability cannot
// underflow.
HWY_INLINE float computeLogPartition(const float* logits, const float* weights, size_t unvisitedCount) {
  V maxLogit = splat(std::numeric_limits<float>::lowest());
  V maxWeight = zero();
  for (size_t j = 0; j < unvisitedCount; j += kLanes) {
    maxLogit = hn::MaskedMaxOr(maxLogit, maskUnvisitedLanes(j, unvisitedCount), maxLogit, load(logits + j));
    maxWeight = hn::Max(maxWeight, load(weights + j));
  }
  return hn::ReduceMax(kFloats, maxLogit) - std::log(hn::ReduceMax(kFloats, maxWeight));
}

HWY_INLINE float computeMixedProbability(float probability, float epsilon, size_t unvisitedCount) {
  return (1 - epsilon) * probability + epsilon / static_cast<float>(unvisitedCount);
}

void normalise(const Distribution& distribution, OutputRows out) {
  BlockSoftmax(distribution)
      .forEachQuery([&](size_t row, size_t unvisitedCount, const float*, const float* weights) {
        for (size_t j = 0; j < distribution.unvisited.getSlotCount(); j += kLanes) {
          store(j < unvisitedCount ? load(weights + j) : zero(), out[row] + j);
        }
      });
}

void forward(const Distribution& distribution, float epsilon, float* logProbabilities, float* entropies) {
  BlockSoftmax(distribution)
      .forEachQuery([&](size_t row, size_t unvisitedCount, const float* logits, const float* weights) {
        const float partition = computeLogPartition(logits, weights, unvisitedCount);
        logProbabilities[row] =
            epsilon > 0
                ? std::log(computeMixedProbability(weights[unvisitedCount - 1], epsilon, unvisitedCount))
                : logits[unvisitedCount - 1] - partition;
        entropies[row] = partition - dot(logits, weights, roundUp(unvisitedCount, kLanes));
      });
}

void backward(const Distribution& distribution, float epsilon, const float* logProbabilityGradient,
              const float* entropyGradient, OutputRows scoreGradient) {
  const Clipping clipping(distribution.clip, distribution.temperature);
  BlockSoftmax(distribution)
      .forEachQuery([&](size_t row, size_t unvisitedCount, const float* logits, const float* weights) {
        const size_t selectedIndex = unvisitedCount - 1;
        const float policyFraction =
            epsilon > 0 ? (1 - epsilon) * weights[selectedIndex] /
                              computeMixedProbability(weights[selectedIndex], epsilon, unvisitedCount)
                        : 1;
        const float selectedGradient = logProbabilityGradient[row] * policyFraction;
        const V meanLogit = splat(dot(logits, weights, roundUp(unvisitedCount, kLanes)));
        float* out = scoreGradient[row];
        size_t j = 0;
        for (; j < unvisitedCount; j += kLanes) {
          const V logit = load(logits + j);
          const V normaliserGradient =
              load(weights + j) *
              hn::MulAdd(splat(entropyGradient[row]), logit - meanLogit, splat(selectedGradient));
          store(hn::Neg(normaliserGradient) * clipping.computeDerivative(logit), out + j);
        }
        for (; j < distribution.unvisited.getSlotCount(); j += kLanes) store(zero(), out + j);
        out[selectedIndex] +=
            selectedGradient * hn::GetLane(clipping.computeDerivative(splat(logits[selectedIndex])));
      });
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void computeProbabilities(const Distribution& distribution, OutputRows out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(normalise)(distribution, out);
}

void evaluateActions(const Distribution& distribution, float epsilon, float* logProbabilities,
                     float* entropies) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(distribution, epsilon, logProbabilities, entropies);
}

void evaluateActionsBackward(const Distribution& distribution, float epsilon,
                             const float* logProbabilityGradient, const float* entropyGradient,
                             OutputRows scoreGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(distribution, epsilon, logProbabilityGradient, entropyGradient,
                                              scoreGradient);
}

}  // namespace tourlab::kernels
#endif
