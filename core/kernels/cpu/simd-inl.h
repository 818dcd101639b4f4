// Vector helpers shared by the kernels. Highway includes this once for each target.

#if defined(TOURLAB_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOURLAB_SIMD_INL_H
#undef TOURLAB_SIMD_INL_H
#else
#define TOURLAB_SIMD_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/kernels/views.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

inline constexpr hn::ScalableTag<float> kFloats;
using V = hn::Vec<hn::ScalableTag<float>>;
inline constexpr size_t kLanes = hn::MaxLanes(kFloats);
inline constexpr bool kHas32Registers = HWY_ARCH_ARM_A64 || kLanes == 16;
static_assert(kSlotMultiple % kLanes == 0);

HWY_INLINE V splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE V zero() { return hn::Zero(kFloats); }
HWY_INLINE V load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(V value, float* to) { hn::StoreU(value, kFloats, to); }
HWY_INLINE float sum(V value) { return hn::ReduceSum(kFloats, value); }

/// Returns the mask of the lanes, in the vector at column `first`, whose column is below `unvisitedCount`.
HWY_INLINE auto maskUnvisitedLanes(size_t first, size_t unvisitedCount) {
  return hn::FirstN(kFloats, unvisitedCount > first ? unvisitedCount - first : 0);
}

/// 2^x to 2e-7 relative error, for x in -126..127.
HWY_INLINE V exp2InRange(V x) {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  const V shifted = x + splat(0x1.8p23F);
  const V f = x - (shifted - splat(0x1.8p23F));
  V p = hn::MulAdd(splat(1.3264727e-3F), f, splat(9.6715129e-3F));
  p = hn::MulAdd(p, f, splat(5.5507336e-2F));
  p = hn::MulAdd(p, f, splat(2.4022242e-1F));
  p = hn::MulAdd(p, f, splat(6.9314698e-1F));  // NOLINT(*-std-numbers): a fitted coefficient
  p = hn::MulAdd(p, f, splat(1));
  const hn::RebindToSigned<decltype(kFloats)> integers;
  return hn::BitCast(kFloats, hn::BitCast(integers, p) + hn::ShiftLeft<23>(hn::BitCast(integers, shifted)));
}

inline constexpr float kLog2E = std::numbers::log2e_v<float>;

/// 1 / x to 2e-7 relative error, for x in 1..2^121. On x86, an estimate and one Newton step have up to three
/// times the throughput of a division.
HWY_INLINE V reciprocal(V x) {
  if constexpr (!HWY_ARCH_X86) return splat(1) / x;
  const V estimate = hn::ApproximateReciprocal(x);
  return hn::MulAdd(estimate, hn::NegMulAdd(x, estimate, splat(1)), estimate);
}

/// e^x, saturating at 2^±120 so that sums and reciprocals stay normal numbers.
HWY_INLINE V exp(V x) { return exp2InRange(hn::Clamp(x * splat(kLog2E), splat(-120), splat(120))); }
HWY_INLINE V sigmoid(V x) { return reciprocal(splat(1) + exp(hn::Neg(x))); }
HWY_INLINE V tanh(V x) { return hn::NegMulAdd(splat(2), reciprocal(splat(1) + exp(x + x)), splat(1)); }

/// A span of `Count` vectors of columns or, with `Partial`, the last `lanes` columns, which do not fill a
/// vector.
template <size_t Count, bool Partial = false>
struct Columns {
  static constexpr size_t kVectors = Count;
  size_t first = 0;
  size_t lanes = kLanes;

  HWY_INLINE V load(const float* row, size_t vector = 0) const {
    if constexpr (Partial) return hn::LoadN(kFloats, row + first, lanes);
    return hn::LoadU(kFloats, row + first + vector * kLanes);
  }
  HWY_INLINE void store(V value, float* row, size_t vector = 0) const {
    if constexpr (Partial) {
      hn::StoreN(value, kFloats, row + first, lanes);
    } else {
      hn::StoreU(value, kFloats, row + first + vector * kLanes);
    }
  }
  HWY_INLINE void add(V value, float* row, size_t vector = 0) const {
    store(load(row, vector) + value, row, vector);
  }
  HWY_INLINE V zeroPadding(V value) const {
    if constexpr (Partial) return hn::IfThenElseZero(hn::FirstN(kFloats, lanes), value);
    return value;
  }
};

/// Covers `width` columns with calls of `visit(Columns)`, each of at most `MaxVectors` vectors.
template <size_t MaxVectors = 1, class Visit>
HWY_INLINE void forEachSpan(size_t width, const Visit& visit, size_t first = 0) {
  for (; first + MaxVectors * kLanes <= width; first += MaxVectors * kLanes)
    visit(Columns<MaxVectors>{first});
  if constexpr (MaxVectors > 1) {
    forEachSpan<MaxVectors / 2>(width, visit, first);
  } else if (first < width) {
    visit(Columns<1, true>{first, width - first});
  }
}

template <size_t Count>
HWY_INLINE std::array<V, Count> zeros() {
  std::array<V, Count> vectors;
  for (V& vector : vectors) vector = zero();
  return vectors;
}

struct Plus {
  HWY_INLINE V operator()(V a, V b) const { return a + b; }
};
struct Maximum {
  HWY_INLINE V operator()(V a, V b) const { return hn::Max(a, b); }
};

/// Lane i of the result combines all the lanes of `term(first + i)`, or is 0 from `end` on. Reducing the
/// vectors together costs a third of reducing them one by one.
template <class Combine = Plus, size_t Count = kLanes, class Term>
HWY_INLINE V reduceEachVector(size_t first, size_t end, const Term& term) {
  if (first >= end) return zero();
  if constexpr (Count == 1) {
    return term(first);
  } else {
    const V low = reduceEachVector<Combine, Count / 2>(first, end, term);
    const V high = reduceEachVector<Combine, Count / 2>(first + Count / 2, end, term);
    return Combine()(hn::ConcatEven(kFloats, high, low), hn::ConcatOdd(kFloats, high, low));
  }
}

/// Prefetches `count` rows, for access patterns that the hardware prefetcher cannot predict.
HWY_INLINE void prefetch(InputRows rows, size_t count, size_t width) {
  constexpr size_t kFloatsPerLine = 16;
  for (size_t row = 0; row < count; ++row) {
    for (size_t column = 0; column < width; column += kFloatsPerLine) hwy::Prefetch(rows[row] + column);
  }
}

HWY_INLINE float dot(const float* a, const float* b, size_t count) {
  V total = zero();
  forEachSpan(count, [&](auto span) { total = hn::MulAdd(span.load(a), span.load(b), total); });
  return sum(total);
}

/// Uninitialised, aligned rows whose width is padded to a multiple of kLanes.
class Scratch {
 public:
  Scratch(size_t rows, size_t width)
      : stride_(roundUp(width, kLanes)),
        memory_(hwy::AllocateAligned<float>(std::max<size_t>(1, rows * stride_))) {}
  OutputRows getRows() const { return {memory_.get(), stride_}; }
  float* operator[](size_t row) const { return getRows()[row]; }

 private:
  size_t stride_;
  hwy::AlignedFreeUniquePtr<float[]> memory_;  // NOLINT(*-c-arrays)
};

}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
