#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "core/neural/learning/step_imitation.h"
#include "core/neural/update_record.h"

namespace tourlab::neural {

/// Fills an UpdateRecord during one training step. It only reads the training state, and draws no random
/// number.
class UpdateRecorder {
 public:
  /// All three must outlive it.
  UpdateRecorder(UpdateRecord& record, const Policy& policy, const Baseline& baseline)
      : record_(record), policy_(policy), baseline_(baseline) {}

  /// Makes `request` report the tours of `batch`.
  void observeTours(std::span<const Instance> batch, GradientRequest& request);
  /// Takes the states of a step encoder's imitation step.
  void observeStates(const LabelledStates& states);

  /// These two enclose the optimisers' updates.
  void recordBeforeUpdate(const Gradient& gradient);
  void recordAfterUpdate();

 private:
  void addShard(const ShardTours& shard);
  void recordProbabilities(std::vector<float> RecordedTour::* member);
  /// Calls `visit(blockName, tensor)` for the policy's trainable tensors, and then for the critic's.
  void forEachWeight(const std::function<void(const std::string&, const Tensor&)>& visit) const;

  UpdateRecord& record_;
  const Policy& policy_;
  const Baseline& baseline_;
  std::vector<Instance> instances_;
  std::optional<LabelledStates> states_;
  Tensors weightsBefore_;
};

}  // namespace tourlab::neural
