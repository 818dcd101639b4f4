#include "core/kernels/cpu/additive.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/additive.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// Within this bound, the product of two exponentials is in the domain of `reciprocal`.
constexpr float kMaxFactoredArgument = 20;

bool computeExponentials(const float* x, size_t count, float* out) {
  V maxMagnitude = zero();
  forEachSpan(count, [&](auto span) {
    const V value = span.load(x);
    maxMagnitude = hn::Max(maxMagnitude, hn::Abs(value));
    // A result for a value out of range is never used.
    span.store(exp2InRange(value * splat(2 * kLog2E)), out);
  });
  return hn::ReduceMax(kFloats, maxMagnitude) <= kMaxFactoredArgument;
}

// One step's keys and query, as exponentials if `Factored`.
template <bool Factored>
struct Step {
  InputRows keys;
  const float* query;
  const std::int32_t* order;
  size_t unvisitedCount;

  HWY_INLINE size_t city(size_t j) const { return static_cast<size_t>(order[j]); }

  // 2 / (1 - tanh(key + query))
  static HWY_INLINE V denominator(V key, V query) {
    if constexpr (Factored) return hn::MulAdd(key, query, splat(1));
    return splat(1) + exp(splat(2) * (key + query));
  }
};

// Calls `visit(step, rollout, row)` for every query.
template <class Visit>
HWY_INLINE void forEachStep(const AdditiveScore& score, const Visit& visit) {
  const UnvisitedSet& unvisited = score.unvisited;
  const Scratch queryExponentials(1, score.width);
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    const size_t firstCity = unvisited.getFirstCityRow(rollout);
    const std::int32_t* order = unvisited.getOrder(rollout);
    for (size_t step = 0; step < unvisited.steps; ++step) {
      const size_t row = unvisited.getFirstQueryRow(rollout) + step;
      const size_t unvisitedCount = unvisited.getUnvisitedCount(step);
      if (score.keyExponentials.data != nullptr &&
          computeExponentials(score.queries[row], score.width, queryExponentials[0])) {
        visit(Step<true>{score.keyExponentials.getSubview(firstCity), queryExponentials[0], order,
                         unvisitedCount},
              rollout, row);
      } else {
        visit(Step<false>{score.keys.getSubview(firstCity), score.queries[row], order, unvisitedCount},
              rollout, row);
      }
    }
  }
}

// Adds -2 v / denominator, summed over the columns of `span`, to each unvisited city's score.
template <class Kind, class Span>
HWY_NOINLINE void addTerms(Kind step, Span span, const float* v, float* scores) {
  std::array<V, Span::kVectors> query;
  std::array<V, Span::kVectors> weight;
  for (size_t i = 0; i < Span::kVectors; ++i) {
    query[i] = span.load(step.query, i);
    weight[i] = span.load(v, i) * splat(-2);
  }
  std::array<V, kLanes> terms;
  for (size_t first = 0; first < step.unvisitedCount; first += kLanes) {
    const size_t count = std::min(kLanes, step.unvisitedCount - first);
    for (size_t j = 0; j < count; ++j) {
      const float* key = step.keys[step.city(first + j)];
      V total = zero();
      for (size_t i = 0; i < Span::kVectors; ++i)
        total = hn::MulAdd(weight[i], reciprocal(Kind::denominator(span.load(key, i), query[i])), total);
      terms[j] = total;
    }
    store(load(scores + first) + reduceEachVector(0, count, [&](size_t j) { return terms[j]; }),
          scores + first);
  }
}

void forward(const AdditiveScore& score, OutputRows scores) {
  V vTotal = zero();
  forEachSpan(score.width, [&](auto span) { vTotal += span.load(score.v); });
  const V offset = splat(sum(vTotal));
  forEachStep(score, [&](auto step, size_t, size_t row) {
    for (size_t j = 0; j < score.unvisited.getSlotCount(); j += kLanes) {
      store(hn::IfThenElseZero(maskUnvisitedLanes(j, step.unvisitedCount), offset), scores[row] + j);
    }
    forEachSpan<kHas32Registers ? 8 : 4>(score.width,
                                         [&](auto span) { addTerms(step, span, score.v, scores[row]); });
  });
}

