#include "core/neural/decoding/search.h"

#include <ATen/core/grad_mode.h>

#include <limits>
#include <mutex>

#include <atomic>
#include "core/neural/backend/shards.h"
#include "core/neural/backend/threads.h"
#include "core/neural/decoding/beam.h"
#include "core/neural/decoding/reconstruction.h"
#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/model/instance_tensors.h"
#include "core/support/names.h"

namespace tourlab {

std::string DecodeOptions::formatLabel() const {
  std::string text(getEnumName(kDecodeModeNames, mode));
  if (mode == DecodeMode::EpsilonGreedy) text += fmt::format(" {}", epsilon);
  if (mode == DecodeMode::Sample) text += fmt::format(" {} at temperature {}", samples, temperature);
  if (mode == DecodeMode::Beam) text += fmt::format(" {}", beamWidth);
  if (mode == DecodeMode::Reconstruct) text += fmt::format(" {}", iterationCount);
  return augment ? text + " + 8 symmetries" : text;
}

namespace neural {
namespace {

int getSymmetryCount(const Policy& policy, const DecodeOptions& options) {
  if (!options.augment) return 1;
  // Rotations do not change a step encoder's deterministic tours, so one reflection stands for all.
  const bool isRandom = options.mode == DecodeMode::Sample || options.mode == DecodeMode::EpsilonGreedy;
  return policy.getConfig().isStepEncoder() && !isRandom ? 2 : 8;
}

int64_t getRolloutCount(const DecodeOptions& options, int64_t cityCount) {
  if (options.mode == DecodeMode::Sample) return options.samples;
  if (options.mode == DecodeMode::Beam) return options.beamWidth;
  return options.mode == DecodeMode::Multistart ? cityCount : 1;
}

// The layout is centred, so the square's symmetries only swap and negate axes. Symmetry 0 is the identity.
Tensor applySymmetry(const Tensor& coordinates, int symmetry) {
  Tensor result = (symmetry & 4) != 0 ? coordinates.flip(2) : coordinates.clone();
  for (const int axis : {0, 1}) {
    if ((symmetry >> axis & 1) != 0) result.select(2, axis).neg_();
  }
  return result;
}

// Each instance's shortest tour so far.
class ShortestTours {
 public:
  ShortestTours(std::span<const Instance> instances, std::span<Tour> best)
      : instances_(instances),
        best_(best),
        lengths_(instances.size(), std::numeric_limits<double>::infinity()) {}

  // `tours` has the same number of consecutive tours for each instance.
  void update(std::vector<Tour> tours) {
    const std::size_t rolloutCount = tours.size() / instances_.size();
    for (std::size_t i = 0; i < tours.size(); ++i) {
      const std::size_t instance = i / rolloutCount;
      const double length = computeTourLength(instances_[instance], tours[i]);
      if (length >= lengths_[instance]) continue;
      lengths_[instance] = length;
      best_[instance] = std::move(tours[i]);
    }
  }

