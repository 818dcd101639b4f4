#pragma once

#include <future>
#include <optional>

#include "core/neural/learning/captured_task.h"
#include "core/neural/learning/policy_gradient.h"

namespace tourlab::neural {

/// `computePolicyGradient` for a backend with `Capabilities::capturesSteps`. The host prepares a step's
/// inputs and reads its statistics, and the computation in between is a CapturedTask.
///
/// An imitation step's expert runs on the host. Once steps are captured, it improves the next step's tours
/// while the device computes this step's gradient, so those tours are sampled one update early.
class CapturedGradient {
 public:
  CapturedGradient(const Policy& policy, const Baseline& baseline)
      : policy_(policy),
        baseline_(baseline),
        sampling_(policy.getOperations().getDevice()),
        gradient_(policy.getOperations().getDevice()) {}

  /// In an imitation step, `batch` must be from `generateTrainingBatch`. The returned tensors are valid until
  /// the next call.
  Gradient operator()(const Config& config, std::span<const Instance> batch, const GradientRequest& request);
  bool isCaptured() const { return gradient_.isCaptured(); }
  /// Frees everything that it holds on the device.
  void reset();

 private:
  // An imitation step's inputs, whose labels the expert is still making.
  struct PendingBatch {
    int64_t step;
    CapturedTask::Key key;
    BatchTensors tensors;
    std::future<Tensor> expertOrder;
  };

  PendingBatch startLabelling(const Config& config, std::vector<Instance> batch,
                              const GradientRequest& request);
  BatchTensors takeLabelledBatch(const Config& config, std::span<const Instance> batch,
                                 const GradientRequest& request);

  const Policy& policy_;
  const Baseline& baseline_;
  CapturedTask sampling_;
  Tensor sampledOrder_;
  Tensor sampledLengths_;
  std::optional<PendingBatch> nextBatch_;
  CapturedTask gradient_;
  GradientTensors outputs_;
};

}  // namespace tourlab::neural
