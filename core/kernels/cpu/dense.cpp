#include "core/kernels/cpu/dense.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/dense.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

void maskGradient(const float* activations, const float* gradient, size_t count, float* out) {
  forEachSpan(count, [&](auto span) {
    span.store(hn::IfThenElseZero(span.load(activations) > zero(), span.load(gradient)), out);
  });
}

void accumulateRows(InputRows rows, Extent extent, float* out) {
  forEachSpan<8>(extent.width, [&](auto span) {
    auto total = zeros<span.kVectors>();
    for (size_t row = 0; row < extent.rows; ++row) {
      for (size_t v = 0; v < span.kVectors; ++v) total[v] += span.load(rows[row], v);
    }
    for (size_t v = 0; v < span.kVectors; ++v) span.store(total[v], out, v);
  });
}

// The large operand is processed in blocks of this many rows, which stay in the L1 cache.
constexpr size_t kProductBlockRows = 12;

void multiplyAndAddBias(InputRows a, InputRows b, const float* bias, OutputRows c, ProductShape shape) {
  for (size_t first = 0; first < shape.rows; first += kProductBlockRows) {
    const size_t rowCount = std::min(kProductBlockRows, shape.rows - first);
    for (size_t row = first; row < first + rowCount; ++row)
      forEachSpan(shape.columns,
                  [&](auto span) { span.store(bias != nullptr ? span.load(bias) : zero(), c[row]); });
    multiplyMatrices<Product::Add>(a.getSubview(first), b, c.getSubview(first),
                                   {rowCount, shape.columns, shape.depth});
  }
}

void multiplyTransposed(InputRows a, InputRows b, OutputRows c, ProductShape shape) {
  std::fill(c[0], c[shape.rows], 0.0F);
  for (size_t first = 0; first < shape.depth; first += kProductBlockRows) {
    multiplyMatrices<Product::AddTransposed>(
        a.getSubview(first), b.getSubview(first), c,
        {shape.rows, shape.columns, std::min(kProductBlockRows, shape.depth - first)});
  }
}

size_t getCurrentRow(const UnvisitedSet& unvisited, size_t rollout, size_t step) {
  return unvisited.getFirstCityRow(rollout) +
         static_cast<size_t>(unvisited.getOrder(rollout)[unvisited.getUnvisitedCount(step)]);
}

void gather(const UnvisitedSet& unvisited, size_t width, InputRows table, InputRows offsets, OutputRows out) {
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    for (size_t step = 0; step < unvisited.steps; ++step) {
      const float* from = table[getCurrentRow(unvisited, rollout, step)];
      float* to = out[unvisited.getFirstQueryRow(rollout) + step];
      forEachSpan(width, [&](auto span) {
        span.store(offsets.data == nullptr ? span.load(from) : span.load(from) + span.load(offsets[rollout]),
                   to);
      });
    }
  }
}

void scatter(const UnvisitedSet& unvisited, size_t width, InputRows outGradient, OutputRows tableGradient,
             OutputRows offsetGradient) {
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    const InputRows steps = outGradient.getSubview(unvisited.getFirstQueryRow(rollout));
    for (size_t step = 0; step < unvisited.steps; ++step) {
      float* to = tableGradient[getCurrentRow(unvisited, rollout, step)];
      forEachSpan(width, [&](auto span) { span.add(span.load(steps[step]), to); });
    }
    if (offsetGradient.data != nullptr)
      accumulateRows(steps, {unvisited.steps, width}, offsetGradient[rollout]);
  }
}

void computePackedDistances(const UnvisitedSet& unvisited, InputRows points, OutputRows out) {
  const Scratch packed(2, unvisited.getSlotCount());
  std::fill(packed[0], packed[2], 0.0F);
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    const InputRows instancePoints = points.getSubview(unvisited.getFirstCityRow(rollout));
    for (size_t j = 0; j < unvisited.unvisitedCount; ++j) {
      for (const size_t axis : {0, 1}) packed[axis][j] = instancePoints[unvisited.getOrder(rollout)[j]][axis];
    }
    for (size_t step = 0; step < unvisited.steps; ++step) {
      const float* from =
          unvisited.shrinks ? points[getCurrentRow(unvisited, rollout, step)] : instancePoints[step];
      for (size_t j = 0; j < unvisited.getSlotCount(); j += kLanes) {
        const V dx = load(packed[0] + j) - splat(from[0]);
        const V dy = load(packed[1] + j) - splat(from[1]);
        store(hn::IfThenElseZero(maskUnvisitedLanes(j, unvisited.getUnvisitedCount(step)),
                                 hn::Sqrt(hn::MulAdd(dx, dx, dy * dy))),
              out[unvisited.getFirstQueryRow(rollout) + step] + j);
      }
    }
  }
}

void updateWeights(const AdamStep& step, size_t count, const float* gradient, float* weights, float* mean,
                   float* square) {
  forEachSpan(count, [&, step](auto span) {
    const V g = span.load(gradient) * splat(step.gradientScale);
    const V m = hn::MulAdd(splat(step.beta1), span.load(mean), splat(1 - step.beta1) * g);
    const V s = hn::MulAdd(splat(step.beta2), span.load(square), splat(1 - step.beta2) * g * g);
    span.store(m, mean);
    span.store(s, square);
    span.add(splat(-step.stepSize) * m / (hn::Sqrt(s) + splat(step.epsilon)), weights);
  });
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void reluBackward(const float* activations, const float* gradient, std::size_t count, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(maskGradient)(activations, gradient, count, out);
}

void multiplySmall(InputRows a, InputRows b, const float* bias, OutputRows c, ProductShape shape) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiplyAndAddBias)(a, b, bias, c, shape);
}

void multiplySmallTransposed(InputRows a, InputRows b, OutputRows c, ProductShape shape) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiplyTransposed)(a, b, c, shape);
}

void sumRows(InputRows rows, Extent extent, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(accumulateRows)(rows, extent, out);
}

void gatherCurrent(const UnvisitedSet& unvisited, std::size_t width, InputRows table, InputRows offsets,
                   OutputRows out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(gather)(unvisited, width, table, offsets, out);
}

void gatherCurrentBackward(const UnvisitedSet& unvisited, std::size_t width, InputRows outGradient,
                           OutputRows tableGradient, OutputRows offsetGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(scatter)(unvisited, width, outGradient, tableGradient, offsetGradient);
}

void computeDistances(const UnvisitedSet& unvisited, InputRows points, OutputRows out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(computePackedDistances)(unvisited, points, out);
}

void applyAdam(const AdamStep& step, std::size_t count, const float* gradient, float* weights, float* mean,
               float* square) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(updateWeights)(step, count, gradient, weights, mean, square);
}

}  // namespace tourlab::kernels
#endif
