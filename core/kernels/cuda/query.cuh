#pragma once

#include "core/kernels/cuda/warp.cuh"

namespace tourlab::kernels::cuda {

/// One query of an UnvisitedSet, in a kernel that has a warp for each.
struct WarpQuery {
  /// Whether this warp is beyond the last query.
  __device__ static bool isOutOfRange(const UnvisitedSet& set) {
    return getWarpInGrid() >= set.getQueryCount();
  }

  __device__ explicit WarpQuery(const UnvisitedSet& set)
      : index(getWarpInGrid()),
        rollout(getWarpInGrid() / set.stepCount),
        step(getWarpInGrid() % set.stepCount),
        unvisitedCount(set.getUnvisitedCount(step)),
        order(set.getOrder(rollout)),
        packedOffset(index * set.unvisitedCount),
        denseOffset(index * set.cityCount) {}

  int64_t index;
  int rollout;
  int step;
  int unvisitedCount;
  const std::int32_t* order;
  int64_t packedOffset;
  int64_t denseOffset;
};

inline LaunchShape makeQueryLaunch(const UnvisitedSet& set) { return makeWarpLaunch(set.getQueryCount()); }

}  // namespace tourlab::kernels::cuda
