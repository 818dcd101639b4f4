#include "core/neural/model.h"
#include "core/config/config_file.h"
#include "core/support/statistics.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/trained_models.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using testing::listAllTestArchitectures;
using testing::makeUniformInstances;
using testing::trainModel;

TEST(Model, EveryTourIsAPermutationAtAnySize) {
  std::vector<Instance> set{Instance::fromPoints(std::vector<Point>(6, {3, 3})),
                            Instance::fromPoints({{1, 5}, {9, 5}, {2, 5}, {2, 5}, {4, 5}})};
  for (const int cityCount : {1, 2, 3, 4, 33, 300}) set.push_back(makeUniformInstances(cityCount, 1).front());
  for (const Config& config :
       listAllTestArchitectures({{"selection", "epsilon-greedy"}, {"epsilon", "0.5"}})) {
    const Model model = trainModel(config, 2);
    for (const DecodeMode mode : {DecodeMode::Greedy, DecodeMode::EpsilonGreedy, DecodeMode::Sample,
                                  DecodeMode::Multistart, DecodeMode::Beam, DecodeMode::Reconstruct}) {
      // Every start city of the largest instance would take a step encoder seconds.
      if (config.model.isStepEncoder() && mode == DecodeMode::Multistart) continue;
      const auto tours = model.solve(set, {.mode = mode, .epsilon = 0.9, .samples = 3, .iterationCount = 2});
      for (std::size_t i = 0; i < set.size(); ++i) {
        EXPECT_TRUE(isPermutation(tours[i], set[i].cityCount));
        EXPECT_TRUE(mode == DecodeMode::Multistart || tours[i].front() == 0);
      }
    }
  }
}

TEST(Model, SamplingAndMultistartBeatGreedyAndNoiseWorsensIt) {
  const auto set = makeUniformInstances(10, 100);
  const Model model = trainModel(
      testing::makeTinyConfig({{"cities", "10"}, {"batch-size", "64"}, {"learning-rate", "0.01"}}), 150);
  const auto lengths = [&](const DecodeOptions& options) {
    return computeTourLengths(set, model.solve(set, options));
  };
  const auto greedy = lengths({});
  EXPECT_EQ(lengths({.mode = DecodeMode::EpsilonGreedy, .epsilon = 0}), greedy);
  EXPECT_GT(computeMean(lengths({.mode = DecodeMode::EpsilonGreedy, .epsilon = 0.3})),
            1.1 * computeMean(greedy));
  EXPECT_LT(computeMean(lengths({.mode = DecodeMode::Sample})), computeMean(greedy));
  EXPECT_GT(computeMean(lengths({.mode = DecodeMode::Sample, .samples = 1, .temperature = 100})),
            1.3 * computeMean(greedy));
  const auto multistart = lengths({.mode = DecodeMode::Multistart});
  EXPECT_TRUE(std::ranges::equal(multistart, greedy, std::less_equal()));
  EXPECT_LT(computeMean(multistart), computeMean(greedy));
}

TEST(Model, BeamOfWidthOneIsGreedyAndFullBeamIsOptimal) {
  const auto set = makeUniformInstances(14, 30);
  const auto small = makeUniformInstances(6, 5);
  for (const Config& config : listAllTestArchitectures({{"learning-rate", "0.05"}})) {
    const Model model = trainModel(config, 20);
    EXPECT_EQ(model.solve(set, {.mode = DecodeMode::Beam, .beamWidth = 1}), model.solve(set));
    const auto lengths =
        computeTourLengths(small, model.solve(small, {.mode = DecodeMode::Beam, .beamWidth = 120}));
    for (std::size_t i = 0; i < small.size(); ++i)
      EXPECT_NEAR(lengths[i], testing::computeBruteForceOptimum(small[i]), 1e-12);
  }
}

TEST(Model, AugmentingTakesTheBestOfTheEightSymmetries) {
  const auto set = makeUniformInstances(9, 10);
  const Model model = trainModel(testing::makeTinyConfig(), 20);
  const auto augmented =
      computeTourLengths(set, model.solve(set, {.mode = DecodeMode::Multistart, .augment = true}));
  for (std::size_t i = 0; i < set.size(); ++i) {
    std::vector<Instance> images;
    Instance image = set[i];
    for (int count = 0; count < 8; ++count) {
      for (Point& point : image.points)
        point = count == 4 ? Point{-point.x, point.y} : Point{-point.y, point.x};
      images.push_back(image);
    }
    EXPECT_NEAR(
        augmented[i],
        std::ranges::min(computeTourLengths(images, model.solve(images, {.mode = DecodeMode::Multistart}))),
        1e-12);
  }
}

TEST(Model, ToursAreIndependentOfReloadingBatchingAndUnits) {
  const auto set = makeUniformInstances(12, 20);
  std::vector<Instance> scaled = set;
  for (Instance& instance : scaled) {
    for (Point& point : instance.points) point = {4096 * point.x - 7000, 4096 * point.y + 512};
  }
  for (const Config& config : listAllTestArchitectures()) {
    const Model model = trainModel(config, 5);
    const auto tours = model.solve(set);
    EXPECT_EQ(Model(decodeSafetensors(encodeSafetensors(model.save()), "")).solve(set), tours);
    EXPECT_EQ(model.solve(scaled), tours);
    EXPECT_EQ(model.solve({&set[13], 1}).front(), tours[13]);
  }
}

TEST(Model, RejectsUnsupportedInstancesAndCorruptCheckpoints) {
  const Model model = trainModel(testing::makeTinyConfig(), 0);
  EXPECT_INPUT_ERROR(
      model.solve(std::vector{Instance{.cityCount = 2, .metric = Metric::Explicit, .weights = {1}}}),
      "only a distance matrix");
  EXPECT_INPUT_ERROR(model.solve(std::vector{Instance::fromPoints({{1, 2, 3}}, Metric::Euc3d)}), "has three");
  EXPECT_INPUT_ERROR(Model(TensorFile{.tensors = {}, .metadata = {}, .source = "other"}),
                     "other: is not a TourLab checkpoint");
  TensorFile corrupt = model.save();
  corrupt.tensors.erase("policy.decoder.v");
  EXPECT_INPUT_ERROR(Model{corrupt}, "policy.decoder.v is missing");
  TensorFile oversized = model.save();
  oversized.metadata["tourlab.config"] = formatPlan(testing::makeTinyConfig({{"width", "2048"}}));
  EXPECT_INPUT_ERROR(Model{oversized}, "has too few weights");
}

}  // namespace
}  // namespace tourlab
