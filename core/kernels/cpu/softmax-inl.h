// Softmax over the unvisited cities of a block of steps. Highway includes this once for each target.

#if defined(TOURLAB_SOFTMAX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOURLAB_SOFTMAX_INL_H
#undef TOURLAB_SOFTMAX_INL_H
#else
#define TOURLAB_SOFTMAX_INL_H
#endif

#include "core/kernels/cpu/unvisited_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {

/// Zeroes the columns of `row` from `unvisitedCount` to `end`, which is a multiple of kLanes.
HWY_INLINE void zeroVisitedColumns(float* row, size_t unvisitedCount, size_t end) {
  for (size_t first = unvisitedCount / kLanes * kLanes; first < end; first += kLanes) {
    store(hn::IfThenElseZero(maskUnvisitedLanes(first, unvisitedCount), load(row + first)), row + first);
  }
}

/// One vector for each step of a block. `reduce` combines each vector's lanes into a scalar.
struct PerStep {
  template <class Combine>
  HWY_INLINE void reduce(size_t steps) {
    for (size_t first = 0; first < steps; first += kLanes) {
      store(reduceEachVector<Combine>(first, steps, [&](size_t step) { return vectors[step]; }),
            &scalars[first]);
    }
  }

  std::array<V, kMaxBlockSteps> vectors;
  std::array<float, kMaxBlockSteps> scalars;
};

/// weights = softmax(scale × logits), with 0 for visited cities up to `block.getColumnCount()`. It may work
/// in place.
HWY_INLINE void softmax(InputRows logits, float scale, Block block, OutputRows weights) {
  const size_t columns = block.getColumnCount();
  const size_t unmaskedColumnCount = block.getUnvisitedCount(block.steps - 1) / kLanes * kLanes;
  PerStep perStep;
  for (size_t step = 0; step < block.steps; ++step) {
    const float* in = logits[step];
    V maxLogit = splat(std::numeric_limits<float>::lowest());
    for (size_t j = 0; j < unmaskedColumnCount; j += kLanes) maxLogit = hn::Max(maxLogit, load(in + j));
    for (size_t j = unmaskedColumnCount; j < columns; j += kLanes) {
      maxLogit = hn::MaskedMaxOr(maxLogit, maskUnvisitedLanes(j, block.getUnvisitedCount(step)), maxLogit,
                                 load(in + j));
    }
    perStep.vectors[step] = maxLogit;
  }
  perStep.reduce<Maximum>(block.steps);

  for (size_t step = 0; step < block.steps; ++step) {
    const float* in = logits[step];
    float* out = weights[step];
    const V maxLogit = splat(perStep.scalars[step]);
    // The lower bound keeps weights, and their products with gradients, from becoming denormal.
    const auto computeExponential = [&](size_t j) {
      return exp2InRange(hn::Max((load(in + j) - maxLogit) * splat(scale * kLog2E), splat(-60)));
    };
    V total = zero();
    const auto storeAndSum = [&](V value, size_t j) {
      store(value, out + j);
      total += value;
    };
    for (size_t j = 0; j < unmaskedColumnCount; j += kLanes) storeAndSum(computeExponential(j), j);
    for (size_t j = unmaskedColumnCount; j < columns; j += kLanes) {
      storeAndSum(
          hn::IfThenElseZero(maskUnvisitedLanes(j, block.getUnvisitedCount(step)), computeExponential(j)), j);
    }
    perStep.vectors[step] = total;
  }
  perStep.reduce<Plus>(block.steps);

  for (size_t step = 0; step < block.steps; ++step) {
    float* out = weights[step];
    const V factor = splat(1 / perStep.scalars[step]);
    for (size_t j = 0; j < columns; j += kLanes) store(load(out + j) * factor, out + j);
  }
}

/// Maps scores to logits: clip × tanh(score) / temperature, or score / temperature if `clip` is 0.
class Clipping {
 public:
  explicit Clipping(float clip, float temperature = 1)
      : scale_((clip > 0 ? clip : 1) / temperature), curvature_(clip > 0 ? 1 / scale_ : 0) {}

  HWY_INLINE void apply(InputRows scores, Block block, OutputRows logits) const {
    for (size_t step = 0; step < block.steps; ++step) {
      for (size_t j = 0; j < block.getColumnCount(); j += kLanes) {
        const V score = load(scores[step] + j);
        store(splat(scale_) * (curvature_ > 0 ? tanh(score) : score), logits[step] + j);
      }
    }
  }

  /// The derivative of a logit with respect to its score.
  HWY_INLINE V computeDerivative(V logit) const {
    return hn::NegMulAdd(logit * logit, splat(curvature_), splat(scale_));
  }

 private:
  float scale_;
  float curvature_;
};

/// The dot product of each step's rows of two score arrays.
HWY_INLINE void computeStepDots(InputRows a, InputRows b, Block block, PerStep& out) {
  const size_t columns = block.getColumnCount();
  for (size_t step = 0; step < block.steps; ++step) {
    V total = zero();
    for (size_t j = 0; j < columns; j += kLanes)
      total = hn::MulAdd(load(a[step] + j), load(b[step] + j), total);
    out.vectors[step] = total;
  }
  out.reduce<Plus>(block.steps);
}

/// Turns the gradient of softmax's weights into that of its logits, in place.
HWY_INLINE void softmaxBackward(InputRows weights, float scale, Block block, OutputRows gradient) {
  const size_t columns = block.getColumnCount();
  PerStep expected;
  computeStepDots(weights, gradient, block, expected);
  for (size_t step = 0; step < block.steps; ++step) {
    const float* weight = weights[step];
    float* row = gradient[step];
    const V offset = splat(expected.scalars[step] * scale);
    for (size_t j = 0; j < columns; j += kLanes) {
      store(load(weight + j) * hn::MulSub(load(row + j), splat(scale), offset), row + j);
    }
  }
}

}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
