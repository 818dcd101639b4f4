#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "core/neural/learning/policy_gradient.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

// Returns Σ p(tour) × length over all tours from city 0.
Tensor computeExpectedLength(const Policy& policy, const Instance& instance, double epsilon) {
  std::vector<Tour> tours;
  std::vector<float> lengths;
  testing::forEachTour(instance.cityCount, [&](const Tour& tour) {
    tours.push_back(tour);
    lengths.push_back(static_cast<float>(computeTourLength(instance, tour)));
  });
  const Tensor probabilities =
      computeLogProbabilities(policy, makeCoordinateTensor({&instance, 1}), tours, epsilon).sum(2).exp();
  EXPECT_NEAR(probabilities.sum().item<double>(), 1, 1e-5);
  return (probabilities * at::tensor(lengths)).sum();
}

Tensor flattenAll(const Tensors& tensors) {
  Tensors flat;
  for (const Tensor& tensor : tensors) flat.push_back(tensor.flatten());
  return at::cat(flat);
}

TEST(PolicyGradient, MeanOfSamplesMatchesTheExactGradientOverAllTours) {
  const Instance instance = generateTestSet({Distribution::Uniform, 5, 1, 7}).front();
  const std::vector<Instance> copies(2000, instance);
  const std::vector<std::pair<Settings, double>> cases{
      {{{"glimpses", "1"}}, 0},
      {{{"baseline", "td-critic"}, {"td-lambda", "1"}}, 0.3},
      {{{"preset", "thesis-self-attention"}, {"baseline", "moving-average"}, {"distance-prior", "true"}}, 0},
      {{{"preset", "attention-model"}, {"encoder-layers", "1"}}, 0},
  };
  for (auto [settings, epsilon] : cases) {
    settings.insert(settings.end(),
                    {{"embedding", "linear"}, {"entropy-bonus", "0"}, {"width", "8"}, {"heads", "2"}});
    const Config config = testing::makeTinyConfig(settings);
    const auto reference = makeSeededPolicy(config, getReferenceOperations());
    const Tensor exact = flattenAll(computeGradients({computeExpectedLength(*reference, instance, epsilon)},
                                                     reference->getWeights().listTrainable()));

    const auto policy = makeSeededPolicy(config);
    const auto baseline = makeBaseline(*policy, config);
    // A constant from another batch removes most of the variance, and adds no bias.
    const double offset =
        computePolicyGradient(config, *policy, *baseline, copies, {0, epsilon}).statistics.advantage;
    constexpr int kBatches = 50;
    Tensor sampled = exact * 0;
    for (int step = 1; step <= kBatches; ++step)
      sampled +=
          flattenAll(
              computePolicyGradient(config, *policy, *baseline, copies, {step, epsilon, offset}).policy) /
          kBatches;
    EXPECT_LT(computeRelativeError(sampled, exact), 0.05) << settings.front().second;
  }
}

TEST(PolicyGradient, ExactGradientMatchesFiniteDifferences) {
  const Instance instance = generateTestSet({Distribution::Uniform, 5, 1, 7}).front();
  for (const Config& config : testing::listAllTestArchitectures()) {
    const auto policy = makeSeededPolicy(config);
    const Tensors weights = policy->getWeights().listTrainable();
    const Tensors gradients = computeGradients({computeExpectedLength(*policy, instance, 0)}, weights);
    const auto norm = flattenAll(gradients).norm().item<double>();
    const auto moveAndMeasure = [&](double distance) {
      for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i].detach().add_(gradients[i], distance / norm);
      return computeExpectedLength(*policy, instance, 0).item<double>();
    };
    const double forwardLength = moveAndMeasure(2e-3);
    EXPECT_NEAR((forwardLength - moveAndMeasure(-4e-3)) / 4e-3, norm, 0.03 * norm);
  }
}

TEST(PolicyGradient, IsIndependentOfTheBackendAndTheThreadCount) {
  const auto batch = generateTestSet({Distribution::Uniform, 14, 9, 1});
  for (Config config : testing::listAllTestArchitectures({{"cities", "14"}})) {
    const auto computeFlatGradient = [&](const Operations& ops, int threads) {
      config.runtime.threads = threads;
      const auto policy = makeSeededPolicy(config, ops);
      Gradient gradient =
          computePolicyGradient(config, *policy, *makeBaseline(*policy, config), batch, {1, 0.1});
      gradient.policy.insert(gradient.policy.end(), gradient.critic.begin(), gradient.critic.end());
      return flattenAll(gradient.policy);
    };
    EXPECT_LT(computeRelativeError(computeFlatGradient(getFusedOperations(), 4),
                                   computeFlatGradient(getReferenceOperations(), 1)),
              1e-3);
  }
}

TEST(PolicyGradient, CriticLossHasNoGradientForThePolicy) {
  for (const std::string kind : {"critic", "td-critic"}) {
    const Config config = testing::makeTinyConfig({{"baseline", kind}, {"entropy-bonus", "0"}});
    const auto policy = makeSeededPolicy(config);
    const Gradient gradient =
        computePolicyGradient(config, *policy, *makeBaseline(*policy, config),
                              generateTestSet({Distribution::Uniform, 7, 4, 1}), {.advantageStd = INFINITY});
    EXPECT_EQ(gradient.policyNorm, 0);
    EXPECT_GT(gradient.criticNorm, 0);
  }
}

}  // namespace
}  // namespace tourlab::neural
