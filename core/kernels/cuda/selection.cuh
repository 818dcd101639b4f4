#pragma once

#include "core/kernels/cuda/rollout.h"
#include "core/kernels/cuda/softmax.cuh"

// The selection of one rollout's next city, by one warp. Scores are packed, and in shared memory.

namespace tourlab::kernels::cuda {

/// Returns the first column with the highest score.
__device__ inline int findBestColumn(const float* scores, int count) {
  float best = -INFINITY;
  for (int j = getLane(); j < count; j += kWarpSize) best = fmaxf(best, scores[j]);
  best = findLaneMax(best);
  int column = count - 1;
  for (int j = getLane(); j < count; j += kWarpSize) {
    if (scores[j] == best) column = min(column, j);
  }
  return __reduce_min_sync(kAllLanes, column);
}

/// Returns the first column whose cumulative probability exceeds `uniform`, or else the last. It overwrites
/// `scores`. Each lane takes consecutive columns, so that one scan over the warp suffices.
__device__ inline int sampleColumn(float* scores, int count, LogitMap toLogit, float uniform) {
  const int first = getLane() * divideUp(count, kWarpSize);
  const int end = min(count, first + divideUp(count, kWarpSize));
  float maxScore = -INFINITY;
  for (int j = first; j < end; ++j) maxScore = fmaxf(maxScore, scores[j]);
  const float maxLogit = toLogit(findLaneMax(maxScore));
  float laneSum = 0;
  for (int j = first; j < end; ++j) scores[j] = laneSum += computeExp(toLogit(scores[j]) - maxLogit);
  float cumulativeSum = laneSum;
#pragma unroll
  for (int offset = 1; offset < kWarpSize; offset *= 2) {
    const float earlier = __shfl_up_sync(kAllLanes, cumulativeSum, offset);
    if (getLane() >= offset) cumulativeSum += earlier;
  }
  const float threshold =
      uniform * __shfl_sync(kAllLanes, cumulativeSum, kWarpSize - 1) - (cumulativeSum - laneSum);
  int column = count - 1;
  for (int j = end - 1; j >= first && scores[j] > threshold; --j) column = j;
  return __reduce_min_sync(kAllLanes, column);
}

/// One action's random numbers.
struct Draw {
  __device__ Draw(const Rollouts& rollouts, int instance, int rollout, int step) {
    const int64_t action =
        (int64_t{instance} * (rollouts.cityCount - 1) + step) * rollouts.rolloutCount + rollout;
    if (rollouts.drawCount > 0) uniform = rollouts.draws[action * rollouts.drawCount];
    if (rollouts.drawCount > 1) randomColumn = rollouts.draws[action * rollouts.drawCount + 1];
  }

  float uniform = 0;
  float randomColumn = -1;
};

/// Selects one of `count` unvisited cities, and swaps it to `order[count - 1]`, by lane 0. It overwrites
/// `scores`.
__device__ inline void visitNextCity(const Rollouts& rollouts, Draw draw, float* scores, int count,
                                     int* order) {
  int column =
      rollouts.isStochastic
          ? sampleColumn(scores, count, {rollouts.clip, __fdividef(1, rollouts.temperature)}, draw.uniform)
          : findBestColumn(scores, count);
  if (draw.randomColumn >= 0) column = static_cast<int>(draw.randomColumn);
  if (getLane() != 0) return;
  const int city = order[column];
  order[column] = order[count - 1];
  order[count - 1] = city;
}

}  // namespace tourlab::kernels::cuda
