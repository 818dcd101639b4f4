#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "core/neural/model/policy.h"

namespace tourlab::neural {

/// How a rollout selects each action. The default is greedy.
struct SamplingOptions {
  Selection selection = Selection::EpsilonGreedy;
  double epsilon = 0;  ///< the probability of a uniformly random feasible action, under either selection
  double temperature = 1;
  std::span<Random> randoms = {};  ///< one for each instance; greedy selection needs none
  std::stop_token stop = {};       ///< makes the rollout throw Cancelled
  /// A prefix of every tour, beginning with its start city. It requires `Capabilities::allowsHostAccess`.
  std::span<const int> forcedPrefix = {};
  /// Replaces `randoms` without host access: the result of `drawRandomNumbers`, on the policy's device.
  Tensor draws = {};
  /// Receives the number of completed steps, at intervals.
  std::function<void(int64_t)> onProgress = {};
  /// Receives each step's scores, with the set that describes their shape.
  std::function<void(const Tensor&, const UnvisitedSet&)> onScores = {};
};

/// Draws all the random numbers that rollouts would take from `options.randoms`, as [B, N - 1, R, 2] on the
/// device of `ops`: the uniform number that samples each action, and the random action that ε substitutes, or
/// -1. The second may be absent if ε is 0. Both forms give the same tours.
Tensor drawRandomNumbers(const Operations& ops, const SamplingOptions& options, int64_t rolloutCount,
                         int64_t cityCount);

/// Advances `state` until it is terminal, without autograd. `session` must have been started on `state`.
void rollOut(const Policy& policy, PolicySession& session, DecodingState& state,
             const SamplingOptions& options);

/// Does the same in a temporary session. `cities` is from `Policy::encode`.
void rollOut(const Policy& policy, const Features& cities, const Tensor& coordinates, DecodingState& state,
             const SamplingOptions& options = {});

}  // namespace tourlab::neural
