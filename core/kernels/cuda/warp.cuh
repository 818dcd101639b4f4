#pragma once

#include <cmath>

#include "core/kernels/cuda/intrinsics.cuh"

// Reductions over a warp, and the scalar functions that several kernels use.

namespace tourlab::kernels::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;
inline constexpr float kLog2E = 1.4426950408889634F;

__device__ inline int getLane() { return threadIdx.x % kWarpSize; }
__device__ inline int getWarpInBlock() { return threadIdx.x / kWarpSize; }
__device__ inline int getWarpInGrid() { return blockIdx.x * (blockDim.x / kWarpSize) + getWarpInBlock(); }

/// Returns a launch with at least `warpCount` warps; see `getWarpInGrid`.
inline LaunchShape makeWarpLaunch(int64_t warpCount, int warpsPerBlock = 8) {
  return {dim3(static_cast<unsigned>(divideUp(warpCount, warpsPerBlock))), warpsPerBlock * kWarpSize};
}

/// Returns, in every lane, the sum over its group of `kLanes` consecutive lanes.
template <int kLanes = kWarpSize, class Value>
__device__ Value sumLanes(Value value) {
#pragma unroll
  for (int offset = kLanes / 2; offset > 0; offset /= 2) value += __shfl_xor_sync(kAllLanes, value, offset);
  return value;
}

template <int kLanes = kWarpSize>
__device__ float findLaneMax(float value) {
#pragma unroll
  for (int offset = kLanes / 2; offset > 0; offset /= 2)
    value = fmaxf(value, __shfl_xor_sync(kAllLanes, value, offset));
  return value;
}

__device__ inline float computeExp(float x) { return computeExp2(x * kLog2E); }
__device__ inline float computeSigmoid(float x) { return __fdividef(1, 1 + computeExp2(-kLog2E * x)); }
/// The absolute error is about 2^-22.
__device__ inline float computeTanh(float x) { return 1 - __fdividef(2, 1 + computeExp2(2 * kLog2E * x)); }
__device__ inline float computeDistance(float2 a, float2 b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

}  // namespace tourlab::kernels::cuda
