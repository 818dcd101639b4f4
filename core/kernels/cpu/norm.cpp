#include "core/kernels/cpu/norm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/norm.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// Each pass covers this many rows, so that one row's reduction overlaps the next row's work.
constexpr size_t kRowsPerPass = 8;

void rowsForward(const Norm& norm, const float* x, const float* residual, const float* bias, float* out) {
  const size_t w = norm.width;
  const float perColumn = 1 / static_cast<float>(w);
  std::array<float, kRowsPerPass> means{};
  for (size_t first = 0; first < norm.rows; first += kRowsPerPass) {
    const size_t end = std::min(norm.rows, first + kRowsPerPass);
    for (size_t row = first; row < end; ++row) {
      V total = zero();
      forEachSpan(w, [&](auto span) {
        const V value = span.load(x + row * w) + span.load(residual + row * w);
        span.store(value, norm.normalised + row * w);
        total += value;
      });
      means[row - first] = sum(total) * perColumn;
    }
    for (size_t row = first; row < end; ++row) {
      V squares = zero();
      forEachSpan(w, [&](auto span) {
        const V centred = span.zeroPadding(span.load(norm.normalised + row * w) - splat(means[row - first]));
        squares = hn::MulAdd(centred, centred, squares);
      });
      norm.inverseDeviations[row] = 1 / std::sqrt(sum(squares) * perColumn + kNormEpsilon);
    }
    for (size_t row = first; row < end; ++row) {
      const V mean = splat(means[row - first]);
      const V scale = splat(norm.inverseDeviations[row]);
      forEachSpan(w, [&](auto span) {
        const V value = (span.load(norm.normalised + row * w) - mean) * scale;
        span.store(value, norm.normalised + row * w);
        span.store(hn::MulAdd(value, span.load(norm.gain), span.load(bias)), out + row * w);
      });
    }
  }
}

void rowsBackward(const Norm& norm, const float* outGradient, float* sumGradient, float* gainGradient,
                  float* biasGradient) {
  const size_t w = norm.width;
  const float perColumn = 1 / static_cast<float>(w);
  for (size_t row = 0; row < norm.rows; ++row) {
    const float* upstream = outGradient + row * w;
    const float* normalised = norm.normalised + row * w;
    V total = zero();
    V projection = zero();
    forEachSpan(w, [&](auto span) {
      const V g = span.load(upstream);
      span.add(g, biasGradient);
      span.add(g * span.load(normalised), gainGradient);
      const V scaled = g * span.load(norm.gain);
      total += scaled;
      projection = hn::MulAdd(scaled, span.load(normalised), projection);
    });
    const V mean = splat(sum(total) * perColumn);
    const V slope = splat(sum(projection) * perColumn);
    const V scale = splat(norm.inverseDeviations[row]);
    forEachSpan(w, [&](auto span) {
      const V centred = hn::MulSub(span.load(upstream), span.load(norm.gain), mean);
      span.store(hn::NegMulAdd(slope, span.load(normalised), centred) * scale, sumGradient + row * w);
    });
  }
}

// Calls `visit(span, group, begin, end)`, where the group's rows start at offsets from `begin` to `end`.
template <class Visit>
HWY_INLINE void forEachGroupSpan(const Norm& norm, const Visit& visit) {
  for (size_t group = 0; group < norm.rows / norm.groupRows; ++group) {
    forEachSpan(norm.width, [&](auto span) {
      visit(span, group, group * norm.groupRows * norm.width, (group + 1) * norm.groupRows * norm.width);
    });
  }
}

void columnsForward(const Norm& norm, const float* x, const float* residual, const float* bias, float* out) {
  const size_t w = norm.width;
  float* normalised = norm.normalised;
  const V perRow = splat(1 / static_cast<float>(norm.groupRows));
  forEachGroupSpan(norm, [&](auto span, size_t group, size_t begin, size_t end) {
    V total = zero();
    for (size_t i = begin; i < end; i += w) {
      const V value = span.load(x + i) + span.load(residual + i);
      span.store(value, normalised + i);
      total += value;
    }
    const V mean = total * perRow;
    V squares = zero();
    for (size_t i = begin; i < end; i += w)
      squares += (span.load(normalised + i) - mean) * (span.load(normalised + i) - mean);
    const V scale = splat(1) / hn::Sqrt(hn::MulAdd(squares, perRow, splat(kNormEpsilon)));
    span.store(scale, norm.inverseDeviations + group * w);
    const V gain = span.load(norm.gain);
    const V shift = span.load(bias);
    for (size_t i = begin; i < end; i += w) {
      const V value = (span.load(normalised + i) - mean) * scale;
      span.store(value, normalised + i);
      span.store(hn::MulAdd(value, gain, shift), out + i);
    }
  });
}

void columnsBackward(const Norm& norm, const float* outGradient, float* sumGradient, float* gainGradient,
                     float* biasGradient) {
  const size_t w = norm.width;
  const float* normalised = norm.normalised;
  const V perRow = splat(1 / static_cast<float>(norm.groupRows));
  forEachGroupSpan(norm, [&](auto span, size_t group, size_t begin, size_t end) {
    V total = zero();
    V projection = zero();
    for (size_t i = begin; i < end; i += w) {
      total += span.load(outGradient + i);
      projection += span.load(outGradient + i) * span.load(normalised + i);
    }
    span.add(total, biasGradient);
    span.add(projection, gainGradient);
    const V scale = span.load(norm.gain) * span.load(norm.inverseDeviations + group * w);
    for (size_t i = begin; i < end; i += w) {
      span.store(
          (span.load(outGradient + i) - hn::MulAdd(projection, span.load(normalised + i), total) * perRow) *
              scale,
          sumGradient + i);
    }
  });
}

void forward(const Norm& norm, const float* x, const float* residual, const float* bias, float* out) {
  (norm.groupRows == 0 ? rowsForward : columnsForward)(norm, x, residual, bias, out);
}

void backward(const Norm& norm, const float* outGradient, float* sumGradient, float* gainGradient,
              float* biasGradient) {
  (norm.groupRows == 0 ? rowsBackward : columnsBackward)(norm, outGradient, sumGradient, gainGradient,
                                                         biasGradient);
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void addAndNormalise(const Norm& norm, const float* x, const float* residual, const float* bias, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(norm, x, residual, bias, out);
}

void addAndNormaliseBackward(const Norm& norm, const float* outGradient, float* sumGradient,
                             float* gainGradient, float* biasGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(norm, outGradient, sumGradient, gainGradient, biasGradient);
}

}  // namespace tourlab::kernels
#endif
