#pragma once

#include <span>
#include <vector>

#include "core/neural/backend/operations.h"
#include "core/neural/model/decoding_state.h"
#include "core/problem/instance.h"

namespace tourlab::neural {

/// The dimensions of a TspState, and its start cities. Rollout r starts at city `firstCity + r ×
/// startStride`, modulo `cityCount`.
struct RolloutLayout {
  int64_t instanceCount = 1;
  int64_t rolloutCount = 1;
  int64_t cityCount = 0;
  int64_t firstCity = 0;
  int64_t startStride = 1;
  /// If defined, int32 [instances]: it is added to the start cities of each instance.
  Tensor startOffsets = {};
};

/// Returns the `order` of complete tours, on the host. `tours` has the same number of consecutive tours for
/// each instance.
Tensor makeTerminalOrder(std::span<const Tour> tours, int64_t instanceCount);

/// Partial TSP tours, stored as the `order` of an UnvisitedSet. An action visits one unvisited city, and a
/// tour is complete after N - 1 actions.
class TspState final : public DecodingState {
 public:
  /// Makes tours that contain only their start city, on the device of `ops`.
  TspState(const Operations& ops, const RolloutLayout& layout);
  /// Makes a terminal state; see `makeTerminalOrder`.
  TspState(const Operations& ops, std::span<const Tour> tours, int64_t instanceCount);
  /// Makes a terminal state from the order of a `getTrajectory`.
  TspState(const Operations& ops, Tensor order);

  // A copy would share `order_`.
  TspState(TspState&&) = default;
  TspState& operator=(TspState&&) = default;

  bool isTerminal() const override { return step_ == order_.size(2) - 1; }
  UnvisitedSet getFeasibleActions() const override { return UnvisitedSet::makeForStep(order_, step_); }
  void applyActions(const Tensor& actions) override;
  void markTerminal() override { step_ = order_.size(2) - 1; }
  void selectRollouts(const Tensor& parents) override { order_ = gatherRollouts(order_, parents); }
  UnvisitedSet getTrajectory() const override { return UnvisitedSet::makeForTour(order_); }
  /// The costs are Euclidean edge lengths.
  Tensor computeStepCosts(const Tensor& points) const override;

  /// Returns the tours, with rollout r of instance i at index i × R + r. Requires `isTerminal`.
  std::vector<Tour> getTours() const;

 private:
  Tensor order_;
  int64_t step_ = 0;
  bool allowsHostAccess_;
};

}  // namespace tourlab::neural
