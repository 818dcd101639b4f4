#pragma once

#include "core/neural/model/policy.h"
#include "core/neural/model/step_network.h"

namespace tourlab::neural {

/// Encodes the remaining problem again at every step, as a bounded number of tokens, and selects one of the
/// nearest unvisited cities. Tokens are always computed on the host.
class StepEncoderPolicy final : public Policy {
 public:
  StepEncoderPolicy(const ModelConfig& model, const Operations& operations, std::uint64_t seed);

  const StepNetwork& getNetwork() const { return network_; }

  Capabilities getCapabilities() const override;
  /// The policy has no city vectors. For a critic's sake, these are the coordinates padded with zeros.
  Features embed(const Tensor& coordinates, const Dropout* training) const override;
  Features encode(Features cities, const Tensor& /*coordinates*/) const override { return cities; }
  std::unique_ptr<PolicySession> startSession(const Features& cities, const Tensor& coordinates,
                                              const DecodingState& state, StepReuse reuse) const override;
  Tensors computeLayerVectors(const Tensor& coordinates, const UnvisitedSet& trajectory) const override;

 private:
  StepNetwork network_;
};

/// Returns one instance's `coordinates` [N, 2], which must be on the host.
std::vector<Vector2> readPositions(const Tensor& coordinates);

/// Returns the tokens of a single rollout on the host, at step `stepOffset` of `unvisited`.
StepTokens computeStepTokens(std::span<const Vector2> positions, const UnvisitedSet& unvisited,
                             const ModelConfig& model, int64_t stepOffset = 0);

}  // namespace tourlab::neural
