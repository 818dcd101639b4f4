// Matrix products too small to amortise a library call. Highway includes this once for each target.

#if defined(TOURLAB_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOURLAB_PRODUCT_INL_H
#undef TOURLAB_PRODUCT_INL_H
#else
#define TOURLAB_PRODUCT_INL_H
#endif

#include <bit>

#include "core/kernels/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {

enum class Product : std::uint8_t {
  Assign,            ///< c = a b
  Add,               ///< c += a b
  AssignTransposed,  ///< c = aᵀ b
  AddTransposed,     ///< c += aᵀ b
};
constexpr bool isTransposed(Product kind) {
  return kind == Product::AssignTransposed || kind == Product::AddTransposed;
}

// `Height` rows of c, with every accumulator in a register.
template <Product Kind, size_t Height, class Span>
HWY_INLINE void multiplyTile(InputRows a, InputRows b, OutputRows c, size_t row, Span span, size_t depth) {
  constexpr size_t kWidth = Span::kVectors;
  auto total = zeros<Height * kWidth>();
  for (size_t k = 0; k < depth; ++k) {
    std::array<V, kWidth> right;
    HWY_UNROLL(8)
    for (size_t j = 0; j < kWidth; ++j) right[j] = span.load(b[k], j);
    HWY_UNROLL(16)
    for (size_t i = 0; i < Height; ++i) {
      const V left = splat(isTransposed(Kind) ? a[k][row + i] : a[row + i][k]);
      HWY_UNROLL(8)
      for (size_t j = 0; j < kWidth; ++j)
        total[i * kWidth + j] = hn::MulAdd(left, right[j], total[i * kWidth + j]);
    }
  }
  HWY_UNROLL(32)
  for (size_t i = 0; i < Height * kWidth; ++i) {
    if constexpr (Kind == Product::Assign || Kind == Product::AssignTransposed) {
      span.store(total[i], c[row + i / kWidth], i % kWidth);
    } else {
      span.add(total[i], c[row + i / kWidth], i % kWidth);
    }
  }
}

template <Product Kind, size_t Height, class Span>
HWY_INLINE void multiplyPanel(InputRows a, InputRows b, OutputRows c, Span span, ProductShape shape,
                              size_t row = 0) {
  for (; row + Height <= shape.rows; row += Height)
    multiplyTile<Kind, Height>(a, b, c, row, span, shape.depth);
  if constexpr (Height > 1) multiplyPanel<Kind, std::bit_floor(Height - 1)>(a, b, c, span, shape, row);
}

template <Product Kind = Product::Assign>
HWY_NOINLINE void multiplyMatrices(InputRows a, InputRows b, OutputRows c, ProductShape shape) {
  constexpr size_t kAccumulators = kHas32Registers ? 24 : 12;
  forEachSpan<kAccumulators / 6>(shape.columns, [&](auto span) {
    // Each row of an untransposed `a` takes an address register.
    constexpr size_t kMaxTileHeight = isTransposed(Kind) ? 16 : 8;
    multiplyPanel<Kind, std::min(kMaxTileHeight, kAccumulators / span.kVectors)>(a, b, c, span, shape);
  });
}

/// Writes `row(j)[i]` to `to[i][j]`, for j below `count` and i below `width`. Each row of `to` is
/// zero-padded to whole vectors.
template <class Row>
HWY_INLINE void transpose(const Row& row, size_t count, size_t width, OutputRows to) {
  for (size_t first = 0; first < count; first += kLanes) {
    forEachSpan(width, [&](auto span) {
      std::array<V, kLanes> tile;
      HWY_UNROLL(16)
      for (size_t j = 0; j < kLanes; ++j) tile[j] = first + j < count ? span.load(row(first + j)) : zero();
      HWY_UNROLL(4)
      for (size_t round = 1; round < kLanes; round *= 2) {
        const std::array<V, kLanes> previousTile = tile;
        HWY_UNROLL(8)
        for (size_t j = 0; j < kLanes / 2; ++j) {
          tile[j] = hn::ConcatEven(kFloats, previousTile[2 * j + 1], previousTile[2 * j]);
          tile[j + kLanes / 2] = hn::ConcatOdd(kFloats, previousTile[2 * j + 1], previousTile[2 * j]);
        }
      }
      HWY_UNROLL(16)
      for (size_t i = 0; i < kLanes; ++i) {
        if (i < span.lanes) store(tile[i], to[span.first + i] + first);
      }
    });
  }
}

}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
