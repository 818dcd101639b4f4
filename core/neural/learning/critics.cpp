#include "core/neural/learning/critics.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/pow.h>

namespace tourlab::neural {
namespace {

// Both critics predict lengths in units of √N, which is how good tours' lengths grow, so that their outputs
// stay near 1.
class Critic : public Baseline {
 public:
  const Weights& getWeights() const override { return weights_; }

 protected:
  Critic(const Config& config, const Operations& ops)
      : modelConfig_(config.model),
        weights_(ops.getDevice(), Random(config.runtime.seed, RandomStream::CriticWeights)),
        context_{modelConfig_, ops, weights_} {}

  const LayerContext& getLayerContext() const { return context_; }

 private:
  ModelConfig modelConfig_;
  Weights weights_;
  LayerContext context_;
};

class TourCritic final : public Critic {
 public:
  TourCritic(const Config& config, const Operations& ops)
      : Critic(config, ops),
        key_(getLayerContext(), "key", config.model.width, config.model.width),
        query_(getLayerContext(), "query", config.model.width, config.model.width),
        v_(getLayerContext().weights.addUniform("v", {config.model.width},
                                                1 / std::sqrt(config.model.width))),
        head_(getLayerContext(), "head", config.model.width, config.model.width, 1) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const int64_t width = context.config.width;
    return {.weightCount = 2 * Linear::countWeights(width, width) + context.getWidth() +
                           FeedForward::countWeights(width, width, 1),
            .floatsPerShardCity = (context.storesPairs ? 2 + 2 * kRoundCount : 2) * context.getWidth(),
            .attentionOpsPerCity = 2 * kRoundCount * context.getWidth()};
  }

  AdvantageEstimate estimateAdvantage(const Episodes& episodes) const override {
    const Operations& ops = getLayerContext().ops;
    const UnvisitedSet allCities = UnvisitedSet::makeForAllCities(episodes.coordinates, 1);
    const AdditiveKeys keys = ops.prepareAdditiveKeys(key_(episodes.cities));
    Tensor state = v_.new_zeros({allCities.getInstanceCount(), 1, 1, v_.size(0)});
    for (int round = 0; round < kRoundCount; ++round) {
      state = ops.computeGlimpse(ops.computeAdditiveScores(query_(state), keys, v_, allCities, {}, nullptr),
                                 keys.keys, allCities, 0);
    }
    const Tensor estimates = head_(state).view({-1, 1}) * std::sqrt(allCities.getCityCount());
    const Tensor error = episodes.lengths - estimates;
    return {error.detach().unsqueeze(2), error.square().sum(),
            estimates.detach().expand_as(error).unsqueeze(2)};
  }

 private:
  static constexpr int kRoundCount = 3;

  Linear key_;
  Linear query_;
  Tensor v_;
  FeedForward head_;
};

class StepCritic final : public Critic {
 public:
  StepCritic(const Config& config, const Operations& ops)
      : Critic(config, ops),
        discount_(config.learning.discount),
        lambda_(config.learning.tdLambda),
        state_(getLayerContext(), "state", config.model.width, config.model.width),
        first_(getLayerContext(), "first", config.model.width, config.model.width, Bias::None),
        unvisited_(getLayerContext(), "unvisited", config.model.width, config.model.width, Bias::None),
        count_(getLayerContext(), "count", 2, config.model.width, Bias::None),
        out_(getLayerContext(), "out", config.model.width, 1) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const int64_t width = context.config.width;
    return {.weightCount = Linear::countWeights(width, width) +
                           2 * Linear::countWeights(width, width, Bias::None) +
                           Linear::countWeights(2, width, Bias::None) + Linear::countWeights(width, 1),
            .floatsPerQuery = 4 * context.getWidth() + context.cityCount,
            .matmulOpsPerQuery = 2 * context.getWidth() * context.getWidth()};
  }

  AdvantageEstimate estimateAdvantage(const Episodes& episodes) const override {
    const Operations& ops = getLayerContext().ops;
    const UnvisitedSet& trajectory = episodes.trajectory;
    const auto& [values, basis] = episodes.cities;
    const Features first{ops.gatherCurrentRows(values, {}, UnvisitedSet::makeForStep(trajectory.order, 0)),
                         basis};
    const Tensor unvisitedCounts =
        at::arange(trajectory.unvisitedCount, 0, -1, values.options()).unsqueeze(1);
    const Tensor equalScores = ops.computeDistances(episodes.coordinates, trajectory).zero_();
    const Features unvisited{ops.computeGlimpse(equalScores, values, trajectory, 0), basis};
    const Tensor unvisitedFraction = unvisitedCounts / trajectory.getCityCount();
    const Tensor hidden = state_(episodes.getContexts()) + unvisited_(unvisited) +
                          (first_(first) + count_(at::cat({unvisitedFraction, unvisitedFraction.sqrt()}, 1)));
    const Tensor estimates =
        (out_(hidden.relu_()) * (unvisitedFraction.sqrt() * std::sqrt(trajectory.getCityCount()))).squeeze(3);

    const Tensor advantage = computeTdAdvantages(estimates.detach(), episodes.edges, discount_, lambda_);
    return {advantage, (estimates - (estimates.detach() + advantage)).square().mean(2).sum(),
            estimates.detach()};
  }

 private:
  double discount_;
  double lambda_;
  Linear state_;
  Linear first_;
  Linear unvisited_;
  Linear count_;
  Linear out_;
};

}  // namespace

std::unique_ptr<Baseline> makeTourCritic(const Config& config, const Operations& ops) {
  return std::make_unique<TourCritic>(config, ops);
}

std::unique_ptr<Baseline> makeStepCritic(const Config& config, const Operations& ops) {
  return std::make_unique<StepCritic>(config, ops);
}

NetworkCost estimateTourCriticCost(const CostContext& context) { return TourCritic::estimateCost(context); }

NetworkCost estimateStepCriticCost(const CostContext& context) { return StepCritic::estimateCost(context); }

Tensor computeTdAdvantages(const Tensor& estimates, const Tensor& edges, double discount, double lambda) {
  const int64_t steps = estimates.size(2);
  const Tensor nextEstimates = at::cat({estimates.narrow(2, 1, steps - 1), edges.narrow(2, steps, 1)}, 2);
  const Tensor stepIndices = at::arange(steps, estimates.options());
  const Tensor decays =
      at::pow(discount * lambda, (stepIndices.unsqueeze(1) - stepIndices).clamp_min(0)).tril();
  return (edges.narrow(2, 0, steps) + discount * nextEstimates - estimates).matmul(decays);
}

}  // namespace tourlab::neural
