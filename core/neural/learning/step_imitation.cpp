#include "core/neural/learning/step_imitation.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

#include "core/data/run_instances.h"
#include "core/neural/backend/threads.h"
#include "core/neural/decoding/search.h"
#include "core/support/error.h"

namespace tourlab::neural {
namespace {

// Greedy decoding meets each count equally often, and reconstruction meets mostly small ones.
int drawUnvisitedCount(int cityCount, Random& random) {
  constexpr int kMinCount = 3;
  constexpr int kMaxSmallCount = 50;
  constexpr double kSmallFraction = 0.2;
  const int maxCount =
      random.nextUniform() < kSmallFraction ? std::min(kMaxSmallCount, cityCount - 1) : cityCount - 1;
  return kMinCount + random.nextIndex(maxCount - kMinCount + 1);
}

// Stores a state at `index`. Returns false, and stores nothing, if the expert's next city is not a near city.
bool tryDrawState(const LabelledTour& label, int nearCityCount, Random& random, LabelledStates& states,
                  int64_t index) {
  const auto cityCount = static_cast<int>(label.tour.size());
  const int stride = random.nextIndex(2) == 0 ? 1 : cityCount - 1;
  const auto advance = [&](int position) {
    return position + stride - (position + stride >= cityCount ? cityCount : 0);
  };
  // The current city, the unvisited cities and the destination, which is the current city for a whole tour.
  std::vector<int> path(drawUnvisitedCount(cityCount, random) + 2);
  int position = random.nextIndex(cityCount);
  for (int& city : path) city = label.tour[std::exchange(position, advance(position))];
  const StepTokens tokens = StepTokens::scanCities(
      label.positions, path.front(), path.back(), std::span(path).subspan(1, path.size() - 2), nearCityCount);

  const auto findSuccessorToken = [&](int city) -> int64_t {
    const auto found = std::ranges::find(tokens.nearCities, label.tour[advance(label.indexByCity[city])]);
    return found == tokens.nearCities.end()
               ? StepTokens::kDestinationToken
               : StepTokens::kFirstNearToken + (found - tokens.nearCities.begin());
  };
  const int64_t nextToken = findSuccessorToken(tokens.currentCity);
  if (nextToken == StepTokens::kDestinationToken) return false;
  int64_t* successors = states.successors.data_ptr<int64_t>() + index * states.successors.size(1);
  successors[StepTokens::kCurrentToken] = nextToken;
  std::ranges::transform(tokens.nearCities, successors + StepTokens::kFirstNearToken, findSuccessorToken);
  states.tokens.setState(index, tokens, label.positions, /*isMirrored=*/random.nextIndex(2) == 0);
  if (index < std::ssize(states.paths)) {
    for (const int city : path)
      states.paths[index].push_back({label.positions[city].x, label.positions[city].y});
  }
  return true;
}

}  // namespace

LabelledStates drawLabelledStates(const LabelPool& pool, const Config& config, int64_t step,
                                  int threadCount) {
  constexpr int64_t kStatesPerJob = 32;
  const int64_t stateCount = config.learning.batchSize;
  const auto nearCityCount = static_cast<int>(config.model.nearCityCount);
  LabelledStates states{TokenFeatures::allocate(stateCount, nearCityCount),
                        at::full({stateCount, StepTokens::kFirstNearToken + nearCityCount},
                                 LabelledStates::kNoTarget, at::kLong)};
  states.paths.resize(std::min(LabelledStates::kMaxPathCount, stateCount));
  forEachInParallel((stateCount + kStatesPerJob - 1) / kStatesPerJob, {threadCount}, [&](std::size_t job) {
    const int64_t first = static_cast<int64_t>(job) * kStatesPerJob;
    for (int64_t i = first; i < std::min(stateCount, first + kStatesPerJob); ++i) {
      Random random(config.runtime.seed, RandomStream::Training, step, i);
      constexpr int kMaxAttemptCount = 100'000;
      for (int attempt = 1; !tryDrawState(pool.drawTour(random), nearCityCount, random, states, i);
           ++attempt) {
        if (attempt == kMaxAttemptCount)
          throw InputError("train-data: the supplied tours never lead to a near city");
      }
    }
  });
  return states;
}

Loss computeSuccessorLoss(const StepEncoderPolicy& policy, const LabelledStates& states) {
  const int64_t tokenCount = states.successors.size(1);
  const Tensor scores =
      policy.getNetwork().scoreSuccessors(policy.getNetwork().encodeTokens(states.tokens), tokenCount);
  // Only a near city can be the next city. The destination is a valid successor of a near city too.
  const Tensor columns = at::arange(tokenCount, states.tokens.counts.options());
  const Tensor isCurrentRow = (columns == StepTokens::kCurrentToken).unsqueeze(1);
  const Tensor isFeasible = (columns < states.tokens.counts.view({-1, 1, 1})) &
                            (columns >= isCurrentRow + StepTokens::kDestinationToken);
  const Tensor logs = computeMaskedLogProbabilities(scores, isFeasible, policy.getConfig().scoreClip);

  const Tensor hasTarget = states.successors != LabelledStates::kNoTarget;
  const Tensor losses = -logs.gather(2, states.successors.clamp_min(0).unsqueeze(2)).squeeze(2) * hasTarget;
  const Tensor nearLosses = losses.slice(1, StepTokens::kFirstNearToken).sum(1) / (hasTarget.sum(1) - 1);
  const Tensor total = (losses.select(1, StepTokens::kCurrentToken) + nearLosses).mean();
  const Tensor zero = total.new_zeros({});
  const Tensor entropy = computeEntropy(logs.detach().select(1, StepTokens::kCurrentToken)).mean();
  return {total, at::stack({zero, zero, zero, entropy, total.detach(), zero})};
}

StepImitation::StepImitation(const StepEncoderPolicy& policy)
    : policy_(policy),
      prefetches_(!policy.getCapabilities().usesWorkerThreads),
      greedyLength_(state_.addTensor("greedy_length", at::zeros({1}))),
      pool_(prefetches_) {}

Gradient StepImitation::computeGradient(const Plan& plan, int64_t step) {
  const Capabilities capabilities = policy_.getCapabilities();
  const int workerCount = capabilities.getWorkerCount(plan.getInitialConfig().runtime.getThreadCount());
  useThreads(workerCount);
  lastBatch_ = takeBatch(plan, step);
  const at::Device device = policy_.getOperations().getDevice();
  const LabelledStates states{lastBatch_.tokens.moveTo(device), lastBatch_.successors.to(device)};
  const int64_t stateCount = states.successors.size(0);
  const Sharding sharding(stateCount, StepNetwork::getStatesPerPass(capabilities), workerCount);
  const GradientTensors tensors = computeShardedGradient(policy_, sharding, [&](Shard shard) {
    const Loss loss = computeSuccessorLoss(policy_, {states.tokens.slice(shard.first, shard.count),
                                                     states.successors.narrow(0, shard.first, shard.count)});
    const double batchFraction = static_cast<double>(shard.count) / static_cast<double>(stateCount);
    return Loss{loss.total * batchFraction, loss.statistics * batchFraction};
  });
  Gradient gradient = tensors.copyToHost();
  // Weights that are not finite give no valid tour.
  if (std::isfinite(gradient.statistics.actorLoss))
    gradient.statistics.length = updateGreedyLength(plan, step);
  return gradient;
}

LabelledStates StepImitation::takeBatch(const Plan& plan, int64_t step) {
  const auto drawBatch = [this](const Plan& batchPlan, int64_t batchStep, int threadCount) {
    pool_.update(batchPlan, batchStep);
    return drawLabelledStates(pool_, batchPlan.getConfigAt(batchStep), batchStep, threadCount);
  };
  const int threadCount = plan.getInitialConfig().runtime.getThreadCount();
  LabelledStates batch = prefetchedBatch_.valid() ? prefetchedBatch_.get() : LabelledStates();
  if (!batch.successors.defined() || prefetchKey_ != std::pair(plan, step))
    batch = drawBatch(plan, step, threadCount);
  if (prefetches_) {
    prefetchKey_ = {plan, step + 1};
    prefetchedBatch_ = std::async(std::launch::async, [=] {
      useThreads(1);
      return drawBatch(plan, step + 1, std::max(1, threadCount / 2));
    });
  }
  return batch;
}

double StepImitation::updateGreedyLength(const Plan& plan, int64_t step) const {
  const Config config = plan.getConfigAt(step);
  // A device's steps are much faster than the host's rollout.
  const int64_t interval = config.problem.cityCount / 4 * (config.runtime.device == Device::Cpu ? 1 : 16);
  if ((step - plan.findStageStart(step)) % interval == 0) {
    const std::vector<Instance> instances =
        drawTrainingInstances(config, config.problem.cityCount, 1, RandomStream::Training, step);
    // A single rollout is faster on the host than on a device.
    const std::vector<Tour> tours =
        searchTours(*copyPolicy(policy_, getFusedOperations()), instances, {}, {1});
    greedyLength_.fill_(computeTourLength(instances.front(), tours.front()));
  }
  return greedyLength_.item<double>();
}

}  // namespace tourlab::neural
