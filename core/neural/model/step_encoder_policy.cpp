#include "core/neural/model/step_encoder_policy.h"

#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>

#include <algorithm>
#include <optional>

#include "core/neural/model/step_tree.h"
#include "core/support/error.h"

namespace tourlab::neural {
namespace {

// Up to this many unvisited cities, a scan is faster than the tree.
constexpr int kMaxScannedCities = 512;

// The host's copy of one rollout, with what makes a step's cost independent of the number of cities.
class RolloutTracker {
 public:
  // `order` and `unvisitedCount` are as in UnvisitedSet. `tree`, if any, must still contain every city.
  RolloutTracker(std::span<const Vector2> positions, std::span<const int> order, int unvisitedCount,
                 std::optional<UnvisitedTree> tree)
      : positions_(positions),
        order_(order.begin(), order.end()),
        actionByCity_(order.size()),
        unvisitedCount_(unvisitedCount),
        tree_(std::move(tree)) {
    for (int i = 0; i < std::ssize(order); ++i) {
      actionByCity_[order[i]] = i;
      if (tree_ && i >= unvisitedCount) tree_->removeCity(order[i]);
    }
  }

  // Repeats the swap that UnvisitedSet describes.
  void visitCity(int city) {
    const int movedCity = std::exchange(order_[--unvisitedCount_], city);
    order_[actionByCity_[city]] = movedCity;
    actionByCity_[movedCity] = actionByCity_[city];
    if (unvisitedCount_ <= kMaxScannedCities) tree_.reset();
    if (tree_) tree_->removeCity(city);
  }

  StepTokens computeTokens(int nearCityCount) const {
    const int current = order_[unvisitedCount_];
    return tree_ ? tree_->computeTokens(positions_, current, order_.back(), nearCityCount)
                 : StepTokens::scanCities(positions_, current, order_.back(),
                                          std::span(order_).first(unvisitedCount_), nearCityCount);
  }

  std::span<const Vector2> getPositions() const { return positions_; }
  int getAction(int city) const { return actionByCity_[city]; }

 private:
  std::span<const Vector2> positions_;
  std::vector<int> order_;
  std::vector<int> actionByCity_;  // valid for unvisited cities
  int unvisitedCount_;
  std::optional<UnvisitedTree> tree_;
};

// One step of all S = B × R rollouts, without autograd history.
struct StepRecord {
  TokenFeatures tokens;
  Tensor nearCities;  // int32 [S, K], padded with -1
  Tensor scores;      // [S, K]
  Tensor contexts;    // [S, W]
};

// Returns the tokens of each step of `unvisited`, which has a single rollout on the host.
TokenFeatures computeTokenFeatures(std::span<const Vector2> positions, const UnvisitedSet& unvisited,
                                   const ModelConfig& model) {
  TokenFeatures features = TokenFeatures::allocate(unvisited.steps, static_cast<int>(model.nearCityCount));
  for (int64_t step = 0; step < unvisited.steps; ++step)
    features.setState(step, computeStepTokens(positions, unvisited, model, step), positions);
  return features;
}

class StepEncoderSession final : public PolicySession {
 public:
  StepEncoderSession(const StepEncoderPolicy& policy, const Tensor& coordinates, StepReuse reuse)
      : policy_(policy), device_(coordinates.device()), keepsRecords_(reuse == StepReuse::On) {
    for (const Tensor& instance : coordinates.cpu().unbind()) positions_.push_back(readPositions(instance));
  }

  Tensor scoreActions(const DecodingState& state) override {
    const UnvisitedSet feasible = state.getFeasibleActions();
    StepRecord record = runStep(feasible);
    const Tensor scores = record.scores.narrow(1, 0, candidateActions_.size(2)).contiguous();
    if (keepsRecords_) records_.push_back(std::move(record));
    return scores.view({feasible.getInstanceCount(), feasible.getRolloutCount(), 1, -1});
  }

  Tensor getCandidateActions() const override { return candidateActions_; }

  void selectRollouts(const Tensor& parents) override {
    TORCH_CHECK(!keepsRecords_, "selectRollouts requires StepReuse::Off");
    std::vector<RolloutTracker> children;
    for (const int64_t parent : std::span(parents.const_data_ptr<int64_t>(), parents.numel()))
      children.push_back(trackers_[parent]);
    trackers_ = std::move(children);
  }

  // An action that is not a candidate has log-probability 0 if `epsilon` is 0: it was forced or random, and
  // gives no gradient.
  ActionEvaluation evaluateActions(const DecodingState& terminalState, double epsilon) override {
    const UnvisitedSet trajectory = terminalState.getTrajectory();
    recordTrajectory(trajectory);
    const Tensor nearCities = stackRecords(&StepRecord::nearCities, trajectory).to(device_);
    const Tensor logs = computeMaskedLogProbabilities(makeDifferentiableScores(trajectory), nearCities >= 0,
                                                      policy_.getConfig().scoreClip);
    const Tensor isChosen =
        nearCities == trajectory.order.narrow(2, 0, trajectory.steps).flip(2).unsqueeze(3);
    if (epsilon == 0) return {(logs * isChosen).sum(3), computeEntropy(logs)};
    const Tensor unvisitedCounts = at::arange(trajectory.steps, 0, -1, logs.options());
    return {((1 - epsilon) * (logs.exp() * isChosen).sum(3) + epsilon / unvisitedCounts).log(),
            computeEntropy(logs)};
  }

