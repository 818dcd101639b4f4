// The backward pass recomputes each tanh twice, once for the queries and once for the keys, so that every sum
// stays in a register.

#include "core/kernels/cuda/additive.cuh"
#include "core/kernels/cuda/additive.h"
#include "core/kernels/cuda/query.cuh"

namespace tourlab::kernels::cuda {
namespace {

__device__ void addScaled(float4& sum, float scale, float4 x) {
  sum = {sum.x + scale * x.x, sum.y + scale * x.y, sum.z + scale * x.z, sum.w + scale * x.w};
}
__device__ float4 multiplyElements(float4 a, float4 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
__device__ float4 computeTanhSlope(float4 tanh) {
  return {1 - tanh.x * tanh.x, 1 - tanh.y * tanh.y, 1 - tanh.z * tanh.z, 1 - tanh.w * tanh.w};
}

// A warp takes every (gridDim.y)th group of one query's columns.
__global__ void additiveKernel(AdditiveScores scores, float* __restrict__ out) {
  constexpr int kScoresPerWarp = kWarpSize / kLanesPerScore;
  const UnvisitedSet& set = scores.set;
  if (WarpQuery::isOutOfRange(set)) return;
  const WarpQuery query(set);
  const float* keys = scores.keys + set.getCityRow(query.rollout, 0) * scores.width;
  for (int first = blockIdx.y * kScoresPerWarp; first < set.unvisitedCount;
       first += gridDim.y * kScoresPerWarp) {
    const int j = first + getLane() / kLanesPerScore;
    float score = 0;
    if (first < query.unvisitedCount) {
      score = computeAdditiveScore(keys + query.order[min(j, query.unvisitedCount - 1)] * scores.width,
                                   scores.queries + query.index * scores.width, scores.v, scores.width);
    }
    if (getLane() % kLanesPerScore == 0 && j < set.unvisitedCount)
      out[query.packedOffset + j] = j < query.unvisitedCount ? score : 0;
  }
}

__global__ void additiveQueryBackwardKernel(AdditiveScores scores, const float* __restrict__ upstream,
                                            float4* __restrict__ dQueries, float4* __restrict__ dVTerms) {
  if (WarpQuery::isOutOfRange(scores.set)) return;
  const WarpQuery query(scores.set);
  const int vectorCount = scores.width / 4;
  const float4* keys = asVectors(scores.keys) + scores.set.getCityRow(query.rollout, 0) * vectorCount;
  for (int i = getLane(); i < vectorCount; i += kWarpSize) {
    const float4 own = asVectors(scores.queries)[query.index * vectorCount + i];
    float4 slopeSum{};
    float4 tanhSum{};
#pragma unroll 8
    for (int j = 0; j < query.unvisitedCount; ++j) {
      const float gradient = upstream[query.packedOffset + j];
      const float4 tanh = computeTanhOfSum(own, keys[query.order[j] * vectorCount + i]);
      addScaled(slopeSum, gradient, computeTanhSlope(tanh));
      addScaled(tanhSum, gradient, tanh);
    }
    dQueries[query.index * vectorCount + i] = multiplyElements(slopeSum, asVectors(scores.v)[i]);
    dVTerms[query.index * vectorCount + i] = tanhSum;
  }
}

// A warp takes one packed column of one rollout.
__global__ void additiveKeyBackwardKernel(AdditiveScores scores, const float* __restrict__ upstream,
                                          float* __restrict__ dKeys) {
  const UnvisitedSet& set = scores.set;
  const int rollout = getWarpInGrid() / set.unvisitedCount;
  const int column = getWarpInGrid() % set.unvisitedCount;
  if (rollout >= set.getTotalRolloutCount()) return;
  const int vectorCount = scores.width / 4;
  const int stepCount = set.shrinks ? min(set.stepCount, set.unvisitedCount - column) : set.stepCount;
  const int64_t keyRow = set.getCityRow(rollout, set.getOrder(rollout)[column]);
  const int64_t firstQuery = int64_t{rollout} * set.stepCount;
  const float* gradients = upstream + firstQuery * set.unvisitedCount + column;
  const float4* queries = asVectors(scores.queries) + firstQuery * vectorCount;
  for (int i = getLane(); i < vectorCount; i += kWarpSize) {
    const float4 own = asVectors(scores.keys)[keyRow * vectorCount + i];
    float4 slopeSum{};
#pragma unroll 4
    for (int step = 0; step < stepCount; ++step) {
      addScaled(slopeSum, gradients[step * set.unvisitedCount],
                computeTanhSlope(computeTanhOfSum(own, queries[step * vectorCount + i])));
    }
    const float4 gradient = multiplyElements(slopeSum, asVectors(scores.v)[i]);
    float* target = dKeys + keyRow * scores.width + 4 * i;
    atomicAdd(target, gradient.x);
    atomicAdd(target + 1, gradient.y);
    atomicAdd(target + 2, gradient.z);
    atomicAdd(target + 3, gradient.w);
  }
}

}  // namespace

void computeAdditiveScores(Stream stream, const AdditiveScores& scores, float* out) {
  // With one query for each rollout there are too few warps to fill the device, so the columns are split too.
  constexpr int kColumnSplits = 8;
  LaunchShape shape = makeQueryLaunch(scores.set);
  if (scores.set.stepCount == 1) shape.blocks.y = kColumnSplits;
  launch(stream, additiveKernel, shape, scores, out);
}

void computeAdditiveScoresBackward(Stream stream, const AdditiveScores& scores, const float* upstream,
                                   float* dKeys, float* dQueries, float* dVTerms) {
  const UnvisitedSet& set = scores.set;
  launch(stream, additiveQueryBackwardKernel, makeWarpLaunch(set.getQueryCount(), 2), scores, upstream,
         reinterpret_cast<float4*>(dQueries), reinterpret_cast<float4*>(dVTerms));
  launch(stream, additiveKeyBackwardKernel,
         makeWarpLaunch(int64_t{set.getTotalRolloutCount()} * set.unvisitedCount), scores, upstream, dKeys);
}

}  // namespace tourlab::kernels::cuda
