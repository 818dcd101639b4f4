#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/config/config.h"
#include "core/formats/safetensors.h"
#include "core/neural/decoding/decode_options.h"
#include "core/support/parallel.h"

namespace tourlab {

namespace neural {
class Baseline;
class Policy;
}  // namespace neural

/// The prefixes of the policy's and the baseline's tensor names in a checkpoint.
inline constexpr const char* kPolicyPrefix = "policy.";
inline constexpr const char* kBaselinePrefix = "baseline.";

/// An immutable policy, with the config that trained it. It is cheap to copy and thread-safe. Its weights are
/// on the host, and it runs the fused float32 kernels however it was trained, unless `solve` is given a
/// device.
class Model {
 public:
  /// Copies the current weights of `policy`, and of `critic` if that is not null.
  Model(Config config, const neural::Policy& policy, const neural::Baseline* critic);
  /// Throws InputError if `file` is not a TourLab checkpoint, is corrupt or has a newer format.
  explicit Model(const TensorFile& file);

  /// Returns the initial weights of a run of `config`, without a critic.
  static Model makeUntrained(const Config& config);

  /// Returns the weights and the config.
  TensorFile save() const;

  const Config& getConfig() const { return config_; }
  const neural::Policy& getPolicy() const { return *policy_; }

  /// Returns null if the run had no critic, or if the checkpoint was saved without it.
  const neural::Baseline* getCritic() const { return critic_.get(); }

  /// Whether the weights, and the scores that they give a small instance, are all finite.
  bool isFinite() const;

  /// Returns one tour for each instance. Throws InputError if `checkPolicyInput` does, and Cancelled if a
  /// stop is requested.
  std::vector<Tour> solve(std::span<const Instance> instances, const DecodeOptions& options = {},
                          const ExecutionContext& execution = {}) const;

  /// Improves `tour` by iteration `iteration`, counted from 1, of DecodeMode::Reconstruct, on the CPU.
  /// Starting from the greedy tour, iterations 1 to N give the tour of `solve`. It throws as `solve` does,
  /// and then leaves `tour` unchanged.
  void reconstructTour(const Instance& instance, Tour& tour, int iteration,
                       std::uint64_t seed = DecodeOptions().seed,
                       const ExecutionContext& execution = {}) const;

 private:
  Config config_;
  std::shared_ptr<const neural::Policy> policy_;
  std::shared_ptr<const neural::Baseline> critic_;
};

}  // namespace tourlab
