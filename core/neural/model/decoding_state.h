#pragma once

#include "core/neural/backend/unvisited_set.h"

namespace tourlab::neural {

/// The partial solutions of B instances × R rollouts, and the problem's rules for extending them. An *action*
/// is a column index in the packed scores of `getFeasibleActions`. Each call handles all rollouts at once.
class DecodingState {
 public:
  virtual ~DecodingState() = default;

  /// Whether every solution is complete.
  virtual bool isTerminal() const = 0;
  /// Returns the feasible actions of the next step. The result is invalid once the state changes.
  virtual UnvisitedSet getFeasibleActions() const = 0;
  /// Takes one step. `actions` is int64 [B, R, 1], contiguous and on the state's device.
  virtual void applyActions(const Tensor& actions) = 0;
  /// Records that a kernel has taken every step, in the order of `getFeasibleActions`.
  virtual void markTerminal() = 0;
  /// Replaces each rollout by a copy of its parent; see `gatherRollouts`.
  virtual void selectRollouts(const Tensor& parents) = 0;

  /// Returns the feasible actions and the selected action of every step. Requires `isTerminal`.
  virtual UnvisitedSet getTrajectory() const = 0;
  /// Returns [B, R, T + 1]: the cost of each step, and then the cost of closing the solution. `points` is
  /// from `makePointTensor`. Requires `isTerminal`.
  virtual Tensor computeStepCosts(const Tensor& points) const = 0;
};

/// Returns a tensor whose rollout i is rollout `parents[i]` of `x` [B, R, ...]. Rollouts are indexed over
/// both B and R.
inline Tensor gatherRollouts(const Tensor& x, const Tensor& parents) {
  return x.flatten(0, 1).index_select(0, parents.to(x.device())).view(x.sizes());
}

}  // namespace tourlab::neural
