#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// The pointer's score, v · tanh(key + query), for each unvisited city.
///
/// tanh(k + q) = 1 - 2 / (1 + e^2k e^2q), so exponentials are computed for each city and each step, not for
/// each pair. A step whose arguments are too large for that computes the tanh of each pair.
struct AdditiveScore {
  UnvisitedSet unvisited;
  std::size_t width = 0;
  InputRows keys;             ///< a table
  InputRows keyExponentials;  ///< from `computeDoubledExponentials`; null if that returned false
  InputRows queries;
  const float* v = nullptr;
};

struct AdditiveGradients {
  OutputRows keys;  ///< accumulated
  OutputRows queries;
  float* v = nullptr;  ///< accumulated
};

/// out = e^2x. False if some x is too large in magnitude for the factored form.
bool computeDoubledExponentials(const float* x, std::size_t count, float* out);

void computeAdditiveScores(const AdditiveScore& score, OutputRows scores);
void computeAdditiveScoresBackward(const AdditiveScore& score, InputRows scoreGradient,
                                   const AdditiveGradients& gradients);

/// Stores one step's `scores` in `tape` [instances, rollouts, cities - 1, cities]. Its columns are indexed by
/// city, because later steps permute the packed columns.
void recordScores(const UnvisitedSet& unvisited, InputRows scores, float* tape);
/// Packs the scores of whole tours from a full `tape`.
void replayScores(const UnvisitedSet& trajectory, const float* tape, OutputRows scores);

}  // namespace tourlab::kernels
