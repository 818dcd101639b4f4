#pragma once

#include <cstdint>

namespace tourlab::neural {

/// How code outside the backend must drive an implementation of Operations. The defaults describe a CPU.
struct Capabilities {
  /// The host may read and write tensor elements during a step. Otherwise random numbers are drawn before the
  /// step and actions are selected by tensor operations, so that the device never waits for the host.
  bool allowsHostAccess = true;
  /// A batch is split into shards that fit a core's cache, rather than processed whole.
  bool shardsForCache = true;
  /// Shards and optimiser updates are spread over worker threads.
  bool usesWorkerThreads = true;
  /// The decoder may use `computeTableAttention`. This needs host access, to check the range of the logits.
  bool supportsLogitTables = true;
  /// Repeated training steps are captured and replayed by a CudaGraphRunner. This excludes host access.
  bool capturesSteps = false;
  /// The largest tensor of a shard, unless `shardsForCache`.
  std::int64_t maxTensorFloats = std::int64_t{1} << 28;

  int getWorkerCount(int threads) const { return usesWorkerThreads ? threads : 1; }
};

}  // namespace tourlab::neural
