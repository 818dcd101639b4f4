#include "core/kernels/cpu/token_scores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/token_scores.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/token_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// One state's keys and queries. The backward pass computes them again, since they are cheap.
struct Projections {
  explicit Projections(const TokenScores& arguments)
      : inverseNorms(1, arguments.tokenCount),
        keys(arguments.tokenCount, arguments.width),
        queries(arguments.rowCount, arguments.width),
        scale(1 / std::sqrt(static_cast<float>(arguments.width))) {}

  void compute(const TokenScores& arguments, size_t state) const {
    const size_t width = arguments.width;
    normalise({arguments.vectors + state * arguments.tokenCount * width, width}, arguments.tokenCount, width,
              inverseNorms[0], keys.getRows());
    multiplyMatrices(keys.getRows(), {arguments.weight, width}, queries.getRows(),
                     {arguments.rowCount, width, width});
    for (size_t row = 0; row < arguments.rowCount; ++row) {
      forEachSpan(width, [&](auto span) {
        span.store((span.load(queries[row]) + span.load(arguments.bias)) * splat(scale), queries[row]);
      });
    }
  }

  Scratch inverseNorms;
  Scratch keys;
  Scratch queries;  // multiplied by `scale`
  float scale;
};

void computeScores(const TokenScores& arguments, float* scores) {
  const size_t tokenCount = arguments.tokenCount;
  const Projections projections(arguments);
  const Scratch transposedKeys(arguments.width, tokenCount);
  for (size_t state = 0; state < arguments.stateCount; ++state) {
    projections.compute(arguments, state);
    transposeRows(projections.keys.getRows(), tokenCount, arguments.width, transposedKeys.getRows());
    multiplyMatrices(projections.queries.getRows(), transposedKeys.getRows(),
                     {scores + state * arguments.rowCount * tokenCount, tokenCount},
                     {arguments.rowCount, tokenCount, arguments.width});
  }
}

void addGradients(const TokenScores& arguments, const float* scoreGradient,
                  const TokenScoreGradients& gradients) {
  const size_t tokenCount = arguments.tokenCount;
  const size_t rowCount = arguments.rowCount;
  const size_t width = arguments.width;
  const Projections projections(arguments);
  const InputRows keys = projections.keys.getRows();
  const Scratch transposedWeight(width, width);
  const Scratch dQueries(rowCount, width);
  const Scratch dKeys(tokenCount, width);
  const Scratch rowMeans(1, tokenCount);
  transposeRows({arguments.weight, width}, width, width, transposedWeight.getRows());
  for (size_t state = 0; state < arguments.stateCount; ++state) {
    projections.compute(arguments, state);
    const InputRows dScores{scoreGradient + state * rowCount * tokenCount, tokenCount};
    multiplyMatrices(dScores, keys, dQueries.getRows(), {rowCount, width, tokenCount});
    for (size_t row = 0; row < rowCount; ++row) {
      forEachSpan(width, [&](auto span) {
        const V gradient = span.load(dQueries[row]) * splat(projections.scale);
        span.store(gradient, dQueries[row]);
        span.add(gradient, gradients.bias);
      });
    }
    multiplyMatrices<Product::AddTransposed>(keys, dQueries.getRows(), {gradients.weight, width},
                                             {width, width, rowCount});
    multiplyMatrices<Product::AssignTransposed>(dScores, projections.queries.getRows(), dKeys.getRows(),
                                                {tokenCount, width, rowCount});
    multiplyMatrices<Product::Add>(dQueries.getRows(), transposedWeight.getRows(), dKeys.getRows(),
                                   {rowCount, width, width});
    normaliseBackward(keys, projections.inverseNorms[0], dKeys.getRows(), {tokenCount, width}, rowMeans[0],
                      {gradients.vectors + state * tokenCount * width, width});
  }
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void computeTokenScores(const TokenScores& arguments, float* scores) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(computeScores)(arguments, scores);
}

void computeTokenScoresBackward(const TokenScores& arguments, const float* scoreGradient,
                                const TokenScoreGradients& gradients) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(addGradients)(arguments, scoreGradient, gradients);
}

}  // namespace tourlab::kernels
#endif