 private:
  std::span<const Instance> instances_;
  std::span<Tour> best_;
  std::vector<double> lengths_;
};

void decodeShard(const Policy& policy, const Tensor& coordinates, const DecodeOptions& options,
                 const SamplingOptions& sampling, ShortestTours& shortest) {
  constexpr int64_t kMaxRolloutsPerPass = 256;
  const int64_t cityCount = coordinates.size(1);
  const Features encoded = policy.embedAndEncode(coordinates);
  const bool isBeam = options.mode == DecodeMode::Beam;
  const int64_t rolloutCount = getRolloutCount(options, cityCount);
  const int64_t rolloutsPerPass = isBeam ? rolloutCount : kMaxRolloutsPerPass;
  const int64_t stride = options.mode == DecodeMode::Multistart ? 1 : 0;
  const Tensor startOffsets = policy.selectStartCities(encoded, coordinates);
  const auto firstCity = static_cast<int64_t>(options.startShift * static_cast<double>(cityCount));
  for (int64_t doneCount = 0; doneCount < rolloutCount; doneCount += rolloutsPerPass) {
    TspState state(policy.getOperations(),
                   {coordinates.size(0), std::min(rolloutsPerPass, rolloutCount - doneCount), cityCount,
                    firstCity + doneCount * stride, stride, startOffsets});
    if (isBeam) {
      runBeamSearch(policy, encoded, coordinates, state, sampling.stop);
    } else {
      rollOut(policy, encoded, coordinates, state, sampling);
    }
    shortest.update(state.getTours());
  }
}

// `firstIndex` is the index of `instances.front()` in the whole set.
void searchShard(const Policy& policy, std::span<const Instance> instances, std::size_t firstIndex,
                 const DecodeOptions& options, const ExecutionContext& execution, std::span<Tour> best) {
  const at::NoGradGuard noGradient;
  std::vector<Random> randoms;
  for (std::size_t i = 0; i < instances.size(); ++i)
    randoms.emplace_back(options.seed, RandomStream::Search, 0, firstIndex + i);
  SamplingOptions sampling{
      options.mode == DecodeMode::Sample ? Selection::Stochastic : Selection::EpsilonGreedy,
      options.mode == DecodeMode::EpsilonGreedy ? options.epsilon : 0, options.temperature, randoms,
      execution.stopToken};
  const int cityCount = instances.front().cityCount;
  if (execution.onProgress && !options.augment && getRolloutCount(options, cityCount) == 1)
    sampling.onProgress = [&](int64_t step) {
      execution.reportProgress(static_cast<double>(step) / cityCount);
    };
  const Tensor coordinates = makeCoordinateTensor(instances, policy.getConfig().getInputScaling())
                                 .to(policy.getOperations().getDevice());
  ShortestTours shortest(instances, best);
  for (int symmetry = 0; symmetry < getSymmetryCount(policy, options); ++symmetry) {
    decodeShard(policy, applySymmetry(coordinates, symmetry), options, sampling, shortest);
  }
}

// Calls `job(first, count)` for consecutive ranges of instances of equal size. A range has one instance, or
// at most `maxCityCount` cities in all.
void forEachGroup(std::span<const Instance> instances, int64_t maxCityCount,
                  const std::function<void(std::size_t, std::size_t)>& job) {
  for (std::size_t first = 0, count = 0; first < instances.size(); first += count) {
    const int cityCount = instances[first].cityCount;
    count = 1;
    while (first + count < instances.size() && instances[first + count].cityCount == cityCount &&
           static_cast<int64_t>(count + 1) * cityCount <= maxCityCount)
      ++count;
    job(first, count);
  }
}

// Returns the shards of all groups, the largest instances first, which balances the workers.
std::vector<Shard> listShards(const Policy& policy, std::span<const Instance> instances,
                              const DecodeOptions& options, int workerCount) {
  std::vector<Shard> shards;
  forEachGroup(instances, kMaxCitiesInSet, [&](std::size_t first, std::size_t count) {
    const int cityCount = instances[first].cityCount;
    const auto sizes = ShardSizes::select(policy.getCapabilities(), policy.getConfig(), cityCount,
                                          getRolloutCount(options, cityCount));
    const Sharding sharding(static_cast<int64_t>(count), sizes.decoded, workerCount);
    for (int64_t i = 0; i < sharding.getShardCount(); ++i)
      shards.push_back(
          {static_cast<int64_t>(first) + sharding.getShard(i).first, sharding.getShard(i).count});
  });
  std::ranges::stable_sort(shards, std::greater(),
                           [&](const Shard& shard) { return instances[shard.first].cityCount; });
  return shards;
}

std::vector<Tour> constructTours(const Policy& policy, std::span<const Instance> instances,
                                 const DecodeOptions& options, const ExecutionContext& execution) {
  if (instances.empty()) return {};
  useThreads(limitDecodingThreads(
      policy.getConfig(), std::ssize(instances) * getRolloutCount(options, instances.front().cityCount),
      execution.getThreadCount()));
  const int workerCount = policy.getCapabilities().getWorkerCount(execution.getThreadCount());
  const std::vector<Shard> shards = listShards(policy, instances, options, workerCount);
  std::vector<Tour> tours(instances.size());
  std::atomic<std::size_t> nextShard = 0;
  std::mutex mutex;
  int64_t doneCount = 0;
  // A single instance reports its steps, and a set its finished instances.
  const ExecutionContext shardExecution =
      instances.size() == 1 ? execution : ExecutionContext{.stopToken = execution.stopToken};
  runOnEachWorker(static_cast<int>(std::min<int64_t>(workerCount, std::ssize(shards))), [&](int /*worker*/) {
    for (std::size_t index = nextShard++; index < shards.size(); index = nextShard++) {
      const auto [first, count] = shards[index];
      searchShard(policy, instances.subspan(first, count), first, options, shardExecution,
                  std::span(tours).subspan(first, count));
      const std::scoped_lock lock(mutex);
      doneCount += count;
      execution.reportProgress(static_cast<double>(doneCount) / static_cast<double>(instances.size()));
    }
  });
  return tours;
}

}  // namespace

void runReconstruction(const Policy& policy, std::span<const Instance> instances, std::span<Tour> tours,
                       std::uint64_t seed, int iteration, const ExecutionContext& execution) {
  constexpr int64_t kMaxCitiesInGroup = 1'000'000;
  forEachGroup(instances, kMaxCitiesInGroup, [&](std::size_t first, std::size_t count) {
    reconstructTours(policy, instances.subspan(first, count), tours.subspan(first, count),
                     {seed, iteration, first}, execution);
  });
}

std::vector<Tour> searchTours(const Policy& policy, std::span<const Instance> instances,
                              const DecodeOptions& options, const ExecutionContext& execution) {
  if (options.mode != DecodeMode::Reconstruct) return constructTours(policy, instances, options, execution);
  const std::size_t partCount = options.iterationCount + 1;
  std::vector<Tour> tours =
      constructTours(policy, instances, options, execution.makePartContext(0, partCount));
  for (int iteration = 1; iteration <= options.iterationCount; ++iteration) {
    runReconstruction(policy, instances, tours, options.seed, iteration, execution);
    execution.makePartContext(iteration, partCount).reportProgress(1);
  }
  return tours;
}

}  // namespace neural
}  // namespace tourlab
