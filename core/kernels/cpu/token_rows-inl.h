// Row operations that the step encoder's kernels share. Highway includes this once for each target.

#if defined(TOURLAB_TOKEN_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOURLAB_TOKEN_ROWS_INL_H
#undef TOURLAB_TOKEN_ROWS_INL_H
#else
#define TOURLAB_TOKEN_ROWS_INL_H
#endif

#include "core/kernels/cpu/dense.h"
#include "core/kernels/cpu/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {

inline void transposeRows(InputRows rows, size_t rowCount, size_t width, OutputRows out) {
  transpose([&](size_t row) { return rows[row]; }, rowCount, width, out);
}

// out[row] = a[row] · b[row] / width. `out` is padded to whole vectors.
inline void computeRowMeans(InputRows a, InputRows b, size_t rowCount, size_t width, float* out) {
  for (size_t first = 0; first < rowCount; first += kLanes) {
    const V sums = reduceEachVector(first, rowCount, [&](size_t row) {
      V total = zero();
      forEachSpan(width, [&](auto span) { total = hn::MulAdd(span.load(a[row]), span.load(b[row]), total); });
      return total;
    });
    store(sums * splat(1 / static_cast<float>(width)), out + first);
  }
}

inline void normalise(InputRows rows, size_t rowCount, size_t width, float* inverseNorms, OutputRows out) {
  computeRowMeans(rows, rows, rowCount, width, inverseNorms);
  for (size_t row = 0; row < rowCount; row += kLanes)
    store(splat(1) / hn::Sqrt(load(inverseNorms + row) + splat(kNormEpsilon)), inverseNorms + row);
  for (size_t row = 0; row < rowCount; ++row) {
    const V scale = splat(inverseNorms[row]);
    forEachSpan(width, [&](auto span) { span.store(span.load(rows[row]) * scale, out[row]); });
  }
}

// Adds the gradient of `normalise`'s input to `inputGradient`. `rowMeans` is scratch memory, padded to whole
// vectors.
inline void normaliseBackward(InputRows normalised, const float* inverseNorms, InputRows outputGradient,
                              Extent extent, float* rowMeans, OutputRows inputGradient) {
  computeRowMeans(outputGradient, normalised, extent.rows, extent.width, rowMeans);
  for (size_t row = 0; row < extent.rows; ++row) {
    const V slope = splat(rowMeans[row]);
    const V scale = splat(inverseNorms[row]);
    forEachSpan(extent.width, [&](auto span) {
      span.add(hn::NegMulAdd(slope, span.load(normalised[row]), span.load(outputGradient[row])) * scale,
               inputGradient[row]);
    });
  }
}

}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
