#include <numeric>

#include "core/neural/learner.h"
#include "core/neural/update_record.h"
#include "core/solvers/solver.h"
#include "core/support/statistics.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/trained_models.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using testing::listTestArchitectures;
using testing::makeUniformInstances;

TEST(Learner, EveryArchitectureLearnsToBeatNearestNeighbour) {
  const auto set = makeUniformInstances(10, 200);
  std::vector<double> nearest;
  nearest.reserve(set.size());
  for (const Instance& instance : set) nearest.push_back(solveInstance(Solver::Nearest, instance).length);
  for (Config config : listTestArchitectures({{"cities", "10"},
                                              {"width", "32"},
                                              {"batch-size", "64"},
                                              {"challenge-steps", "25"},
                                              {"threads", "1"}})) {
    config.learning.learningRate = config.model.encoderLayers > 0 ? 2e-3 : 1e-2;
    constexpr int kMaxSteps = 1000;
    Learner learner(config);
    double meanLength = std::numeric_limits<double>::infinity();
    for (int step = 1; step <= kMaxSteps && meanLength >= computeMean(nearest); ++step) {
      const double budgetFraction = (step - 1.0) / kMaxSteps;
      learner.trainStep(step, 1 - budgetFraction, budgetFraction);
      if (step % 100 == 0)
        meanLength = computeMean(computeTourLengths(set, learner.getSnapshot().solve(set)));
    }
    EXPECT_LT(meanLength, computeMean(nearest)) << config.preset << config.model.glimpses;
  }
}

TEST(Learner, EveryWeightChanges) {
  for (const Config& config : listTestArchitectures()) {
    Learner learner(config);
    const TensorFile before = learner.save();
    for (int step = 1; step <= 3; ++step) learner.trainStep(step, 1);
    for (const auto& [name, tensor] : learner.save().tensors) {
      if (!name.starts_with("policy.") && !(name.starts_with("baseline.") && config.learning.usesCritic()))
        continue;
      const auto unchanged =
          std::transform_reduce(tensor.values.begin(), tensor.values.end(),
                                before.tensors.at(name).values.begin(), 0U, std::plus(), std::equal_to());
      // A ReLU unit that is never active gives its weights no gradient.
      EXPECT_LE(unchanged, name.find("head.") != std::string::npos ? tensor.values.size() * 2 / 3
                                                                   : tensor.values.size() / 4)
          << name;
    }
  }
}

TEST(Learner, FrozenBaselineIsReplacedOnlyByABetterPolicy) {
  const auto isReplaced = [](double rateScale) {
    Learner learner(testing::makeTinyConfig(
        {{"baseline", "greedy-rollout"}, {"challenge-steps", "60"}, {"batch-size", "64"}}));
    for (int step = 1; step <= 60; ++step) learner.trainStep(step, rateScale);
    const TensorFile file = learner.save();
    return file.tensors.at("baseline.decoder.v") == file.tensors.at("policy.decoder.v");
  };
  EXPECT_TRUE(isReplaced(5));
  EXPECT_FALSE(isReplaced(-5)) << "a negative learning rate makes the policy worse";
}

TEST(Learner, RecordsTheCriticsEstimateOfAnInstanceForEachOfItsRollouts) {
  constexpr std::size_t kRolloutCount = 3;
  Learner learner(testing::makeTinyConfig({{"baseline", "critic"},
                                           {"rollouts", std::to_string(kRolloutCount)},
                                           {"batch-size", "4"},
                                           {"threads", "1"}}));
  UpdateRecord record;
  learner.trainStep(1, 1, 0, &record);
  ASSERT_EQ(record.outcomes.size(), 4 * kRolloutCount);
  for (std::size_t i = 0; i < record.outcomes.size(); ++i)
    EXPECT_EQ(record.outcomes[i].first, record.outcomes[i - i % kRolloutCount].first) << "tour " << i;
}

}  // namespace
}  // namespace tourlab
