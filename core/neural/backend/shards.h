#pragma once

#include <cstdint>
#include <functional>

#include "core/config/config.h"
#include "core/neural/backend/capabilities.h"

namespace tourlab::neural {

/// A range of instances that one worker processes from start to finish.
struct Shard {
  std::int64_t first;
  std::int64_t count;
};

/// The maximum number of instances in a shard, for each stage of the policy.
struct ShardSizes {
  /// Returns sizes that fit one core's fraction of the last-level cache.
  static ShardSizes fitCache(const ModelConfig& model, std::int64_t cityCount, std::int64_t rolloutCount);
  /// Returns `fitCache` if the backend shards for the cache, and otherwise the largest sizes that keep every
  /// tensor within `Capabilities::maxTensorFloats`.
  static ShardSizes select(const Capabilities& capabilities, const ModelConfig& model, std::int64_t cityCount,
                           std::int64_t rolloutCount);

  std::int64_t encoded;  ///< large enough to amortise reading the encoder's weights
  std::int64_t decoded;  ///< smaller than `encoded` if there are many rollouts
};

/// Returns how many of `threads` to use for decoding `rolloutCount` rollouts. One rollout of a step encoder
/// has only small operations, which more threads would slow down.
inline int limitDecodingThreads(const ModelConfig& model, std::int64_t rolloutCount, int threads) {
  return model.isStepEncoder() && rolloutCount == 1 ? 1 : threads;
}

/// Splits a batch into shards that fit the cache. That is faster than splitting each small operation
/// over threads, and bounds the memory for any batch size. Shards are assigned to workers statically, so sums
/// of their results are reproducible.
class Sharding {
 public:
  Sharding(std::int64_t instanceCount, std::int64_t maxShardSize, int threads);

  int getWorkerCount() const { return workerCount_; }
  std::int64_t getShardCount() const { return shardCount_; }
  Shard getShard(std::int64_t index) const;

  void forEachShard(const std::function<void(int worker, Shard)>& job) const;

 private:
  std::int64_t instanceCount_;
  int workerCount_;
  std::int64_t shardCount_;
};

}  // namespace tourlab::neural
