#include <algorithm>

#include "core/kernels/cuda/dense.h"
#include "core/kernels/cuda/warp.cuh"
#include "core/kernels/views.h"

namespace tourlab::kernels::cuda {
namespace {

// A column kernel's block covers kWarpSize columns, and each of its warps takes every (warps in the grid)th
// row.
constexpr int kColumnWarps = 8;

LaunchShape makeColumnLaunch(Extent extent) {
  constexpr int kRowsPerWarp = 8;
  constexpr int kMaxRowBlocks = 1024;
  return {dim3(std::min(divideUp(extent.rowCount, kRowsPerWarp * kColumnWarps), kMaxRowBlocks),
               divideUp(extent.width, kWarpSize)),
          kColumnWarps * kWarpSize};
}

__device__ int getColumn() { return blockIdx.y * kWarpSize + getLane(); }

// Calls `visit(index)` for this thread's elements, all of which are in `getColumn()`.
template <class Visit>
__device__ void forEachInColumn(Extent extent, Visit visit) {
  if (getColumn() >= extent.width) return;
#pragma unroll 4
  for (int row = getWarpInGrid(); row < extent.rowCount; row += gridDim.x * kColumnWarps)
    visit(int64_t{row} * extent.width + getColumn());
}

__device__ void addColumnSum(Extent extent, float threadSum, float* sums) {
  __shared__ float warpSums[kColumnWarps][kWarpSize];
  warpSums[getWarpInBlock()][getLane()] = threadSum;
  __syncthreads();
  if (getWarpInBlock() == 0 && getColumn() < extent.width) {
    for (int warp = 1; warp < kColumnWarps; ++warp) threadSum += warpSums[warp][getLane()];
    atomicAdd(sums + getColumn(), threadSum);
  }
  __syncthreads();
}

__global__ void addBiasKernel(Extent extent, const float* __restrict__ bias, bool relu,
                              float* __restrict__ x) {
  const float offset = bias != nullptr && getColumn() < extent.width ? bias[getColumn()] : 0;
  forEachInColumn(extent, [&](int64_t i) {
    const float sum = x[i] + offset;
    x[i] = relu && sum < 0 ? 0 : sum;
  });
}

__global__ void addBiasBackwardKernel(Extent extent, const float* __restrict__ gradient,
                                      const float* __restrict__ activations,
                                      float* __restrict__ maskedGradient, float* sums) {
  float sum = 0;
  if (activations == nullptr) {
    forEachInColumn(extent, [&](int64_t i) { sum += gradient[i]; });
  } else {
    forEachInColumn(extent, [&](int64_t i) {
      const float value = gradient[i];
      sum += maskedGradient[i] = activations[i] > 0 ? value : 0;
    });
  }
  addColumnSum(extent, sum, sums);
}

constexpr int countGroups(const Norm& norm) {
  return norm.groupRowCount == 0 ? norm.extent.rowCount
                                 : norm.extent.rowCount / norm.groupRowCount * norm.extent.width;
}

// The elements that are normalised together. One warp processes them.
class NormGroup {
 public:
  __device__ NormGroup(const Norm& norm, int group)
      : isRow_(norm.groupRowCount == 0),
        size_(isRow_ ? norm.extent.width : norm.groupRowCount),
        stride_(isRow_ ? 1 : norm.extent.width),
        column_(group % stride_),
        first_(int64_t{group / stride_} * size_ * stride_ + column_) {}

  // Calls `visit(index, column)` for this lane's elements.
  template <class Visit>
  __device__ void forEach(Visit visit) const {
#pragma unroll 4
    for (int i = getLane(); i < size_; i += kWarpSize) visit(first_ + i * stride_, isRow_ ? i : column_);
  }
  __device__ float computeMean(float laneSum) const { return sumLanes(laneSum) / size_; }

 private:
  bool isRow_;
  int size_;
  int stride_;
  int column_;
  int64_t first_;
};

__global__ void normaliseKernel(Norm norm, const float* __restrict__ x, const float* __restrict__ residual,
                                const float* __restrict__ bias, float* __restrict__ out) {
  if (getWarpInGrid() >= countGroups(norm)) return;
  const NormGroup group(norm, getWarpInGrid());
  const auto loadSum = [&](int64_t i) { return x[i] + residual[i]; };
  float sum = 0;
  group.forEach([&](int64_t i, int) { sum += loadSum(i); });
  const float mean = group.computeMean(sum);
  float squares = 0;
  group.forEach([&](int64_t i, int) { squares += (loadSum(i) - mean) * (loadSum(i) - mean); });
  const float scale = rsqrtf(group.computeMean(squares) + kNormEpsilon);
  if (getLane() == 0) norm.scales[getWarpInGrid()] = scale;
  group.forEach([&](int64_t i, int column) {
    const float normalised = (loadSum(i) - mean) * scale;
    norm.normalised[i] = normalised;
    out[i] = normalised * norm.gain[column] + bias[column];
  });
}

__global__ void normaliseBackwardKernel(Norm norm, const float* __restrict__ upstream,
                                        float* __restrict__ dSum) {
  if (getWarpInGrid() >= countGroups(norm)) return;
  const NormGroup group(norm, getWarpInGrid());
  float sum = 0;
  float productSum = 0;
  group.forEach([&](int64_t i, int column) {
    const float gradient = upstream[i] * norm.gain[column];
    sum += gradient;
    productSum += gradient * norm.normalised[i];
  });
  const float mean = group.computeMean(sum);
  const float productMean = group.computeMean(productSum);
  const float scale = norm.scales[getWarpInGrid()];
  group.forEach([&](int64_t i, int column) {
    dSum[i] = scale * (upstream[i] * norm.gain[column] - mean - norm.normalised[i] * productMean);
  });
}

__global__ void affineBackwardKernel(Norm norm, const float* __restrict__ upstream, float* dGain,
                                     float* dBias) {
  float sum = 0;
  float productSum = 0;
  forEachInColumn(norm.extent, [&](int64_t i) {
    sum += upstream[i];
    productSum += upstream[i] * norm.normalised[i];
  });
  addColumnSum(norm.extent, sum, dBias);
  addColumnSum(norm.extent, productSum, dGain);
}

}  // namespace

void addBias(Stream stream, Extent extent, const float* bias, bool relu, float* x) {
  launch(stream, addBiasKernel, makeColumnLaunch(extent), extent, bias, relu, x);
}

void addBiasBackward(Stream stream, Extent extent, const float* gradient, const float* activations,
                     float* maskedGradient, float* sums) {
  launch(stream, addBiasBackwardKernel, makeColumnLaunch(extent), extent, gradient, activations,
         maskedGradient, sums);
}

void addAndNormalise(Stream stream, const Norm& norm, const float* x, const float* residual,
                     const float* bias, float* out) {
  launch(stream, normaliseKernel, makeWarpLaunch(countGroups(norm)), norm, x, residual, bias, out);
}

void addAndNormaliseBackward(Stream stream, const Norm& norm, const float* upstream, float* dSum,
                             float* dGain, float* dBias) {
  launch(stream, normaliseBackwardKernel, makeWarpLaunch(countGroups(norm)), norm, upstream, dSum);
  launch(stream, affineBackwardKernel, makeColumnLaunch(norm.extent), norm, upstream, dGain, dBias);
}

}  // namespace tourlab::kernels::cuda
