#include <algorithm>
#include <complex>
#include <numeric>

#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/search.h"
#include "core/neural/trace.h"
#include "core/solvers/solver.h"
#include "core/support/statistics.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"
#include "tests/core/neural/trained_models.h"

namespace tourlab::neural {
namespace {

using testing::makeTinyStepEncoderConfig;
using testing::makeUniformInstances;

const Model& getTrainedModel() {
  static const Model model = testing::trainModel(
      makeTinyStepEncoderConfig(
          {{"cities", "30"}, {"near-cities", "8"}, {"batch-size", "32"}, {"warmup-steps", "0"}}),
      200);
  return model;
}

double computeMeanLength(std::span<const Instance> instances, const DecodeOptions& options = {}) {
  return computeMean(computeTourLengths(instances, getTrainedModel().solve(instances, options)));
}

TEST(StepEncoder, ImitationBeatsNearestNeighbourOnLargerInstances) {
  const auto instances = makeUniformInstances(60, 50);
  std::vector<double> nearestLengths;
  nearestLengths.reserve(instances.size());
  for (const Instance& instance : instances)
    nearestLengths.push_back(solveInstance(Solver::Nearest, instance).length);
  EXPECT_LT(computeMeanLength(instances), 0.97 * computeMean(nearestLengths));
}

TEST(StepEncoder, ToursAreInvariantToTranslationRotationAndScale) {
  const auto instances = makeUniformInstances(40, 10);
  std::vector<Instance> moved = instances;
  for (Instance& instance : moved) {
    for (Point& point : instance.points) {
      const std::complex<double> image = std::complex(point.x, point.y) * std::polar(0.03, 1.234) + 70.0;
      point = {image.real(), image.imag()};
    }
  }
  EXPECT_EQ(getTrainedModel().solve(moved), getTrainedModel().solve(instances));
}

TEST(StepEncoder, DegenerateInstancesGiveValidTours) {
  std::vector<Instance> instances;
  for (const int cityCount : {3, 20, 700}) {
    std::vector<Point> line(cityCount);
    for (int i = 0; i < cityCount; ++i) line[i] = {i * 11 % cityCount * 2.0, i * 11 % cityCount * 1.0};
    instances.push_back(Instance::fromPoints(line));
    instances.push_back(Instance::fromPoints(std::vector<Point>(cityCount, {4, 2})));
  }
  for (const DecodeMode mode : {DecodeMode::Greedy, DecodeMode::Beam, DecodeMode::Reconstruct}) {
    const auto tours =
        getTrainedModel().solve(instances, {.mode = mode, .beamWidth = 2, .iterationCount = 2});
    for (std::size_t i = 0; i < instances.size(); ++i)
      EXPECT_TRUE(isPermutation(tours[i], instances[i].cityCount));
  }
}

// Decoding uses the tree at this size, and a trace's attention scans the cities.
TEST(StepEncoder, TraceExplainsEachGreedyAction) {
  const Instance instance = makeUniformInstances(700, 1).front();
  const Trace trace(getTrainedModel(), instance, {5, 600});
  const Tour& tour = trace.getTour();
  for (int step = 2; step < instance.cityCount; step += 17) {
    const StepTokens tokens = trace.computeStepTokens(step).value();
    EXPECT_EQ(tokens.currentCity, tour[step - 1]);
    EXPECT_EQ(tokens.destinationCity, 5);
    const auto views = trace.computeStepAttention(step);
    ASSERT_EQ(views.size(), 2 * 2 + 1);
    EXPECT_EQ(views[2].name, "layer2");
    for (const AttentionView& view : views) {
      EXPECT_NEAR(std::reduce(view.tokenWeights.begin(), view.tokenWeights.end()), 1, 1e-5);
      EXPECT_NEAR(std::reduce(view.weights.begin(), view.weights.end()), 1, 1e-4);
      for (int i = 0; i < step; ++i) ASSERT_EQ(view.weights[tour[i]], 0);
    }
    EXPECT_NEAR(views.back().weights[tour[step]], std::ranges::max(views.back().weights), 1e-6);
  }
}

TEST(StepEncoder, LogProbabilitiesOfAllToursSumToOneAndMatchSampling) {
  constexpr double kEpsilon = 0.3;
  constexpr int kSampleCount = 20'000;
  const auto policy =
      makeSeededPolicy(makeTinyStepEncoderConfig({{"near-cities", "2"}, {"score-clip", "2"}}));
  const Tensor coordinates = makeCoordinateTensor(makeUniformInstances(5, 1));
  std::vector<Tour> tours;
  testing::forEachTour(5, [&](const Tour& tour) { tours.push_back(tour); });
  const Tensor probabilities =
      computeLogProbabilities(*policy, coordinates, tours, kEpsilon).sum(2).exp().flatten();
  EXPECT_NEAR(probabilities.sum().item<double>(), 1, 1e-5);

  TspState state(policy->getOperations(), {.rolloutCount = kSampleCount, .cityCount = 5, .startStride = 0});
  Random random(1, RandomStream::Sampling);
  rollOut(*policy, policy->embedAndEncode(coordinates), coordinates, state,
          {.selection = Selection::Stochastic, .epsilon = kEpsilon, .randoms = {&random, 1}});
  const std::vector<Tour> samples = state.getTours();
  for (int64_t i = 0; i < std::ssize(tours); ++i)
    EXPECT_NEAR(static_cast<double>(std::ranges::count(samples, tours[i])) / kSampleCount,
                probabilities[i].item<double>(), 0.01);
}

TEST(StepEncoder, DecodingWithoutHostAccessGivesTheSameTours) {
  const auto instances = makeUniformInstances(25, 3);
  const auto devicePolicy = copyPolicy(getTrainedModel().getPolicy(), getDeviceOperations(at::kCPU));
  for (int mode = 0; mode < std::ssize(kDecodeModeNames); ++mode) {
    const DecodeOptions options{
        .mode = static_cast<DecodeMode>(mode), .samples = 3, .beamWidth = 3, .iterationCount = 3};
    EXPECT_EQ(searchTours(*devicePolicy, instances, options, {}), getTrainedModel().solve(instances, options))
        << options.formatLabel();
  }
}

TEST(Reconstruction, EachIterationKeepsAValidTourThatIsNoLonger) {
  for (const int cityCount : {1, 3, 4, 5, 13, 131}) {
    const Instance instance = makeUniformInstances(cityCount, 1).front();
    Tour tour = getTrainedModel().solve({&instance, 1}).front();
    for (int iteration = 1; iteration <= 12; ++iteration) {
      const double previousLength = computeTourLength(instance, tour);
      getTrainedModel().reconstructTour(instance, tour, iteration);
      ASSERT_TRUE(isPermutation(tour, cityCount));
      EXPECT_EQ(tour.front(), 0);
      EXPECT_LE(computeTourLength(instance, tour), previousLength);
    }
    EXPECT_EQ(tour, getTrainedModel()
                        .solve({&instance, 1}, {.mode = DecodeMode::Reconstruct, .iterationCount = 12}, {1})
                        .front());
  }
}

TEST(Reconstruction, ShortensGreedyTours) {
  const auto instances = makeUniformInstances(60, 10);
  EXPECT_LT(computeMeanLength(instances, {.mode = DecodeMode::Reconstruct, .iterationCount = 20}),
            0.96 * computeMeanLength(instances));
}

TEST(Reconstruction, CancelledIterationLeavesTheTourUnchanged) {
  const Instance instance = makeUniformInstances(50, 1).front();
  Tour tour = makeIdentityTour(50);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(getTrainedModel().reconstructTour(instance, tour, 1, 1, {.stopToken = stop.get_token()}),
               Cancelled);
  EXPECT_EQ(tour, makeIdentityTour(50));
}

}  // namespace
}  // namespace tourlab::neural