  Tensor getContexts(const DecodingState& terminalState) override {
    recordTrajectory(terminalState.getTrajectory());
    return stackRecords(&StepRecord::contexts, terminalState.getTrajectory());
  }

  // It requires a single rollout on the host.
  AttentionMaps computeAttentionMaps(const UnvisitedSet& feasibleActions,
                                     const Tensor& /*context*/) const override {
    const TokenFeatures features =
        computeTokenFeatures(positions_.front(), feasibleActions, policy_.getConfig());
    Tensors layerWeights;
    const Tensor scores = getNetwork().scoreNearCities(getNetwork().encodeTokens(features, &layerWeights));
    AttentionMaps maps;
    for (const Tensor& weights : layerWeights)
      maps.push_back({fmt::format("layer{}", maps.size() + 1), {}, weights.contiguous()});

    const Tensor unvisitedCounts =
        feasibleActions.unvisitedCount - at::arange(feasibleActions.steps).unsqueeze(1);
    const Tensor probabilities = scores.new_zeros({feasibleActions.steps, features.features.size(1)});
    probabilities.narrow(1, StepTokens::kFirstNearToken, scores.size(1)) =
        computeMaskedLogProbabilities(scores, at::arange(scores.size(1)) < unvisitedCounts,
                                      policy_.getConfig().scoreClip)
            .exp();
    const Tensor tokenScores = probabilities.new_zeros(probabilities.sizes());
    tokenScores.narrow(1, StepTokens::kFirstNearToken, scores.size(1)) = scores;
    maps.push_back({"pointer", {}, probabilities.unsqueeze(1), tokenScores.unsqueeze(1)});
    return maps;
  }

 private:
  const StepNetwork& getNetwork() const { return policy_.getNetwork(); }
  int getNearCityCount() const { return static_cast<int>(policy_.getConfig().nearCityCount); }

  // Creates the trackers at the first step, and later applies each rollout's last action.
  void updateTrackers(const UnvisitedSet& feasible) {
    if (!trackers_.empty()) {
      const Tensor currentCities = feasible.order.select(2, feasible.unvisitedCount).contiguous().cpu();
      const auto* city = currentCities.const_data_ptr<std::int32_t>();
      for (RolloutTracker& tracker : trackers_) tracker.visitCity(*city++);
      return;
    }
    const Tensor order = feasible.order.cpu();
    const auto* row = order.const_data_ptr<std::int32_t>();
    for (const std::vector<Vector2>& positions : positions_) {
      std::optional<UnvisitedTree> tree;
      if (feasible.unvisitedCount > kMaxScannedCities) tree.emplace(positions);
      for (int64_t rollout = 0; rollout < feasible.getRolloutCount(); ++rollout, row += positions.size())
        trackers_.emplace_back(positions, std::span(row, positions.size()), feasible.unvisitedCount, tree);
    }
  }

  StepRecord runStep(const UnvisitedSet& feasible) {
    constexpr int64_t kMinStatesPerThread = 64;
    const at::NoGradGuard noGradient;
    updateTrackers(feasible);
    const int nearCityCount = getNearCityCount();
    const int64_t stateCount = std::ssize(trackers_);
    const int64_t candidateCount = std::min<int64_t>(nearCityCount, feasible.unvisitedCount);
    StepRecord record{TokenFeatures::allocate(stateCount, nearCityCount),
                      at::full({stateCount, nearCityCount}, -1, at::kInt),
                      {},
                      {}};
    const Tensor actions =
        at::empty({feasible.getInstanceCount(), feasible.getRolloutCount(), candidateCount}, at::kLong);
    at::parallel_for(0, stateCount, kMinStatesPerThread, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const RolloutTracker& tracker = trackers_[i];
        const StepTokens tokens = tracker.computeTokens(nearCityCount);
        record.tokens.setState(i, tokens, tracker.getPositions());
        std::ranges::copy(tokens.nearCities, record.nearCities.data_ptr<std::int32_t>() + i * nearCityCount);
        std::ranges::transform(tokens.nearCities, actions.data_ptr<int64_t>() + i * candidateCount,
                               [&](int city) { return tracker.getAction(city); });
      }
    });
    candidateActions_ = actions.to(device_);
    record.tokens = record.tokens.moveTo(device_);
    const Tensor vectors = getNetwork().encodeTokens(record.tokens);
    record.scores = getNetwork().scoreNearCities(vectors);
    if (keepsRecords_) record.contexts = normaliseRows(vectors.select(1, StepTokens::kCurrentToken));
    return record;
  }