// With s = 1 / denominator, the tanh is 1 - 2s and its slope is 4s(1 - s).
template <class Kind, class Span>
HWY_NOINLINE void addGradients(Kind step, Span span, const float* v, const float* upstream, OutputRows keys,
                               float* queryGradient, float* vGradient) {
  std::array<V, Span::kVectors> query;
  std::array<V, Span::kVectors> weight;
  for (size_t i = 0; i < Span::kVectors; ++i) {
    query[i] = span.load(step.query, i);
    weight[i] = span.load(v, i) * splat(4);
  }
  auto slopes = zeros<Span::kVectors>();
  auto weightedReciprocalSums = zeros<Span::kVectors>();
  V upstreamTotal = zero();
  for (size_t j = 0; j < step.unvisitedCount; ++j) {
    const V g = splat(upstream[j]);
    const size_t city = step.city(j);
    upstreamTotal += g;
    for (size_t i = 0; i < Span::kVectors; ++i) {
      const V s = reciprocal(Kind::denominator(span.load(step.keys[city], i), query[i]));
      const V weightedReciprocal = g * s;
      const V slope = hn::NegMulAdd(weightedReciprocal, s, weightedReciprocal);
      weightedReciprocalSums[i] += weightedReciprocal;
      slopes[i] += slope;
      span.store(hn::MulAdd(slope, weight[i], span.load(keys[city], i)), keys[city], i);
    }
  }
  for (size_t i = 0; i < Span::kVectors; ++i) {
    span.store(slopes[i] * weight[i], queryGradient, i);
    span.add(hn::NegMulAdd(splat(2), weightedReciprocalSums[i], upstreamTotal), vGradient, i);
  }
}

void backward(const AdditiveScore& score, InputRows scoreGradient, const AdditiveGradients& gradients) {
  forEachStep(score, [&](auto step, size_t rollout, size_t row) {
    const OutputRows keys = gradients.keys.getSubview(score.unvisited.getFirstCityRow(rollout));
    forEachSpan<kHas32Registers ? 4 : 2>(score.width, [&](auto span) {
      addGradients(step, span, score.v, scoreGradient[row], keys, gradients.queries[row], gradients.v);
    });
  });
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

bool computeDoubledExponentials(const float* x, std::size_t count, float* out) {
  HWY_EXPORT(computeExponentials);
  return HWY_DYNAMIC_DISPATCH(computeExponentials)(x, count, out);
}

void computeAdditiveScores(const AdditiveScore& score, OutputRows scores) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(score, scores);
}

void recordScores(const UnvisitedSet& unvisited, InputRows scores, float* tape) {
  const std::size_t stepCount = unvisited.cityCount - 1;
  for (std::size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    const std::int32_t* order = unvisited.getOrder(rollout);
    float* byCity = tape + ((rollout + 1) * stepCount - unvisited.unvisitedCount) * unvisited.cityCount;
    for (std::size_t j = 0; j < unvisited.unvisitedCount; ++j) byCity[order[j]] = scores[rollout][j];
  }
}

void replayScores(const UnvisitedSet& trajectory, const float* tape, OutputRows scores) {
  for (std::size_t row = 0; row < trajectory.getQueryCount(); ++row) {
    const std::int32_t* order = trajectory.getOrder(row / trajectory.steps);
    const std::size_t unvisitedCount = trajectory.getUnvisitedCount(row % trajectory.steps);
    const float* byCity = tape + row * trajectory.cityCount;
    for (std::size_t j = 0; j < unvisitedCount; ++j) scores[row][j] = byCity[order[j]];
    std::fill(scores[row] + unvisitedCount, scores[row] + trajectory.getSlotCount(), 0.0F);
  }
}

void computeAdditiveScoresBackward(const AdditiveScore& score, InputRows scoreGradient,
                                   const AdditiveGradients& gradients) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(score, scoreGradient, gradients);
}

}  // namespace tourlab::kernels
#endif
