#include <ATen/ops/tensor.h>

#include "core/neural/learning/critics.h"
#include "core/neural/learning/policy_gradient.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

TEST(PreferenceLoss, FavoursTheShorterTourOfEachPairAndIgnoresTies) {
  const Tensor logProbabilities = at::tensor({-3.0F, -1.0F, -2.0F}).view({1, 3}).requires_grad_();
  const Tensor loss =
      computePreferenceLoss(logProbabilities, at::tensor({4.0F, 5.0F, 5.0F}).view({1, 3}), 0.5);
  EXPECT_NEAR(loss.item<double>(), 8 * (std::log1p(std::exp(1)) + std::log1p(std::exp(0.5))) / 9, 1e-5);
  const Tensor gradient = computeGradients({loss}, {logProbabilities})[0][0];
  EXPECT_LT(gradient[0].item<double>(), 0);
  EXPECT_GT(gradient[1].item<double>(), gradient[2].item<double>());
}

TEST(TdCritic, SumsItsErrorsWithDiscountAndLambda) {
  const Tensor edges = at::tensor({1.F, 2.F, 3.F, 4.F}).view({1, 1, 4});
  const Tensor estimates = at::tensor({9.F, 7.F, 8.F}).view({1, 1, 3});
  const auto computeAdvantages = [&](double discount, double lambda) {
    return computeTdAdvantages(estimates, edges, discount, lambda).flatten();
  };
  EXPECT_TRUE(isClose(computeAdvantages(1, 1), at::tensor({10.F - 9, 9.F - 7, 7.F - 8}), 1e-6));
  EXPECT_TRUE(isClose(computeAdvantages(0.5, 0), at::tensor({1 + 3.5F - 9, 2 + 4.F - 7, 3 + 2.F - 8}), 1e-6));
}

TEST(Imitation, LossIsTheNegativeLogProbabilityOfAnOptimalTour) {
  const std::vector square{Instance::fromPoints({{0, 0}, {1, 1}, {1, 0}, {0, 1}})};
  const Config config =
      testing::makeTinyConfig({{"embedding", "linear"}, {"taught-share", "1"}, {"rollouts", "1"}});
  const auto policy = makeSeededPolicy(config);
  const double loss =
      computePolicyGradient(config, *policy, *makeBaseline(*policy, config), square, {.isImitation = true})
          .statistics.actorLoss;
  Tour optimum{0, 2, 1, 3};
  double minError = 1;
  for (int variant = 0; variant < 8; ++variant) {
    if (variant == 4) std::ranges::reverse(optimum);
    std::ranges::rotate(optimum, optimum.begin() + 1);
    minError = std::min(
        minError,
        std::abs(
            loss +
            computeLogProbabilities(*policy, makeCoordinateTensor(square), {optimum}).sum().item<double>()));
  }
  EXPECT_LT(minError, 1e-5);
}

}  // namespace
}  // namespace tourlab::neural
