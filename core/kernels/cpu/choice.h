#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// The policy's distribution over the unvisited cities: softmax(clip × tanh(scores) / temperature), or
/// without the tanh if `clip` is 0.
struct Distribution {
  UnvisitedSet unvisited;
  InputRows scores;
  float clip = 0;
  float temperature = 1;
};

void computeProbabilities(const Distribution& distribution, OutputRows out);

/// Computes, for each query, the log-probability of the last unvisited city, which is the selected one, after
/// mixing in the uniform distribution with weight `epsilon`; and the entropy of the unmixed distribution.
void evaluateActions(const Distribution& distribution, float epsilon, float* logProbabilities,
                     float* entropies);
void evaluateActionsBackward(const Distribution& distribution, float epsilon,
                             const float* logProbabilityGradient, const float* entropyGradient,
                             OutputRows scoreGradient);

}  // namespace tourlab::kernels
