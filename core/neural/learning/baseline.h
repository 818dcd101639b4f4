#pragma once

#include <functional>
#include <memory>

#include "core/neural/model/policy.h"

namespace tourlab::neural {

/// The sampled tours of one shard. Every tensor is detached from the policy's autograd graph.
struct Episodes {
  Tensor points;
  Tensor coordinates;
  Features cities;                      ///< after the encoder
  UnvisitedSet trajectory;              ///< all the steps
  std::function<Tensor()> getContexts;  ///< returns `PolicySession::getContexts`
  Tensor edges;                         ///< [B, R, N]
  Tensor lengths;                       ///< [B, R]
};

struct AdvantageEstimate {
  /// The actual minus the expected length, for each tour [B, R, 1] or each step [B, R, T]. A positive
  /// advantage means a longer, worse tour.
  Tensor advantage;
  /// A critic's mean squared error, summed over the tours; undefined for other baselines.
  Tensor loss = {};
  /// A critic's estimate of each tour's length, or of the remaining length before each step; shaped as
  /// `advantage`.
  Tensor estimates = {};
};

/// Estimates the expected tour length. The estimate must not depend on the actions that it is applied to, or
/// the gradient is biased.
class Baseline {
 public:
  virtual ~Baseline() = default;

  /// It is thread-safe.
  virtual AdvantageEstimate estimateAdvantage(const Episodes& episodes) const = 0;

  /// Called after the policy's step `step`, and first with 0. `meanLength` is that of the last batch, and
  /// `config` is that step's.
  virtual void updateBaseline(int64_t /*step*/, double /*meanLength*/, const Policy& /*policy*/,
                              const Config& /*config*/) {}

  /// Returns all its state. The critic's optimiser updates the trainable tensors.
  virtual const Weights& getWeights() const = 0;
};

std::unique_ptr<Baseline> makeBaseline(const Policy& policy, const Config& config);
NetworkCost estimateBaselineCost(BaselineKind kind, const CostContext& context);

}  // namespace tourlab::neural
