#include "core/neural/update_recorder.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include "core/neural/model/instance_tensors.h"
#include "core/neural/network_description.h"
#include "core/support/stopwatch.h"

namespace tourlab::neural {
namespace {

double computeNorm(const Tensor& tensor) { return std::sqrt(tensor.square().sum().item<double>()); }

std::vector<float> copyValues(const Tensor& tensor) {
  const Tensor values = tensor.cpu().contiguous();
  return {values.const_data_ptr<float>(), values.const_data_ptr<float>() + values.numel()};
}

// Returns the probability of the expert's next city in each state.
std::vector<float> computeTargetProbabilities(const StepEncoderPolicy& policy, const LabelledStates& states) {
  const TokenFeatures tokens = states.tokens.moveTo(policy.getOperations().getDevice());
  const Tensor scores = policy.getNetwork().scoreNearCities(policy.getNetwork().encodeTokens(tokens)).cpu();
  const Tensor isNearCity =
      states.successors.slice(1, StepTokens::kFirstNearToken) != LabelledStates::kNoTarget;
  const Tensor targets =
      states.successors.narrow(1, StepTokens::kCurrentToken, 1) - StepTokens::kFirstNearToken;
  return copyValues(computeMaskedLogProbabilities(scores, isNearCity, policy.getConfig().scoreClip)
                        .gather(1, targets)
                        .exp());
}

}  // namespace

void UpdateRecorder::observeTours(std::span<const Instance> batch, GradientRequest& request) {
  constexpr int64_t kMaxOutcomeCount = 512;
  record_.advantageMean = request.advantageMean;
  record_.advantageStd = request.advantageStd;
  if (policy_.getCapabilities().capturesSteps) return;
  // An expert's further rollouts are rotations of the same tour.
  const int64_t tourCount =
      std::ssize(batch) *
      (request.isImitation ? 1 : record_.config.learning.getRolloutCount(batch.front().cityCount));
  record_.tours.resize(std::min<int64_t>(UpdateRecord::kMaxTourCount, tourCount));
  record_.outcomes.resize(request.isImitation ? 0 : std::min(kMaxOutcomeCount, tourCount));
  instances_.assign(batch.begin(), batch.begin() + std::min(std::ssize(batch), std::ssize(record_.tours)));
  request.onTours = [this](const ShardTours& shard) { addShard(shard); };
}

// Each shard writes its own elements, so the workers need no lock.
void UpdateRecorder::addShard(const ShardTours& shard) {
  const at::NoGradGuard noGradient;
  const int64_t rolloutCount = shard.lengths.size(1);
  const int64_t firstIndex = shard.first * rolloutCount;
  const auto recordedCount = static_cast<int64_t>(std::max(record_.tours.size(), record_.outcomes.size()));
  if (firstIndex >= recordedCount) return;
  const Tensor advantages = shard.advantage.defined()
                                ? shard.advantage.mean(2)
                                : shard.lengths - shard.lengths.mean(1, /*keepdim=*/true);
  const std::vector<float> lengths = copyValues(shard.lengths);
  const std::vector<float> differences = copyValues(advantages);
  const std::vector<float> baselines =
      copyValues(shard.estimates.defined() ? shard.estimates.select(2, 0) : shard.lengths - advantages);
  for (int64_t i = 0; i < std::min(std::ssize(lengths), recordedCount - firstIndex); ++i) {
    if (firstIndex + i < std::ssize(record_.outcomes))
      record_.outcomes[firstIndex + i] = {baselines[i], lengths[i]};
    if (firstIndex + i >= std::ssize(record_.tours)) continue;
    RecordedTour& recorded = record_.tours[firstIndex + i];
    recorded.instance = instances_[shard.first + i / rolloutCount];
    recorded.tour =
        TspState(policy_.getOperations(),
                 shard.order.narrow(0, i / rolloutCount, 1).narrow(1, i % rolloutCount, 1).contiguous())
            .getTours()
            .front();
    recorded.length = computeTourLength(recorded.instance, recorded.tour);
    if (record_.isImitation) {
      recorded.policyLength = lengths[i];
    } else {
      recorded.baseline = baselines[i];
      recorded.advantage = (differences[i] - record_.advantageMean) / record_.advantageStd;
    }
  }
}

void UpdateRecorder::observeStates(const LabelledStates& states) {
  static_assert(LabelledStates::kMaxPathCount == UpdateRecord::kMaxTourCount);
  const auto count = std::ssize(states.paths);
  states_ = {states.tokens.slice(0, count), states.successors.narrow(0, 0, count)};
  for (std::vector<Point> points : states.paths) {
    std::ranges::rotate(points, points.end() - 1);
    const Instance instance = Instance::fromPoints(std::move(points));
    record_.tours.push_back(
        {.instance = instance, .tour = makeIdentityTour(instance.cityCount), .firstEdge = 1});
  }
}

void UpdateRecorder::recordProbabilities(std::vector<float> RecordedTour::* member) {
  const at::NoGradGuard noGradient;
  if (states_) {
    const std::vector<float> probabilities =
        computeTargetProbabilities(dynamic_cast<const StepEncoderPolicy&>(policy_), *states_);
    for (std::size_t i = 0; i < probabilities.size(); ++i) record_.tours[i].*member = {probabilities[i]};
    return;
  }
  if (record_.tours.empty()) return;
  std::vector<Instance> instances;
  std::vector<Tour> tours;
  for (const RecordedTour& recorded : record_.tours) {
    instances.push_back(recorded.instance);
    tours.push_back(recorded.tour);
  }
  const Operations& ops = policy_.getOperations();
  const Tensor coordinates =
      makeCoordinateTensor(instances, policy_.getConfig().getInputScaling()).to(ops.getDevice());
  const TspState state(ops, tours, std::ssize(tours));
  const Tensor probabilities =
      policy_.startSession(policy_.embedAndEncode(coordinates), coordinates, state, StepReuse::Off)
          ->evaluateActions(state, 0)
          .logProbability.exp();
  for (int64_t i = 0; i < std::ssize(tours); ++i) record_.tours[i].*member = copyValues(probabilities[i]);
}

void UpdateRecorder::forEachWeight(
    const std::function<void(const std::string&, const Tensor&)>& visit) const {
  for (const Weights* weights : {&policy_.getWeights(), &baseline_.getWeights()}) {
    for (const auto& [name, tensor] : weights->getEntries()) {
      if (tensor.requires_grad())
        visit(weights == &policy_.getWeights() ? getBlockName(name) : kCriticBlockName,
              tensor.variable_data());
    }
  }
}

void UpdateRecorder::recordBeforeUpdate(const Gradient& gradient) {
  const Stopwatch stopwatch;
  record_.actorLoss = gradient.statistics.actorLoss;
  record_.criticLoss = gradient.statistics.criticLoss;
  record_.entropy = gradient.statistics.entropy;
  recordProbabilities(&RecordedTour::probabilitiesBefore);
  Tensors gradients = gradient.policy;
  gradients.insert(gradients.end(), gradient.critic.begin(), gradient.critic.end());
  forEachWeight([&](const std::string& block, const Tensor& weight) {
    BlockNorms& norms = record_.blockNorms[block];
    norms.weights = std::hypot(norms.weights, computeNorm(weight));
    if (weightsBefore_.size() < gradients.size())
      norms.gradient = std::hypot(norms.gradient, computeNorm(gradients[weightsBefore_.size()]));
    weightsBefore_.push_back(weight.clone());
  });
  record_.recordingSeconds += stopwatch.getElapsedSeconds();
}

void UpdateRecorder::recordAfterUpdate() {
  const Stopwatch stopwatch;
  recordProbabilities(&RecordedTour::probabilitiesAfter);
  std::size_t index = 0;
  forEachWeight([&](const std::string& block, const Tensor& weight) {
    BlockNorms& norms = record_.blockNorms[block];
    norms.update = std::hypot(norms.update, computeNorm(weight - weightsBefore_[index++]));
  });
  record_.recordingSeconds += stopwatch.getElapsedSeconds();
}

}  // namespace tourlab::neural
