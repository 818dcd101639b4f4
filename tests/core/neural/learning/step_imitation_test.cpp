#include "core/neural/learning/step_imitation.h"

#include <complex>

#include "core/neural/learner.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

using testing::makeTinyStepEncoderConfig;

LabelledStates drawStates(const Config& config) {
  LabelPool pool(/*prefetches=*/false);
  pool.update(config, 1);
  return drawLabelledStates(pool, config, 1, 2);
}

// A sub-path of an optimal tour is an optimal path, and with so few cities every unvisited one is a token.
TEST(StepImitation, TargetsFormTheShortestPathToTheDestination) {
  const LabelledStates states = drawStates(makeTinyStepEncoderConfig(
      {{"cities", "7"}, {"near-cities", "6"}, {"label-kicks", "5"}, {"batch-size", "100"}}));
  const auto features = states.tokens.features.accessor<float, 3>();
  const auto successors = states.successors.accessor<int64_t, 2>();
  for (int64_t state = 0; state < features.size(0); ++state) {
    const auto getPosition = [&](int64_t token) {
      const auto row = features[state][token];
      return std::complex<double>(row[2], row[3]) * static_cast<double>(std::expm1(row[4]));
    };
    const auto computeLength = [&](const std::vector<int64_t>& nearTokens) {
      double length = 0;
      int64_t previous = StepTokens::kCurrentToken;
      for (const int64_t token : nearTokens)
        length += std::abs(getPosition(token) - getPosition(std::exchange(previous, token)));
      return length + std::abs(getPosition(previous) - getPosition(StepTokens::kDestinationToken));
    };
    std::vector<int64_t> path;
    for (int64_t token = successors[state][0]; token != StepTokens::kDestinationToken;
         token = successors[state][token])
      path.push_back(token);
    ASSERT_EQ(std::ssize(path) + 2, states.tokens.counts[state].item<int>());
    const double targetLength = computeLength(path);
    std::ranges::sort(path);
    do {
      ASSERT_LT(targetLength, computeLength(path) * (1 + 1e-5));
    } while (std::ranges::next_permutation(path).found);
  }
}

TEST(StepImitation, GradientOfEachWeightMatchesFiniteDifferences) {
  const Config config = makeTinyStepEncoderConfig({{"cities", "30"}});
  const StepEncoderPolicy policy(config.model, getFusedOperations(), 1);
  const LabelledStates states = drawStates(config);
  const Tensors weights = policy.getWeights().listTrainable();
  const Tensors gradients = computeGradients({computeSuccessorLoss(policy, states).total}, weights);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    constexpr double kDistance = 5e-3;
    const auto norm = gradients[i].norm().item<double>();
    const auto computeLossAt = [&](double distance) {
      weights[i].detach().add_(gradients[i], distance / norm);
      const auto loss = computeSuccessorLoss(policy, states).total.item<double>();
      weights[i].detach().add_(gradients[i], -distance / norm);
      return loss;
    };
    EXPECT_NEAR((computeLossAt(kDistance) - computeLossAt(-kDistance)) / (2 * kDistance), norm, 0.03 * norm)
        << policy.getWeights().getEntries()[i].name;
  }
}

// The edit changes the block and the batch that the device's learner has prefetched.
TEST(StepImitation, PrefetchingAndResumingGiveTheSameSteps) {
  Plan plan(makeTinyStepEncoderConfig({{"cities", "20"}, {"step-layers", "1"}, {"steps", "100"}}));
  Learner fused(plan);
  Learner prefetching(plan, {}, &getDeviceOperations(at::kCPU));
  for (int step = 1; step <= 70; ++step) {
    if (step == 30) {
      plan.addEdits(29, {{"batch-size", "5"}, {"cities", "12"}});
      fused.setPlan(plan);
      prefetching.setPlan(plan);
    }
    const TensorFile checkpoint = fused.save();
    const StepResult expected = fused.trainStep(step, 0.01);
    ASSERT_NEAR(prefetching.trainStep(step, 0.01).actorLoss, expected.actorLoss, 1e-3) << "step " << step;
    if (step % 23 != 0) continue;
    Learner resumed(plan);
    resumed.restore(checkpoint);
    const StepResult actual = resumed.trainStep(step, 0.01);
    EXPECT_EQ(actual.actorLoss, expected.actorLoss);
    EXPECT_EQ(actual.trainLength, expected.trainLength);
  }
}

}  // namespace
}  // namespace tourlab::neural
