#pragma once

#include "core/kernels/cuda/views.h"

namespace tourlab::kernels::cuda {

/// Each query's softmax(clip × tanh(scores) / temperature) over its unvisited cities; no tanh if `clip` is 0.
struct Distribution {
  UnvisitedSet set;
  const float* scores = nullptr;  ///< packed
  float clip = 0;
  float temperature = 1;
};

/// Writes packed probabilities.
void computeProbabilities(Stream stream, const Distribution& distribution, float* out);
/// `upstream` and `dScores` are packed.
void computeProbabilitiesBackward(Stream stream, const Distribution& distribution, const float* upstream,
                                  float* dScores);

/// Writes the log-probability of each query's last unvisited column, after mixing in a uniform choice with
/// weight `epsilon`, and the entropy of the unmixed distribution.
void evaluateActions(Stream stream, const Distribution& distribution, float epsilon, float* logProbabilities,
                     float* entropies);
void evaluateActionsBackward(Stream stream, const Distribution& distribution, float epsilon,
                             const float* dLogProbabilities, const float* dEntropies, float* dScores);

}  // namespace tourlab::kernels::cuda
