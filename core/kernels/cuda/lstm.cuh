#pragma once

#include "core/kernels/cuda/lstm.h"
#include "core/kernels/cuda/warp.cuh"

// An LSTM step by one block, which has a thread for each unit of each gate.

namespace tourlab::kernels::cuda {

inline constexpr int kGateCount = 4;
inline constexpr int kCandidateGate = 2;
inline constexpr int kLstmThreadCount = kGateCount * kMaxLstmWidth;

__device__ inline int getGate() { return threadIdx.x / kMaxLstmWidth; }
__device__ inline int getUnit() { return threadIdx.x % kMaxLstmWidth; }

/// One thread's column of a matrix that multiplies a vector at every step. The whole matrix is as large as a
/// multiprocessor's registers, so they hold its first rows and the L1 cache holds the rest.
class CachedColumn {
 public:
  /// `length` is a multiple of 16, and 0 in an idle thread.
  __device__ CachedColumn(const float* first, int stride, int length)
      : first_(first), stride_(stride), length_(length) {
#pragma unroll
    for (int i = 0; i < kCachedLength; ++i) cached_[i] = i < length ? first[i * stride] : 0;
  }

  /// `vector` has kMaxLstmWidth finite values, and is aligned to 16 bytes.
  __device__ float computeDot(const float* vector) const {
    float sums[2] = {};
#pragma unroll
    for (int i = 0; i < kCachedLength; i += 4) {
      const float4 x = *reinterpret_cast<const float4*>(vector + i);
      sums[0] = fmaf(x.y, cached_[i + 1], fmaf(x.x, cached_[i], sums[0]));
      sums[1] = fmaf(x.w, cached_[i + 3], fmaf(x.z, cached_[i + 2], sums[1]));
    }
#pragma unroll 1
    for (int group = kCachedLength; group < length_; group += 16) {
#pragma unroll
      for (int i = group; i < group + 16; i += 4) {
        const float4 x = *reinterpret_cast<const float4*>(vector + i);
        const float* weights = first_ + i * stride_;
        sums[0] = fmaf(x.y, __ldg(weights + stride_), fmaf(x.x, __ldg(weights), sums[0]));
        sums[1] = fmaf(x.w, __ldg(weights + 3 * stride_), fmaf(x.z, __ldg(weights + 2 * stride_), sums[1]));
      }
    }
    return sums[0] + sums[1];
  }

 private:
  static constexpr int kCachedLength = 80;

  const float* first_;
  int stride_;
  int length_;
  float cached_[kCachedLength];
};

struct alignas(16) LstmSharedState {
  float hidden[kMaxLstmWidth];
  float cells[kMaxLstmWidth];
  float gates[kGateCount][kMaxLstmWidth];
};

/// Advances an LstmSharedState from zero. All threads of the block call each function, which ends in a
/// barrier.
class LstmCell {
 public:
  __device__ LstmCell(LstmSharedState& state, const float* recurrent, int width)
      : state_(state),
        width_(width),
        column_(recurrent + getGate() * width + getUnit(), kGateCount * width,
                getUnit() < width ? width : 0) {
    if (getGate() == 0) state.hidden[getUnit()] = state.cells[getUnit()] = 0;
    __syncthreads();
  }

  /// `inputs` is the row of input terms.
  __device__ void advance(const float* inputs) const {
    const int unit = getUnit();
    const float input = unit < width_ ? inputs[getGate() * width_ + unit] : 0;
    const float sum = column_.computeDot(state_.hidden) + input;
    state_.gates[getGate()][unit] = getGate() == kCandidateGate ? computeTanh(sum) : computeSigmoid(sum);
    __syncthreads();
    if (getGate() == 0 && unit < width_) {
      const auto& gates = state_.gates;
      const float cell = gates[0][unit] * gates[2][unit] + gates[1][unit] * state_.cells[unit];
      state_.cells[unit] = cell;
      state_.hidden[unit] = gates[3][unit] * computeTanh(cell);
    }
    __syncthreads();
  }

 private:
  LstmSharedState& state_;
  int width_;
  CachedColumn column_;
};

}  // namespace tourlab::kernels::cuda
