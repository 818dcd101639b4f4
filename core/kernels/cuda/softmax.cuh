#pragma once

#include "core/kernels/cuda/warp.cuh"

namespace tourlab::kernels::cuda {

/// The map from a score to its logit, which is increasing.
struct LogitMap {
  float clip;  ///< 0: no tanh
  float inverseTemperature = 1;

  __device__ float operator()(float score) const {
    return (clip > 0 ? clip * computeTanh(score) : score) * inverseTemperature;
  }
  __device__ float computeSlope(float score) const {
    const float tanh = computeTanh(score);
    return (clip > 0 ? clip * (1 - tanh * tanh) : 1) * inverseTemperature;
  }
};

/// The softmax of one row of scores. All lanes of a warp construct it together.
class Softmax {
 public:
  __device__ Softmax(const float* scores, int count, LogitMap toLogit) : toLogit_(toLogit) {
    float maxScore = -INFINITY;
#pragma unroll 4
    for (int j = getLane(); j < count; j += kWarpSize) maxScore = fmaxf(maxScore, scores[j]);
    maxLogit_ = toLogit(findLaneMax(maxScore));
    float sum = 0;
    float weightedSum = 0;
    for (int j = getLane(); j < count; j += kWarpSize) {
      const float logit = toLogit(scores[j]) - maxLogit_;
      sum += computeExp(logit);
      weightedSum += computeExp(logit) * logit;
    }
    sum = sumLanes(sum);
    logSum_ = logf(sum);
    entropy_ = logSum_ - sumLanes(weightedSum) / sum;
  }

  __device__ float computeLogProbability(float score) const { return toLogit_(score) - maxLogit_ - logSum_; }
  __device__ float computeProbability(float score) const { return computeExp(computeLogProbability(score)); }
  __device__ float getEntropy() const { return entropy_; }

 private:
  LogitMap toLogit_;
  float maxLogit_;
  float logSum_;
  float entropy_;
};

}  // namespace tourlab::kernels::cuda
