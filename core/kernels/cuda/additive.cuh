#pragma once

#include "core/kernels/cuda/warp.cuh"

namespace tourlab::kernels::cuda {

/// The number of lanes that compute one additive score.
inline constexpr int kLanesPerScore = 8;

__device__ inline const float4* asVectors(const float* row) { return reinterpret_cast<const float4*>(row); }

__device__ inline float4 computeTanhOfSum(float4 a, float4 b) {
  return {computeTanh(a.x + b.x), computeTanh(a.y + b.y), computeTanh(a.z + b.z), computeTanh(a.w + b.w)};
}

/// Returns v · tanh(key + query). The whole warp calls it, with one key for each group of kLanesPerScore
/// lanes.
__device__ inline float computeAdditiveScore(const float* key, const float* query, const float* v,
                                             int width) {
  float sum = 0;
#pragma unroll 2
  for (int i = getLane() % kLanesPerScore; i < width / 4; i += kLanesPerScore) {
    const float4 tanh = computeTanhOfSum(asVectors(key)[i], asVectors(query)[i]);
    const float4 weight = asVectors(v)[i];
    sum += weight.x * tanh.x + weight.y * tanh.y + weight.z * tanh.z + weight.w * tanh.w;
  }
  return sumLanes<kLanesPerScore>(sum);
}

}  // namespace tourlab::kernels::cuda
