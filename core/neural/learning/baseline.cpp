#include "core/neural/learning/baseline.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/zeros.h>

#include "core/data/run_instances.h"
#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/search.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/learning/critics.h"
#include "core/support/statistics.h"

namespace tourlab::neural {
namespace {

class MovingAverage final : public Baseline {
 public:
  explicit MovingAverage(at::Device device)
      : weights_(device), average_(weights_.addTensor("average", at::zeros({1}))) {}

  AdvantageEstimate estimateAdvantage(const Episodes& episodes) const override {
    return {(episodes.lengths - average_).unsqueeze(2)};
  }

  void updateBaseline(int64_t step, double meanLength, const Policy& /*policy*/,
                      const Config& config) override {
    const double decay = step == 0 ? 0 : config.learning.averageDecay;
    average_.mul_(decay).add_((1 - decay) * meanLength);
  }

  const Weights& getWeights() const override { return weights_; }

 private:
  Weights weights_;
  Tensor average_;
};

// The mean of an instance's rollouts. Including a rollout in its own mean only scales the gradient, by
// (R - 1) / R.
class Shared final : public Baseline {
 public:
  AdvantageEstimate estimateAdvantage(const Episodes& episodes) const override {
    return {(episodes.lengths - episodes.lengths.mean(1, /*keepdim=*/true)).unsqueeze(2)};
  }

  const Weights& getWeights() const override { return emptyWeights_; }

 private:
  Weights emptyWeights_;
};

// The greedy tour of a frozen copy of the policy. The copy is updated when a paired t-test finds the policy's
// tours shorter.
class GreedyRollout final : public Baseline {
 public:
  explicit GreedyRollout(const Policy& policy) : frozen_(copyPolicy(policy, policy.getOperations())) {
    for (const Tensor& weight : frozen_->getWeights().listTrainable()) weight.set_requires_grad(false);
  }

  AdvantageEstimate estimateAdvantage(const Episodes& episodes) const override {
    const at::NoGradGuard noGradient;
    const Features cities = frozen_->embedAndEncode(episodes.coordinates);
    TspState state(frozen_->getOperations(),
                   {.instanceCount = episodes.trajectory.getInstanceCount(),
                    .cityCount = episodes.trajectory.getCityCount(),
                    .startOffsets = frozen_->selectStartCities(cities, episodes.coordinates)});
    rollOut(*frozen_, cities, episodes.coordinates, state);
    return {(episodes.lengths - state.computeStepCosts(episodes.points).sum(2)).unsqueeze(2)};
  }

  void updateBaseline(int64_t step, double /*meanLength*/, const Policy& policy,
                      const Config& config) override {
    constexpr int64_t kInstanceCount = 512;
    constexpr double kSignificance = 0.05;
    if (step == 0 || step % config.learning.baselineUpdateInterval != 0) return;
    const auto instances = drawTrainingInstances(config, config.problem.cityCount, kInstanceCount,
                                                 RandomStream::BaselineUpdate, step);
    const auto computeGreedyLengths = [&](const Policy& candidate) {
      return computeTourLengths(
          instances, searchTours(candidate, instances, {},
                                 {.requestedThreadCount = static_cast<int>(config.runtime.threads)}));
    };
    if (computePairedPValue(computeGreedyLengths(policy), computeGreedyLengths(*frozen_)) < kSignificance) {
      frozen_->getWeights().copyFrom(policy.getWeights());
    }
  }

  const Weights& getWeights() const override { return frozen_->getWeights(); }

 private:
  std::unique_ptr<Policy> frozen_;
};

}  // namespace

std::unique_ptr<Baseline> makeBaseline(const Policy& policy, const Config& config) {
  switch (config.learning.baseline) {
    case BaselineKind::Critic:
      return makeTourCritic(config, policy.getOperations());
    case BaselineKind::TdCritic:
      return makeStepCritic(config, policy.getOperations());
    case BaselineKind::MovingAverage:
      return std::make_unique<MovingAverage>(policy.getOperations().getDevice());
    case BaselineKind::GreedyRollout:
      return std::make_unique<GreedyRollout>(policy);
    case BaselineKind::Shared:
      break;
  }
  return std::make_unique<Shared>();
}

NetworkCost estimateBaselineCost(BaselineKind kind, const CostContext& context) {
  switch (kind) {
    case BaselineKind::Critic:
      return estimateTourCriticCost(context);
    case BaselineKind::TdCritic:
      return estimateStepCriticCost(context);
    case BaselineKind::MovingAverage:
      return {.weightCount = 1};
    case BaselineKind::GreedyRollout:
      // The frozen policy has no backward pass, so it stores no activations.
      return {.weightCount = estimatePolicyCost(context).weightCount};
    case BaselineKind::Shared:
      break;
  }
  return {};
}

}  // namespace tourlab::neural
