#pragma once

#include "core/neural/learning/label_pool.h"
#include "core/neural/learning/policy_gradient.h"
#include "core/neural/model/step_encoder_policy.h"

namespace tourlab::neural {

/// States of sub-paths of labelled tours, with the expert's answers.
struct LabelledStates {
  /// The target of a token that is the destination or padding.
  static constexpr int64_t kNoTarget = -100;
  static constexpr int64_t kMaxPathCount = 6;

  TokenFeatures tokens;
  /// int64 [S, K + 2]: the token of each city token's successor. The destination's token also stands for any
  /// successor that is not a near city.
  Tensor successors;
  /// For the first `kMaxPathCount` states, the positions along the expert's path, from the current city to
  /// the destination.
  std::vector<std::vector<Point>> paths = {};
};

/// Draws the batch of `step`, on the host, from a pool that is up to date.
LabelledStates drawLabelledStates(const LabelPool& pool, const Config& config, int64_t step, int threadCount);

/// Returns the mean over `states` of the cross-entropy of the next city, plus that of the near cities'
/// successors. The length in its statistics is 0.
Loss computeSuccessorLoss(const StepEncoderPolicy& policy, const LabelledStates& states);

/// The imitation steps of a step encoder. On a device, the host prepares the next step's batch meanwhile.
class StepImitation {
 public:
  explicit StepImitation(const StepEncoderPolicy& policy);

  /// Returns the tensors that a checkpoint must store.
  const Weights& getState() const { return state_; }

  /// Imitation builds no tours. So the length in the statistics is that of the greedy tour of one new
  /// instance, which is measured again at intervals.
  Gradient computeGradient(const Plan& plan, int64_t step);

  /// The batch of the last `computeGradient`, on the host.
  const LabelledStates& getLastBatch() const { return lastBatch_; }

 private:
  LabelledStates takeBatch(const Plan& plan, int64_t step);
  double updateGreedyLength(const Plan& plan, int64_t step) const;

  const StepEncoderPolicy& policy_;
  bool prefetches_;
  Weights state_;
  Tensor greedyLength_;
  LabelledStates lastBatch_;
  LabelPool pool_;
  std::pair<Plan, int64_t> prefetchKey_;
  std::future<LabelledStates> prefetchedBatch_;  // declared after `pool_`, which it uses until destruction
};

}  // namespace tourlab::neural
