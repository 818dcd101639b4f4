#include "core/kernels/cuda/packing.h"
#include "core/kernels/cuda/query.cuh"

namespace tourlab::kernels::cuda {
namespace {

__global__ void gatherKernel(UnvisitedSet set, int width, const float* __restrict__ table,
                             const float* __restrict__ offsets, float* __restrict__ out) {
  if (WarpQuery::isOutOfRange(set)) return;
  const WarpQuery query(set);
  const float* row =
      table + set.getCityRow(query.rollout, set.getCurrentCity(query.rollout, query.step)) * width;
#pragma unroll 4
  for (int i = getLane(); i < width; i += kWarpSize)
    out[query.index * width + i] =
        row[i] + (offsets != nullptr ? offsets[int64_t{query.rollout} * width + i] : 0);
}

// A thread takes one column of one rollout.
__global__ void gatherBackwardKernel(UnvisitedSet set, int width, const float* __restrict__ upstream,
                                     float* __restrict__ dTable, float* __restrict__ dOffsets) {
  constexpr int kBatch = 8;  // loads in flight
  const int rollout = blockIdx.x;
  const int column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column >= width) return;
  const float* gradients = upstream + int64_t{rollout} * set.stepCount * width + column;
  float* table = dTable + set.getCityRow(rollout, 0) * width + column;
  float sum = 0;
  for (int first = 0; first < set.stepCount; first += kBatch) {
    float values[kBatch];
    int cities[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const int step = min(first + i, set.stepCount - 1);
      values[i] = gradients[step * width];
      cities[i] = set.getCurrentCity(rollout, step);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i >= set.stepCount) break;
      sum += values[i];
      atomicAdd(table + cities[i] * width, values[i]);
    }
  }
  if (dOffsets != nullptr) dOffsets[int64_t{rollout} * width + column] = sum;
}

__global__ void distanceKernel(UnvisitedSet set, const float2* __restrict__ coordinates,
                               float* __restrict__ out) {
  if (WarpQuery::isOutOfRange(set)) return;
  const WarpQuery query(set);
  const float2* points = coordinates + set.getCityRow(query.rollout, 0);
  const float2 current = points[set.getCurrentCity(query.rollout, query.step)];
  for (int j = getLane(); j < set.unvisitedCount; j += kWarpSize)
    out[query.packedOffset + j] = computeDistance(current, points[query.order[j]]);
}

__global__ void packKernel(UnvisitedSet set, const float* __restrict__ dense, float* __restrict__ packed) {
  if (WarpQuery::isOutOfRange(set)) return;
  const WarpQuery query(set);
#pragma unroll 4
  for (int j = getLane(); j < set.unvisitedCount; j += kWarpSize)
    packed[query.packedOffset + j] = j < query.unvisitedCount ? dense[query.denseOffset + query.order[j]] : 0;
}

__global__ void unpackKernel(UnvisitedSet set, const float* __restrict__ packed, float* __restrict__ dense) {
  if (WarpQuery::isOutOfRange(set)) return;
  const WarpQuery query(set);
#pragma unroll 4
  for (int j = getLane(); j < set.cityCount; j += kWarpSize)
    dense[query.denseOffset + query.order[j]] = j < query.unvisitedCount ? packed[query.packedOffset + j] : 0;
}

}  // namespace

void gatherCurrentRows(Stream stream, const UnvisitedSet& set, int width, const float* table,
                       const float* offsets, float* out) {
  launch(stream, gatherKernel, makeQueryLaunch(set), set, width, table, offsets, out);
}

void gatherCurrentRowsBackward(Stream stream, const UnvisitedSet& set, int width, const float* upstream,
                               float* dTable, float* dOffsets) {
  constexpr int kThreadCount = 128;
  launch(stream, gatherBackwardKernel,
         {dim3(set.getTotalRolloutCount(), divideUp(width, kThreadCount)), kThreadCount}, set, width,
         upstream, dTable, dOffsets);
}

void computeDistances(Stream stream, const UnvisitedSet& set, const float* coordinates, float* out) {
  launch(stream, distanceKernel, makeQueryLaunch(set), set, reinterpret_cast<const float2*>(coordinates),
         out);
}

void packColumns(Stream stream, const UnvisitedSet& set, const float* dense, float* packed) {
  launch(stream, packKernel, makeQueryLaunch(set), set, dense, packed);
}

void unpackColumns(Stream stream, const UnvisitedSet& set, const float* packed, float* dense) {
  launch(stream, unpackKernel, makeQueryLaunch(set), set, packed, dense);
}

}  // namespace tourlab::kernels::cuda
