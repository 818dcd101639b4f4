#pragma once

#include <functional>
#include <optional>
#include <tuple>

#include "core/neural/backend/device.h"
#include "core/neural/learning/losses.h"

namespace tourlab::neural {

/// A computation on a batch's tensors that is captured in a graph, and from then on replayed, once it has run
/// kRunsBeforeCapture times in a row with the same key.
class CapturedTask {
 public:
  /// The constants of a graph: the config, the city count, ε, and whether it is an imitation step.
  using Key = std::tuple<Config, int64_t, double, bool>;
  static Key makeKey(const Config& config, std::span<const Instance> batch, const GradientRequest& request) {
    return {config, batch.front().cityCount, request.epsilon, request.isImitation};
  }

  explicit CapturedTask(at::Device device) : device_(device) {}

  /// Waits until the device has finished. A replay calls no host code, so `task` must store its results in
  /// tensors that outlive the call. It may be kept, so it must not refer to its caller's local variables.
  void run(const Key& key, const BatchTensors& inputs, const std::function<void(const BatchTensors&)>& task);
  bool isCaptured() const { return runCount_ > kRunsBeforeCapture; }
  /// Frees the graph and the inputs.
  void reset();

 private:
  static constexpr int kRunsBeforeCapture = 4;

  at::Device device_;
  Key key_;
  int runCount_ = 0;
  std::optional<CudaGraphRunner> graphRunner_;
  BatchTensors inputs_;
};

}  // namespace tourlab::neural
