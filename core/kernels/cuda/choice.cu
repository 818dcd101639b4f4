#include "core/kernels/cuda/choice.h"
#include "core/kernels/cuda/query.cuh"
#include "core/kernels/cuda/softmax.cuh"

namespace tourlab::kernels::cuda {
namespace {

// The distribution of this warp's query.
struct Choice : WarpQuery {
  __device__ explicit Choice(const Distribution& distribution)
      : WarpQuery(distribution.set),
        columnCount(distribution.set.unvisitedCount),
        scores(distribution.scores + packedOffset),
        toLogit{distribution.clip, 1 / distribution.temperature},
        softmax(scores, unvisitedCount, toLogit) {}

  // Writes `compute(column, score)` to this query's row of `packed`, and 0 to the padding.
  template <class Compute>
  __device__ void writeRow(float* packed, Compute compute) const {
    for (int j = getLane(); j < columnCount; j += kWarpSize)
      packed[packedOffset + j] = j < unvisitedCount ? compute(j, scores[j]) : 0;
  }
  __device__ float computeChosenLogProbability() const {
    return softmax.computeLogProbability(scores[unvisitedCount - 1]);
  }

  int columnCount;
  const float* scores;
  LogitMap toLogit;
  Softmax softmax;
};

__global__ void probabilityKernel(Distribution distribution, float* out) {
  if (WarpQuery::isOutOfRange(distribution.set)) return;
  const Choice choice(distribution);
  choice.writeRow(out, [&](int, float score) { return choice.softmax.computeProbability(score); });
}

__global__ void probabilityBackwardKernel(Distribution distribution, const float* upstream, float* dScores) {
  if (WarpQuery::isOutOfRange(distribution.set)) return;
  const Choice choice(distribution);
  const float* gradients = upstream + choice.packedOffset;
  float mean = 0;
  for (int j = getLane(); j < choice.unvisitedCount; j += kWarpSize)
    mean += choice.softmax.computeProbability(choice.scores[j]) * gradients[j];
  mean = sumLanes(mean);
  choice.writeRow(dScores, [&](int j, float score) {
    return choice.softmax.computeProbability(score) * (gradients[j] - mean) *
           choice.toLogit.computeSlope(score);
  });
}

__global__ void actionKernel(Distribution distribution, float epsilon, float* logProbabilities,
                             float* entropies) {
  if (WarpQuery::isOutOfRange(distribution.set)) return;
  const Choice choice(distribution);
  if (getLane() != 0) return;
  const float chosen = choice.computeChosenLogProbability();
  logProbabilities[choice.index] =
      epsilon > 0 ? logf((1 - epsilon) * computeExp(chosen) + epsilon / choice.unvisitedCount) : chosen;
  entropies[choice.index] = choice.softmax.getEntropy();
}

__global__ void actionBackwardKernel(Distribution distribution, float epsilon, const float* dLogProbabilities,
                                     const float* dEntropies, float* dScores) {
  if (WarpQuery::isOutOfRange(distribution.set)) return;
  float dChosen = dLogProbabilities[getWarpInGrid()];
  const float dEntropy = dEntropies[getWarpInGrid()];
  const Choice choice(distribution);
  if (epsilon > 0) {
    const float policyTerm = (1 - epsilon) * computeExp(choice.computeChosenLogProbability());
    dChosen *= policyTerm / (policyTerm + epsilon / choice.unvisitedCount);
  }
  choice.writeRow(dScores, [&](int j, float score) {
    const float logProbability = choice.softmax.computeLogProbability(score);
    const float dLogit =
        (j == choice.unvisitedCount - 1 ? dChosen : 0) -
        computeExp(logProbability) * (dChosen + dEntropy * (logProbability + choice.softmax.getEntropy()));
    return dLogit * choice.toLogit.computeSlope(score);
  });
}

}  // namespace

void computeProbabilities(Stream stream, const Distribution& distribution, float* out) {
  launch(stream, probabilityKernel, makeQueryLaunch(distribution.set), distribution, out);
}

void computeProbabilitiesBackward(Stream stream, const Distribution& distribution, const float* upstream,
                                  float* dScores) {
  launch(stream, probabilityBackwardKernel, makeQueryLaunch(distribution.set), distribution, upstream,
         dScores);
}

void evaluateActions(Stream stream, const Distribution& distribution, float epsilon, float* logProbabilities,
                     float* entropies) {
  launch(stream, actionKernel, makeQueryLaunch(distribution.set), distribution, epsilon, logProbabilities,
         entropies);
}

void evaluateActionsBackward(Stream stream, const Distribution& distribution, float epsilon,
                             const float* dLogProbabilities, const float* dEntropies, float* dScores) {
  launch(stream, actionBackwardKernel, makeQueryLaunch(distribution.set), distribution, epsilon,
         dLogProbabilities, dEntropies, dScores);
}

}  // namespace tourlab::kernels::cuda
