#include "core/neural/decoding/beam.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/support/error.h"

namespace tourlab::neural {
namespace {

struct Continuation {
  double probability;  // relative to the instance's most probable partial tour
  float score;         // breaks ties when the clip saturates, as greedy decoding does
  int parent;
  int action;

  bool operator<(const Continuation& other) const {
    return std::tie(other.probability, other.score, parent, action) <
           std::tie(probability, score, other.parent, other.action);
  }
};

// Returns at most `beamWidth` most probable continuations of one instance's partial tours, in descending
// order. `scores` and `probabilities` have a row of `stride` floats for each tour.
std::vector<Continuation> selectContinuations(const std::vector<Continuation>& beam, const float* scores,
                                              const float* probabilities, int64_t stride, int actionCount,
                                              std::size_t beamWidth) {
  std::vector<Continuation> next;
  for (int parent = 0; parent < std::ssize(beam); ++parent, scores += stride, probabilities += stride) {
    // Rounding must not let a lower score have the higher probability.
    const float bestProbability = probabilities[std::max_element(scores, scores + actionCount) - scores];
    for (int action = 0; action < actionCount; ++action) {
      next.push_back({beam[parent].probability * std::min(bestProbability, probabilities[action]),
                      scores[action], parent, action});
    }
  }
  const auto keptEnd = next.begin() + std::min(beamWidth, next.size());
  std::partial_sort(next.begin(), keptEnd, next.end());
  next.erase(keptEnd, next.end());
  const double maxProbability = next.front().probability;
  for (Continuation& continuation : next) continuation.probability /= maxProbability;
  return next;
}

}  // namespace

void runBeamSearch(const Policy& policy, const Features& cities, const Tensor& coordinates,
                   DecodingState& state, const std::stop_token& stop) {
  const at::NoGradGuard noGradient;
  const auto session = policy.startSession(cities, coordinates, state, StepReuse::Off);
  const int64_t instanceCount = coordinates.size(0);
  const int64_t beamWidth = state.getFeasibleActions().getRolloutCount();
  std::vector<std::vector<Continuation>> beams(instanceCount, {{1, 0, 0, 0}});
  const Tensor parents = at::empty({instanceCount * beamWidth}, at::kLong);
  const Tensor actions = at::empty({instanceCount, beamWidth, 1}, at::kLong);
  auto* const parentData = parents.data_ptr<int64_t>();
  auto* const actionData = actions.data_ptr<int64_t>();
  while (!state.isTerminal()) {
    if (stop.stop_requested()) throw Cancelled();
    const Tensor deviceScores = session->scoreActions(state);
    const Tensor candidates = session->getCandidateActions();
    const UnvisitedSet feasible = state.getFeasibleActions().limitToCandidates(candidates);
    const Tensor scores = deviceScores.cpu();
    const Tensor probabilities =
        policy.getOperations()
            .computeProbabilities(deviceScores, feasible, policy.getConfig().scoreClip, 1)
            .narrow(3, 0, scores.size(3))
            .contiguous()
            .cpu();
    for (int64_t i = 0; i < instanceCount; ++i) {
      const int64_t offset = i * beamWidth * scores.size(3);
      beams[i] = selectContinuations(beams[i], scores.const_data_ptr<float>() + offset,
                                     probabilities.const_data_ptr<float>() + offset, scores.size(3),
                                     static_cast<int>(feasible.unvisitedCount), beamWidth);
      // While there are fewer partial tours than rollouts, the extra rollouts duplicate the first.
      for (int64_t rollout = 0; rollout < beamWidth; ++rollout) {
        const Continuation& chosen = beams[i][rollout < std::ssize(beams[i]) ? rollout : 0];
        parentData[i * beamWidth + rollout] = i * beamWidth + chosen.parent;
        actionData[i * beamWidth + rollout] = chosen.action;
      }
    }
    state.selectRollouts(parents);
    session->selectRollouts(parents);
    const Tensor columns = actions.to(coordinates.device());
    state.applyActions(candidates.defined() ? gatherRollouts(candidates, parents).gather(2, columns)
                                            : columns);
  }
}

}  // namespace tourlab::neural
