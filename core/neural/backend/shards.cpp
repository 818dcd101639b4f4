#include "core/neural/backend/shards.h"

#include <algorithm>

#include "core/neural/backend/threads.h"

namespace tourlab::neural {
namespace {

std::int64_t divideUp(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

}  // namespace

ShardSizes ShardSizes::fitCache(const ModelConfig& model, std::int64_t cityCount, std::int64_t rolloutCount) {
  if (model.isStepEncoder()) {
    // Its kernel processes one state at a time, so a shard only has to amortise the calls of each step.
    constexpr std::int64_t kStatesPerCall = 16;
    constexpr std::int64_t kMaxQueries = 20'000;
    const std::int64_t count =
        std::max<std::int64_t>(1, std::min(kStatesPerCall, kMaxQueries / cityCount) / rolloutCount);
    return {count, count};
  }
  // Measured with an L2 cache of 1.25 MiB: shards small enough to fit it are slower, because each step of
  // each shard has a fixed cost. A model without an encoder stores far less for each city.
  const std::int64_t cityBudget = model.encoderLayers > 0 ? 800 : 3200;
  constexpr std::int64_t kQueriesInCache = 10'000;
  // An LSTM reads its weights at every step, so a shard needs several sequences to amortise that.
  const std::int64_t minSequences = model.rnnLayers > 0 ? 8 : 1;
  const std::int64_t encodedCount =
      std::max({cityBudget / cityCount, minSequences / rolloutCount, std::int64_t{1}});
  return {encodedCount,
          std::clamp<std::int64_t>(kQueriesInCache / (cityCount * rolloutCount), 1, encodedCount)};
}

ShardSizes ShardSizes::select(const Capabilities& capabilities, const ModelConfig& model,
                              std::int64_t cityCount, std::int64_t rolloutCount) {
  if (capabilities.shardsForCache) return fitCache(model, cityCount, rolloutCount);
  if (model.isStepEncoder()) {
    constexpr std::int64_t kStatesPerCall = 8192;
    constexpr std::int64_t kMaxQueries = 1 << 21;
    const std::int64_t count =
        std::max<std::int64_t>(1, std::min(kStatesPerCall, kMaxQueries / cityCount) / rolloutCount);
    return {count, count};
  }
  const std::int64_t floatsPerPair = model.decoder == DecoderKind::Pointer ? model.width : model.heads;
  const std::int64_t floatsPerQuery = std::max(cityCount * floatsPerPair, 4 * model.width);
  const std::int64_t count =
      std::max<std::int64_t>(1, capabilities.maxTensorFloats / (cityCount * rolloutCount * floatsPerQuery));
  return {count, count};
}

Sharding::Sharding(std::int64_t instanceCount, std::int64_t maxShardSize, int threads)
    : instanceCount_(instanceCount),
      workerCount_(static_cast<int>(std::min<std::int64_t>(threads, instanceCount))),
      shardCount_(std::min(instanceCount,
                           divideUp(divideUp(instanceCount, workerCount_), maxShardSize) * workerCount_)) {}

Shard Sharding::getShard(std::int64_t index) const {
  const std::int64_t first = index * instanceCount_ / shardCount_;
  return {first, (index + 1) * instanceCount_ / shardCount_ - first};
}

void Sharding::forEachShard(const std::function<void(int, Shard)>& job) const {
  runOnEachWorker(workerCount_, [&](int worker) {
    for (std::int64_t shard = worker * shardCount_ / workerCount_;
         shard < (worker + 1) * shardCount_ / workerCount_; ++shard)
      job(worker, getShard(shard));
  });
}

}  // namespace tourlab::neural
