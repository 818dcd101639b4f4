#pragma once

#include <span>

#include "core/neural/decoding/tsp_state.h"
#include "core/neural/learning/baseline.h"
#include "core/problem/instance.h"

namespace tourlab::neural {

/// The tours of one shard, as its loss used them, without autograd history.
struct ShardTours {
  int64_t first = 0;      ///< the index in the batch of its first instance
  Tensor order;           ///< [B, R, N]
  Tensor lengths;         ///< of the policy's tours: [B, R], or [B, 1] in imitation
  Tensor advantage = {};  ///< as in AdvantageEstimate; undefined without a baseline
  Tensor estimates = {};
};

struct GradientRequest {
  int64_t step = 0;  ///< seeds the random streams
  double epsilon = 0;
  /// Advantages are normalised by these. They must not come from this batch, or the gradient is biased.
  double advantageMean = 0;
  double advantageStd = 1;
  bool isImitation = false;
  /// If set, it receives each shard's tours, on the worker threads. A captured step must not have it.
  std::function<void(const ShardTours&)> onTours = {};
};

/// Means over a batch.
struct BatchStatistics {
  double length = 0;  ///< of the policy's own tours
  double advantage = 0;
  double squaredAdvantage = 0;
  double entropy = 0;  ///< of one action
  double actorLoss = 0;
  double criticLoss = 0;
};

/// Returns the instances of training step `step`.
std::vector<Instance> generateTrainingBatch(const Config& config, int64_t step);

/// The inputs that differ between steps, on the policy's device.
struct BatchTensors {
  Tensor coordinates;
  Tensor points;
  Tensor advantageMoments;  ///< the request's advantageMean and advantageStd
  Tensor draws;             ///< only without host access; see `drawRandomNumbers`
  Dropout dropout;
  /// If defined, the imitation loss uses these results of `makeExpertOrder` and of the sampled tours' lengths
  /// [B, 1].
  Tensor expertOrder = {};
  Tensor sampledLengths = {};

  /// Returns a range of instances, without `dropout`, which only the embedding uses.
  BatchTensors slice(int64_t first, int64_t count) const;
  BatchTensors clone() const;
  void copyFrom(const BatchTensors& other) const;
};
BatchTensors makeBatchTensors(const Config& config, const Operations& ops, std::span<const Instance> batch,
                              const GradientRequest& request);

/// A range of a batch's instances, after the encoder.
struct EncodedShard {
  std::span<const Instance> instances;  ///< only for the imitation loss
  int64_t first;                        ///< the index in the batch, which seeds the random streams
  BatchTensors tensors;
  Features cities;
};

struct Loss {
  Tensor total;       ///< a mean over the shard's tours
  Tensor statistics;  ///< those of BatchStatistics, in order
};

/// The Bradley-Terry loss over all pairs of each instance's tours, which favours the shorter tour. Both
/// tensors are [B, R]. It uses only the order of the lengths, so its gradient does not vanish as their
/// differences shrink.
Tensor computePreferenceLoss(const Tensor& logProbabilities, const Tensor& lengths, double scale);

/// Samples tours and returns their loss. Under `reinforce`, its gradient estimates that of the expected tour
/// length minus the entropy bonus, plus that of the critic's loss.
Loss computeReinforcementLoss(const Config& config, const Policy& policy, const Baseline& baseline,
                              const EncodedShard& shard, const GradientRequest& request);

/// Returns one tour of the policy for each instance of `shard`, as the expert's starting point.
TspState sampleToursForExpert(const Config& config, const Policy& policy, const EncodedShard& shard,
                              const GradientRequest& request);
/// Takes each instance's supplied tour, or else improves its element of `tours` by local search, and returns
/// the order [B, R, N] of its rotations, on the host.
Tensor makeExpertOrder(const Config& config, std::span<const Instance> instances, std::span<const Tour> tours,
                       int threadCount);

/// Samples one tour for each instance and improves it by local search. The loss is the negative
/// log-probability of the improved tour, from evenly spaced start cities and in alternating directions.
Loss computeImitationLoss(const Config& config, const Policy& policy, const EncodedShard& shard,
                          const GradientRequest& request);

}  // namespace tourlab::neural
