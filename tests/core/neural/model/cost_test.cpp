#include "core/config/parameters.h"
#include "core/neural/learner.h"
#include "core/neural/learning/baseline.h"
#include "core/neural/requirements.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

double countValues(const Weights& weights) {
  double count = 0;
  for (const Weights::Entry& entry : weights.getEntries()) count += static_cast<double>(entry.tensor.numel());
  return count;
}

// Draws every architecture parameter, including any that is added later, from the low end of its range.
Config drawArchitecture(Random& random) {
  Config config;
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.isArchitecture() && parameter.key != "baseline") continue;
    const double range = parameter.field.maxValue - parameter.field.minValue;
    const int valueCount =
        1 + static_cast<int>(parameter.field.choices.empty() ? std::min(range, 3.0) : range);
    parameter.field.set(config, parameter.field.minValue + random.nextIndex(valueCount));
  }
  config.model.width *= config.model.heads;
  return config;
}

TEST(NetworkCost, WeightCountEqualsThatOfRandomPoliciesAndBaselines) {
  Random random(1, RandomStream::Test);
  for (int i = 0; i < 300; ++i) {
    const Config config = drawArchitecture(random);
    const auto policy = makeSeededPolicy(config);
    ASSERT_EQ(estimatePolicyCost({config.model}).weightCount, countValues(policy->getWeights()))
        << formatCommandLineFlags(config);
    ASSERT_EQ(estimateBaselineCost(config.learning.baseline, {config.model}).weightCount,
              countValues(makeBaseline(*policy, config)->getWeights()))
        << formatCommandLineFlags(config);
  }
}

TEST(NetworkCost, CheckpointWeightCountEqualsTheSavedValues) {
  for (const Config& config : testing::listAllTestArchitectures()) {
    std::size_t savedCount = 0;
    const TensorFile checkpoint = Learner(config).getSnapshot().save();
    for (const auto& [name, tensor] : checkpoint.tensors) savedCount += tensor.values.size();
    EXPECT_EQ(countCheckpointWeights(config), savedCount) << formatCommandLineFlags(config);
  }
}

TEST(NetworkCost, EachAddedLayerRaisesTheMemoryAndTimeEstimates) {
  const std::vector<std::pair<std::string, Settings>> cases{
      {"thesis-pointer", {{"embedding", "deep-conv"}}},
      {"thesis-pointer", {{"embedding", "residual-conv"}}},
      {"thesis-pointer", {{"encoder-layers", "1"}}},
      {"thesis-pointer", {{"rnn-layers", "2"}}},
      {"thesis-pointer", {{"glimpses", "1"}}},
      {"attention-model", {{"decoder-feed-forward", "64"}}},
      {"pomo", {{"baseline", "td-critic"}}},
  };
  for (const auto& [preset, changes] : cases) {
    // This batch is one shard for every model, whose shard sizes otherwise differ.
    const Config base = makeConfig({{"preset", preset}, {"batch-size", "16"}});
    const Config larger = applySettings(base, changes);
    EXPECT_GT(estimateTrainingBytes(larger), estimateTrainingBytes(base)) << formatCommandLineFlags(larger);
    EXPECT_GT(estimateStepSeconds(larger), estimateStepSeconds(base)) << formatCommandLineFlags(larger);
  }
}

}  // namespace
}  // namespace tourlab::neural
