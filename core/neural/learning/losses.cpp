#include "core/neural/learning/losses.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <vector>

#include "core/data/run_instances.h"
#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/model/instance_tensors.h"
#include "core/solvers/solver.h"
#include "core/support/parallel.h"

namespace tourlab::neural {
namespace {

std::vector<Random> makeRandomStreams(const Config& config, const GradientRequest& request, int64_t first,
                                      int64_t count) {
  std::vector<Random> randoms;
  for (int64_t i = 0; i < count; ++i)
    randoms.emplace_back(config.runtime.seed, RandomStream::Sampling, request.step, first + i);
  return randoms;
}

SamplingOptions makeSamplingOptions(const Config& config, const GradientRequest& request,
                                    std::span<Random> randoms, const Tensor& draws = {}) {
  return {
      .selection = config.learning.selection, .epsilon = request.epsilon, .randoms = randoms, .draws = draws};
}

Tensor stackStatistics(const Tensor& lengths, const Tensor& entropy, const Tensor& actorLoss,
                       const Tensor& advantage = {}, const Tensor& criticLoss = {}) {
  const at::NoGradGuard noGradient;
  const Tensor zero = lengths.new_zeros({});
  return at::stack({lengths.mean(), advantage.defined() ? advantage.mean() : zero,
                    advantage.defined() ? advantage.square().mean() : zero, entropy, actorLoss,
                    criticLoss.defined() ? criticLoss : zero});
}

// Appends `count` rotations of `tour`, with evenly spaced start cities and alternating directions.
void appendRotations(const Tour& tour, int64_t count, std::vector<Tour>& tours) {
  for (int64_t i = 0; i < count; ++i) {
    Tour& rotation = tours.emplace_back(tour.size());
    std::ranges::rotate_copy(tour, tour.begin() + i * std::ssize(tour) / count, rotation.begin());
    if (i % 2 == 0) std::ranges::reverse(rotation);
  }
}

}  // namespace

std::vector<Instance> generateTrainingBatch(const Config& config, int64_t step) {
  const ProblemConfig& problem = config.problem;
  int64_t cityCount = problem.cityCount;
  if (problem.minCities > 0) {
    cityCount =
        problem.minCities + Random(config.runtime.seed, RandomStream::Size, step)
                                .nextIndex(static_cast<int>(problem.cityCount - problem.minCities + 1));
  }
  return drawTrainingInstances(config, cityCount, config.learning.batchSize, RandomStream::Training, step);
}

BatchTensors makeBatchTensors(const Config& config, const Operations& ops, std::span<const Instance> batch,
                              const GradientRequest& request) {
  const int64_t cityCount = batch.front().cityCount;
  BatchTensors tensors{
      makeCoordinateTensor(batch, config.model.getInputScaling()),
      makePointTensor(batch),
      at::tensor({static_cast<float>(request.advantageMean), static_cast<float>(request.advantageStd)}),
      {},
      drawDropout(config.model, std::ssize(batch), cityCount,
                  Random(config.runtime.seed, RandomStream::Dropout, request.step))};
  if (ops.getCapabilities().allowsHostAccess) return tensors;
  std::vector<Random> randoms = makeRandomStreams(config, request, 0, std::ssize(batch));
  tensors.draws =
      drawRandomNumbers(ops, makeSamplingOptions(config, request, randoms),
                        request.isImitation ? 1 : config.learning.getRolloutCount(cityCount), cityCount);
  for (Tensor* tensor :
       {&tensors.coordinates, &tensors.points, &tensors.advantageMoments, &tensors.dropout.mask}) {
    if (tensor->defined()) *tensor = tensor->to(ops.getDevice());
  }
  return tensors;
}

BatchTensors BatchTensors::slice(int64_t first, int64_t count) const {
  const auto sliceRows = [&](const Tensor& all) { return all.defined() ? all.narrow(0, first, count) : all; };
  return {sliceRows(coordinates), sliceRows(points),        advantageMoments, sliceRows(draws), {},
          sliceRows(expertOrder), sliceRows(sampledLengths)};
}

BatchTensors BatchTensors::clone() const {
  const auto copy = [](const Tensor& x) { return x.defined() ? x.clone() : x; };
  return {copy(coordinates),    copy(points),      copy(advantageMoments), copy(draws),
          {copy(dropout.mask)}, copy(expertOrder), copy(sampledLengths)};
}

void BatchTensors::copyFrom(const BatchTensors& other) const {
  for (const auto member :
       {&BatchTensors::coordinates, &BatchTensors::points, &BatchTensors::advantageMoments,
        &BatchTensors::draws, &BatchTensors::expertOrder, &BatchTensors::sampledLengths}) {
    if ((this->*member).defined()) (this->*member).copy_(other.*member);
  }
  if (dropout.mask.defined()) dropout.mask.copy_(other.dropout.mask);
}

Tensor computePreferenceLoss(const Tensor& logProbabilities, const Tensor& lengths, double scale) {
  // The lengths of one tour from two start cities differ by rounding, and must count as a tie.
  constexpr double kTieTolerance = 1e-5;
  const Tensor isShorter = lengths.unsqueeze(2) < lengths.unsqueeze(1) * (1 - kTieTolerance);
  const Tensor logOdds = logProbabilities.unsqueeze(1) - logProbabilities.unsqueeze(2);
  // The factor makes the gradient for a pair of equally probable tours independent of `scale`.
  return (at::softplus(logOdds * scale) * isShorter).mean() * (4 / scale);
}

Loss computeReinforcementLoss(const Config& config, const Policy& policy, const Baseline& baseline,
                              const EncodedShard& shard, const GradientRequest& request) {
  const Tensor& coordinates = shard.tensors.coordinates;
  const int64_t cityCount = coordinates.size(1);

  // Sample tours, without autograd.
  TspState state(policy.getOperations(),
                 {coordinates.size(0), config.learning.getRolloutCount(cityCount), cityCount, 0, 1,
                  policy.selectStartCities(shard.cities, coordinates)});
  const auto session = policy.startSession(shard.cities, coordinates, state, StepReuse::On);
  std::vector<Random> randoms = makeRandomStreams(config, request, shard.first, coordinates.size(0));
  rollOut(policy, *session, state, makeSamplingOptions(config, request, randoms, shard.tensors.draws));

  // Evaluate the sampled actions, with autograd.
  const ActionEvaluation actions = session->evaluateActions(
      state, config.learning.selection == Selection::Stochastic ? request.epsilon : 0);

  const Tensor edges = state.computeStepCosts(shard.tensors.points);
  const Tensor lengths = edges.sum(2);
  const Tensor entropy = actions.entropy.mean();
  if (config.learning.loss == LossKind::Preference) {
    if (request.onTours) request.onTours({shard.first, state.getTrajectory().order, lengths});
    const Tensor loss =
        computePreferenceLoss(actions.logProbability.sum(2), lengths, config.learning.preferenceScale) -
        config.learning.entropyBonus * entropy;
    return {loss, stackStatistics(lengths, entropy, loss)};
  }

  // Lower the probability of actions with a positive advantage, which led to longer tours than expected.
  const auto [advantage, squaredErrors, estimates] = baseline.estimateAdvantage(
      {shard.tensors.points, coordinates, shard.cities.detach(), state.getTrajectory(),
       [&] { return session->getContexts(state).detach(); }, edges, lengths});
  if (request.onTours)
    request.onTours({shard.first, state.getTrajectory().order, lengths, advantage, estimates});
  const Tensor weight = (advantage - shard.tensors.advantageMoments[0]) / shard.tensors.advantageMoments[1];
  const Tensor actorLoss =
      (weight * actions.logProbability).sum(2).mean() - config.learning.entropyBonus * entropy;
  const Tensor criticLoss =
      squaredErrors.defined() ? squaredErrors / lengths.numel() : actorLoss.new_zeros({});
  return {actorLoss + criticLoss, stackStatistics(lengths, entropy, actorLoss, advantage, criticLoss)};
}

TspState sampleToursForExpert(const Config& config, const Policy& policy, const EncodedShard& shard,
                              const GradientRequest& request) {
  const Tensor& coordinates = shard.tensors.coordinates;
  TspState sampled(policy.getOperations(),
                   {.instanceCount = coordinates.size(0), .cityCount = coordinates.size(1)});
  std::vector<Random> randoms = makeRandomStreams(config, request, shard.first, coordinates.size(0));
  rollOut(policy, shard.cities, coordinates, sampled,
          makeSamplingOptions(config, request, randoms, shard.tensors.draws));
  return sampled;
}

Tensor makeExpertOrder(const Config& config, std::span<const Instance> instances, std::span<const Tour> tours,
                       int threadCount) {
  std::vector<Tour> improvedTours(instances.size());
  forEachInParallel(instances.size(), {threadCount}, [&](std::size_t i) {
    improvedTours[i] =
        !instances[i].suppliedTour.empty()
            ? instances[i].suppliedTour
            : improveTour(instances[i], tours[i], {}, static_cast<int>(config.learning.expertKickCount));
  });
  std::vector<Tour> rotations;
  for (const Tour& tour : improvedTours)
    appendRotations(tour, config.learning.getRolloutCount(std::ssize(tour)), rotations);
  return makeTerminalOrder(rotations, std::ssize(instances));
}

Loss computeImitationLoss(const Config& config, const Policy& policy, const EncodedShard& shard,
                          const GradientRequest& request) {
  const Operations& ops = policy.getOperations();
  Tensor expertOrder = shard.tensors.expertOrder;
  Tensor sampledLengths = shard.tensors.sampledLengths;
  if (!expertOrder.defined()) {
    const TspState sampled = sampleToursForExpert(config, policy, shard, request);
    expertOrder = makeExpertOrder(config, shard.instances, sampled.getTours(), 1).to(ops.getDevice());
    sampledLengths = sampled.computeStepCosts(shard.tensors.points).sum(2);
  }
  if (request.onTours) request.onTours({shard.first, expertOrder, sampledLengths});
  const TspState expert(ops, expertOrder);
  const ActionEvaluation actions =
      policy.startSession(shard.cities, shard.tensors.coordinates, expert, StepReuse::Off)
          ->evaluateActions(expert, 0);
  const Tensor loss = -actions.logProbability.sum(2).mean();
  return {loss, stackStatistics(sampledLengths, actions.entropy.mean(), loss)};
}

}  // namespace tourlab::neural
