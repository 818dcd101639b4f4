#pragma once

#include "core/kernels/cuda/views.h"

namespace tourlab::kernels::cuda {

/// v · tanh(key + query) for each query and unvisited city. `width` is a multiple of 4.
struct AdditiveScores {
  UnvisitedSet set;
  int width = 0;
  const float* keys = nullptr;
  const float* queries = nullptr;
  const float* v = nullptr;
};

/// Writes packed scores, with 0 in the padding.
void computeAdditiveScores(Stream stream, const AdditiveScores& scores, float* out);
/// Adds to `dKeys`. Writes `dQueries`, and each query's term of v's gradient to `dVTerms`, which has their
/// shape.
void computeAdditiveScoresBackward(Stream stream, const AdditiveScores& scores, const float* upstream,
                                   float* dKeys, float* dQueries, float* dVTerms);

}  // namespace tourlab::kernels::cuda