  // Replays `trajectory`, unless `scoreActions` has recorded it.
  void recordTrajectory(const UnvisitedSet& trajectory) {
    if (std::ssize(records_) == trajectory.steps) return;
    keepsRecords_ = true;
    trackers_.clear();
    for (int64_t step = 0; step < trajectory.steps; ++step)
      records_.push_back(runStep(UnvisitedSet::makeForStep(trajectory.order, step)));
  }

  // Returns one member of every record, as [B, R, T, ·].
  Tensor stackRecords(Tensor StepRecord::* member, const UnvisitedSet& trajectory) const {
    Tensors parts;
    for (const StepRecord& record : records_) parts.push_back(record.*member);
    return at::stack(parts, 1).unflatten(0, {trajectory.getInstanceCount(), trajectory.getRolloutCount()});
  }

  // Returns the recorded scores [B, R, T, K]. Their backward pass runs the network again on a few states at a
  // time, because the activations of all steps would take about 1 MB for each.
  Tensor makeDifferentiableScores(const UnvisitedSet& trajectory) const {
    Tensors features;
    Tensors counts;
    for (const StepRecord& record : records_) {
      features.push_back(record.tokens.features);
      counts.push_back(record.tokens.counts);
    }
    const TokenFeatures tokens{at::stack(features, 1).flatten(0, 1), at::stack(counts, 1).flatten()};
    const Tensors weights = policy_.getWeights().listTrainable();
    const auto backward = [&policy = policy_, tokens, weights](const Tensors& upstream) {
      const at::AutoGradMode withGradient(true);
      const StepNetwork& network = policy.getNetwork();
      Tensors sums(weights.size());
      int64_t first = 0;
      for (const Tensor& seed :
           upstream[0].flatten(0, 2).split(StepNetwork::getStatesPerPass(policy.getCapabilities()))) {
        const Tensor scores =
            network.scoreNearCities(network.encodeTokens(tokens.slice(first, seed.size(0))));
        const Tensors gradients = computeGradients({scores}, weights, {seed});
        for (std::size_t i = 0; i < sums.size(); ++i)
          sums[i] = first == 0 ? gradients[i] : sums[i].add_(gradients[i]);
        first += seed.size(0);
      }
      return sums;
    };
    return makeDifferentiable(weights, {stackRecords(&StepRecord::scores, trajectory)}, backward)[0];
  }

  const StepEncoderPolicy& policy_;
  at::Device device_;
  bool keepsRecords_;
  std::vector<std::vector<Vector2>> positions_;  // by instance
  std::vector<RolloutTracker> trackers_;         // by rollout
  std::vector<StepRecord> records_;
  Tensor candidateActions_;
};

}  // namespace

StepEncoderPolicy::StepEncoderPolicy(const ModelConfig& model, const Operations& operations,
                                     std::uint64_t seed)
    : Policy(model, operations, seed), network_(getLayerContext()) {}

Capabilities StepEncoderPolicy::getCapabilities() const {
  Capabilities capabilities = Policy::getCapabilities();
  capabilities.capturesSteps = false;
  return capabilities;
}

Features StepEncoderPolicy::embed(const Tensor& coordinates, const Dropout* /*training*/) const {
  return {coordinates, at::eye(coordinates.size(2), getConfig().width, coordinates.options())};
}

std::unique_ptr<PolicySession> StepEncoderPolicy::startSession(const Features& /*cities*/,
                                                               const Tensor& coordinates,
                                                               const DecodingState& /*state*/,
                                                               StepReuse reuse) const {
  return std::make_unique<StepEncoderSession>(*this, coordinates, reuse);
}

Tensors StepEncoderPolicy::computeLayerVectors(const Tensor& coordinates,
                                               const UnvisitedSet& trajectory) const {
  Tensors vectors;
  network_.encodeTokens(computeTokenFeatures(readPositions(coordinates[0]), trajectory, getConfig()), nullptr,
                        &vectors);
  return vectors;
}

std::vector<Vector2> readPositions(const Tensor& coordinates) {
  const auto values = coordinates.accessor<float, 2>();
  std::vector<Vector2> positions(coordinates.size(0));
  for (int64_t i = 0; i < std::ssize(positions); ++i) positions[i] = {values[i][0], values[i][1]};
  return positions;
}

StepTokens computeStepTokens(std::span<const Vector2> positions, const UnvisitedSet& unvisited,
                             const ModelConfig& model, int64_t stepOffset) {
  const int64_t unvisitedCount = unvisited.unvisitedCount - stepOffset;
  const std::span order(unvisited.order.const_data_ptr<std::int32_t>(), positions.size());
  return StepTokens::scanCities(positions, order[unvisitedCount], order.back(), order.first(unvisitedCount),
                                static_cast<int>(model.nearCityCount));
}

}  // namespace tourlab::neural
