#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/tensor.h>

#include "core/neural/decoding/beam.h"
#include "core/neural/decoding/rollout.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

TEST(TspState, ActionsVisitTheSelectedCitiesOnHostAndDevicePaths) {
  const std::vector instances{Instance::fromPoints({{0, 0}, {3, 0}, {3, 4}, {0, 4}})};
  for (const Operations* ops : {&getFusedOperations(), &getDeviceOperations(at::kCPU)}) {
    TspState state(*ops, {.cityCount = 4, .firstCity = 1});
    for (const int city : {3, 0, 2}) {
      ASSERT_FALSE(state.isTerminal());
      const UnvisitedSet feasible = state.getFeasibleActions();
      const std::span cities(feasible.order.const_data_ptr<std::int32_t>(), feasible.unvisitedCount);
      const auto found = std::ranges::find(cities, city);
      ASSERT_NE(found, cities.end());
      state.applyActions(at::full({1, 1, 1}, found - cities.begin(), at::kLong));
    }
    EXPECT_TRUE(state.isTerminal());
    EXPECT_EQ(state.getTours(), (std::vector<Tour>{{1, 3, 0, 2}}));
    EXPECT_TRUE(isClose(state.computeStepCosts(makePointTensor(instances)).flatten(),
                        at::tensor({5.F, 4.F, 5.F, 4.F}), 1e-6));
  }
}

// Forwards to a session, and records each step's probabilities.
class RecordingSession final : public PolicySession {
 public:
  RecordingSession(const Policy& policy, PolicySession& session) : policy_(policy), session_(session) {}

  Tensor scoreActions(const DecodingState& state) override {
    const UnvisitedSet feasible = state.getFeasibleActions();
    Tensor scores = session_.scoreActions(state);
    const Tensor packed = policy_.getOperations()
                              .computeProbabilities(scores, feasible, policy_.getConfig().scoreClip, 1)
                              .squeeze(2);
    const Tensor cities = feasible.order.narrow(2, 0, feasible.unvisitedCount).to(at::kLong);
    probabilitiesByCity_.push_back(packed.new_zeros(feasible.order.sizes()).scatter(2, cities, packed));
    return scores;
  }
  void selectRollouts(const Tensor& parents) override { session_.selectRollouts(parents); }
  Tensor getContexts(const DecodingState& terminalState) override {
    return session_.getContexts(terminalState);
  }
  AttentionMaps computeAttentionMaps(const UnvisitedSet& feasibleActions,
                                     const Tensor& context) const override {
    return session_.computeAttentionMaps(feasibleActions, context);
  }

  // Computes the log-probabilities from the recorded steps, and no entropy.
  ActionEvaluation evaluateActions(const DecodingState& terminalState, double epsilon) override {
    const Tensor tours = terminalState.getTrajectory().order.flip(2).to(at::kLong);
    Tensors steps;
    for (int64_t step = 1; step < tours.size(2); ++step) {
      const Tensor probability = probabilitiesByCity_[step - 1].gather(2, tours.narrow(2, step, 1));
      steps.push_back(
          ((1 - epsilon) * probability + epsilon / static_cast<double>(tours.size(2) - step)).log());
    }
    return {at::cat(steps, 2), {}};
  }

 private:
  const Policy& policy_;
  PolicySession& session_;
  Tensors probabilitiesByCity_;
};

TEST(Rollout, SampledAndReplayedLogProbabilitiesAgree) {
  constexpr double kEpsilon = 0.2;
  constexpr int kRolloutCount = 15;
  const Tensor coordinates = makeCoordinateTensor(generateTestSet({Distribution::Uniform, 23, 2, 1}));
  for (const Config& config : testing::listTestArchitectures()) {
    const at::NoGradGuard noGradient;
    const auto policy = makeSeededPolicy(config);
    TspState state(policy->getOperations(), {2, kRolloutCount, 23});
    const auto session =
        policy->startSession(policy->embedAndEncode(coordinates), coordinates, state, StepReuse::On);
    RecordingSession recorder(*policy, *session);
    std::vector<Random> randoms{{1, RandomStream::Sampling}, {2, RandomStream::Sampling}};
    rollOut(*policy, recorder, state,
            {.selection = Selection::Stochastic, .epsilon = kEpsilon, .randoms = randoms});
    const Tensor sampled = recorder.evaluateActions(state, kEpsilon).logProbability;
    const std::vector<Tour> tours = state.getTours();
    EXPECT_EQ(tours[kRolloutCount + 9].front(), 9);
    EXPECT_TRUE(isClose(session->evaluateActions(state, kEpsilon).logProbability, sampled, 2e-5));
    EXPECT_TRUE(isClose(computeLogProbabilities(*policy, coordinates, tours, kEpsilon), sampled, 2e-5));
    // One rollout is too few for logit tables, so this compares the decoder's two attention paths.
    EXPECT_TRUE(
        isClose(computeLogProbabilities(*policy, coordinates, {tours[9], tours[kRolloutCount + 9]}, kEpsilon),
                sampled.narrow(1, 9, 1), 2e-5));
  }
}

TEST(Beam, KeepsTheMostProbablePartialTours) {
  constexpr std::size_t kWidth = 9;
  const Tensor coordinates = makeCoordinateTensor(generateTestSet({Distribution::Uniform, 6, 1, 1}));
  for (const Config& config : testing::listTestArchitectures()) {
    const at::NoGradGuard noGradient;
    const auto policy = makeSeededPolicy(config);
    // The same search by replay: a partial tour is as probable as the first steps of any completion.
    std::vector<Tour> beam{makeIdentityTour(6)};
    for (int step = 1; step < 6; ++step) {
      std::vector<std::pair<double, Tour>> next;
      for (Tour tour : beam) {
        for (int i = step; i < 6; ++i) {
          std::swap(tour[step], tour[i]);
          next.emplace_back(
              -computeLogProbabilities(*policy, coordinates, {tour}).narrow(2, 0, step).sum().item<double>(),
              tour);
        }
      }
      std::ranges::sort(next);
      beam.clear();
      for (std::size_t i = 0; i < std::min(kWidth, next.size()); ++i) beam.push_back(next[i].second);
    }
    TspState state(policy->getOperations(), {.rolloutCount = kWidth, .cityCount = 6, .startStride = 0});
    runBeamSearch(*policy, policy->embedAndEncode(coordinates), coordinates, state, {});
    EXPECT_EQ(state.getTours(), beam);
  }
}

}  // namespace
}  // namespace tourlab::neural
