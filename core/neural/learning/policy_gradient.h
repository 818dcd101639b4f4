#pragma once

#include "core/neural/backend/shards.h"
#include "core/neural/learning/losses.h"

namespace tourlab::neural {

struct Gradient {
  Tensors policy;  ///< in the order of `Weights::listTrainable`
  Tensors critic;
  double policyNorm = 0;
  double criticNorm = 0;
  BatchStatistics statistics;
};

/// A Gradient whose statistics are still on the device.
struct GradientTensors {
  Tensors weights;  ///< the policy's, and then the critic's
  std::size_t policyCount = 0;
  Tensor scalars;  ///< the statistics, and then each weight's squared norm

  Gradient copyToHost() const;
};

/// The part of `computePolicyGradient` that needs no transfer to or from the host. `batch` is read only for
/// the imitation loss without `BatchTensors::expertOrder`, and may otherwise be empty.
GradientTensors computeGradientTensors(const Config& config, const Policy& policy, const Baseline& baseline,
                                       std::span<const Instance> batch, const BatchTensors& tensors,
                                       const GradientRequest& request);

/// Returns the policy's gradient of the sum of the shards' losses, and the sum of their statistics.
GradientTensors computeShardedGradient(const Policy& policy, const Sharding& sharding,
                                       const std::function<Loss(Shard)>& computeLoss);

/// Returns the gradient of one batch's loss, for the policy and for any critic, computed on `config`'s
/// threads.
Gradient computePolicyGradient(const Config& config, const Policy& policy, const Baseline& baseline,
                               std::span<const Instance> batch, const GradientRequest& request);

}  // namespace tourlab::neural
