#include "core/neural/decoding/rollout.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <numeric>

#include "core/support/error.h"

namespace tourlab::neural {
namespace {

// If rounding leaves the sum of `probabilities` below the random threshold, the last action is selected.
int sampleAction(const float* probabilities, int actionCount, Random& random) {
  auto remainder = static_cast<float>(random.nextUniform());
  int action = 0;
  // Skipping whole groups keeps the chain of dependent subtractions short.
  constexpr int kGroup = 8;
  for (; action + kGroup < actionCount; action += kGroup) {
    const float group = std::reduce(probabilities + action, probabilities + action + kGroup);
    if (remainder < group) break;
    remainder -= group;
  }
  for (; action < actionCount - 1; ++action) {
    remainder -= probabilities[action];
    if (remainder < 0) break;
  }
  return action;
}

// `values` are probabilities for stochastic selection, and otherwise scores.
int selectColumn(const float* values, int columnCount, const SamplingOptions& options, int64_t instance) {
  if (options.selection == Selection::Stochastic)
    return sampleAction(values, columnCount, options.randoms[instance]);
  return static_cast<int>(std::max_element(values, values + columnCount) - values);
}

// The candidates are searched first, so that replaying a policy's own tour takes linear time.
int64_t findAction(int city, std::span<const std::int32_t> unvisitedCities,
                   std::span<const int64_t> candidateActions) {
  for (const int64_t action : candidateActions) {
    if (unvisitedCities[action] == city) return action;
  }
  return std::ranges::find(unvisitedCities, city) - unvisitedCities.begin();
}

// Fills `actions` [B, R, 1] with each rollout's action at `step`.
void selectActionsOnHost(const Tensor& values, const Tensor& candidates, const UnvisitedSet& feasible,
                         const SamplingOptions& options, int64_t step, const Tensor& actions) {
  const auto actionCount = static_cast<int>(feasible.unvisitedCount);
  const auto columnCount = static_cast<int>(feasible.limitToCandidates(candidates).unvisitedCount);
  const auto* candidateActions = candidates.defined() ? candidates.const_data_ptr<int64_t>() : nullptr;
  const int64_t rolloutCount = feasible.getRolloutCount();
  const int64_t rowCount = actions.numel();
  const int64_t valueStride = values.size(-1);
  const int64_t cityCount = feasible.getCityCount();
  const auto* valueRow = values.const_data_ptr<float>();
  const auto* cityRow = feasible.order.const_data_ptr<std::int32_t>();
  auto* selected = actions.data_ptr<int64_t>();
  const bool isForced = step + 1 < std::ssize(options.forcedPrefix);
  for (int64_t i = 0; i < rowCount; ++i, valueRow += valueStride, cityRow += cityCount) {
    const int64_t instance = i / rolloutCount;
    if (isForced) {
      selected[i] =
          findAction(options.forcedPrefix[step + 1], std::span(cityRow, actionCount),
                     candidateActions != nullptr ? std::span(candidateActions + i * columnCount, columnCount)
                                                 : std::span<const int64_t>());
    } else if (options.epsilon > 0 && options.randoms[instance].nextUniform() < options.epsilon) {
      selected[i] = options.randoms[instance].nextIndex(actionCount);
    } else {
      const int column = selectColumn(valueRow, columnCount, options, instance);
      selected[i] = candidateActions != nullptr ? candidateActions[i * columnCount + column] : column;
    }
  }
}

// Returns the same actions by tensor operations. `draws` is this step's slice, or undefined if it is greedy.
Tensor selectActionsOnDevice(const Tensor& values, const Tensor& candidates, const UnvisitedSet& feasible,
                             const SamplingOptions& options, const Tensor& draws) {
  const int64_t columnCount = feasible.limitToCandidates(candidates).unvisitedCount;
  const Tensor feasibleValues = values.squeeze(2).narrow(2, 0, columnCount);
  Tensor actions = options.selection == Selection::Stochastic
                       ? (feasibleValues.cumsum(2) <= draws.narrow(2, 0, 1))
                             .sum(2, /*keepdim=*/true)
                             .clamp_max(columnCount - 1)
                       : feasibleValues.argmax(2, /*keepdim=*/true);
  if (candidates.defined()) actions = candidates.gather(2, actions);
  if (options.epsilon == 0) return actions;
  const Tensor randomActions = draws.narrow(2, 1, 1).to(at::kLong);
  return randomActions.where(randomActions >= 0, actions);
}

}  // namespace

Tensor drawRandomNumbers(const Operations& ops, const SamplingOptions& options, int64_t rolloutCount,
                         int64_t cityCount) {
  if (ops.getLoopKernels() != nullptr && options.selection == Selection::Stochastic && options.epsilon == 0) {
    return ops.getLoopKernels()
        ->drawUniforms(options.randoms, (cityCount - 1) * rolloutCount)
        .view({std::ssize(options.randoms), cityCount - 1, rolloutCount, 1});
  }
  Tensor draws = at::empty({std::ssize(options.randoms), cityCount - 1, rolloutCount, 2});
  auto* next = draws.data_ptr<float>();
  for (Random& random : options.randoms) {
    for (int actionCount = static_cast<int>(cityCount) - 1; actionCount > 0; --actionCount) {
      for (int64_t rollout = 0; rollout < rolloutCount; ++rollout) {
        const bool isRandomAction = options.epsilon > 0 && random.nextUniform() < options.epsilon;
        *next++ = isRandomAction || options.selection != Selection::Stochastic
                      ? 0
                      : static_cast<float>(random.nextUniform());
        *next++ = isRandomAction ? static_cast<float>(random.nextIndex(actionCount)) : -1;
      }
    }
  }
  return draws.to(ops.getDevice());
}

void rollOut(const Policy& policy, PolicySession& session, DecodingState& state,
             const SamplingOptions& options) {
  const at::NoGradGuard noGradient;
  const Operations& ops = policy.getOperations();
  const bool allowsHostAccess = ops.getCapabilities().allowsHostAccess;
  const bool isStochastic = options.selection == Selection::Stochastic;
  const UnvisitedSet initial = state.getFeasibleActions();
  Tensor draws = options.draws;
  if (!allowsHostAccess && !draws.defined() && (isStochastic || options.epsilon > 0))
    draws = drawRandomNumbers(ops, options, initial.getRolloutCount(), initial.getCityCount());
  if (ops.getLoopKernels() != nullptr && initial.unvisitedCount == initial.getCityCount() - 1 &&
      !state.isTerminal()) {
    if (options.stop.stop_requested()) throw Cancelled();
    const ActionSampling sampling{isStochastic, policy.getConfig().scoreClip, options.temperature, draws};
    if (ops.getLoopKernels()->tryRollOut(session.getDecoderTables(), sampling, initial.order))
      state.markTerminal();
  }
  Tensor actions;
  if (allowsHostAccess)
    actions = at::empty({initial.getInstanceCount(), initial.getRolloutCount(), 1}, at::kLong);

  for (int64_t step = 0; !state.isTerminal(); ++step) {
    if (options.stop.stop_requested()) throw Cancelled();
    constexpr int64_t kProgressInterval = 256;
    if (options.onProgress && step % kProgressInterval == 0) options.onProgress(step);
    const UnvisitedSet feasible = state.getFeasibleActions();
    Tensor values = session.scoreActions(state);
    const Tensor candidates = session.getCandidateActions();
    if (options.onScores) options.onScores(values, feasible.limitToCandidates(candidates));
    if (isStochastic) {
      values = ops.computeProbabilities(values, feasible.limitToCandidates(candidates),
                                        policy.getConfig().scoreClip, options.temperature);
    }
    if (allowsHostAccess) {
      selectActionsOnHost(values.contiguous(), candidates, feasible, options, step, actions);
    } else {
      actions = selectActionsOnDevice(values, candidates, feasible, options,
                                      draws.defined() ? draws.select(1, step) : draws);
    }
    state.applyActions(actions);
  }
}

void rollOut(const Policy& policy, const Features& cities, const Tensor& coordinates, DecodingState& state,
             const SamplingOptions& options) {
  const at::NoGradGuard noGradient;
  rollOut(policy, *policy.startSession(cities, coordinates, state, StepReuse::Off), state, options);
}

}  // namespace tourlab::neural
