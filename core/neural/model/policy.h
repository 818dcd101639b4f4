#pragma once

#include <cstdint>
#include <memory>

#include "core/neural/model/decoding_state.h"
#include "core/neural/model/embedding.h"

namespace tourlab::neural {

/// A policy applied to one DecodingState, with whatever it caches between steps. It must not outlive its
/// policy.
class PolicySession {
 public:
  virtual ~PolicySession() = default;

  /// Returns the packed, unclipped scores [B, R, 1, ·] of the feasible actions. Call it once for each step,
  /// in order.
  virtual Tensor scoreActions(const DecodingState& state) = 0;
  /// A policy may score only K candidates, and give every other action probability 0. It then returns the
  /// action of each column of the last scores, as int64 [B, R, K]. Otherwise the result is undefined.
  virtual Tensor getCandidateActions() const { return {}; }
  /// Returns the tensors that determine `scoreActions`, if they have a form that a rollout kernel covers.
  virtual DecoderTables getDecoderTables() const { return {}; }
  /// Must follow each `DecodingState::selectRollouts`, with the same `parents`.
  virtual void selectRollouts(const Tensor& parents) = 0;

  /// Returns the differentiable log-probability and entropy of each action that led to `terminalState`. The
  /// log-probability is that of a mixture with the uniform distribution, which has weight `epsilon`.
  virtual ActionEvaluation evaluateActions(const DecodingState& terminalState, double epsilon) = 0;
  /// Returns the policy's summary [B, R, T, W] of the partial solution before each action. It is computed at
  /// most once.
  virtual Tensor getContexts(const DecodingState& terminalState) = 0;
  /// Returns the attention maps of consecutive steps of a single rollout, ending with the output
  /// probabilities, named `pointer`. `context` is those steps' slice of `getContexts`. It is thread-safe.
  virtual AttentionMaps computeAttentionMaps(const UnvisitedSet& feasibleActions,
                                             const Tensor& context) const = 0;
};

/// Whether `evaluateActions` will follow `scoreActions` on the same rollouts. If so, a session may keep each
/// step's activations and reuse them.
enum class StepReuse : std::uint8_t { Off, On };

/// A network that scores the feasible actions of a DecodingState, in three stages: `embed`, `encode` and a
/// session. Training runs the first on the whole batch, and the others on shards. The const methods are
/// thread-safe, except `embed` in training.
class Policy {
 public:
  virtual ~Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;

  const ModelConfig& getConfig() const { return config_; }
  /// Applies edits of live parameters. The architecture must be unchanged.
  void updateConfig(const ModelConfig& config) { config_ = config; }
  const Operations& getOperations() const { return ops_; }
  const Weights& getWeights() const { return weights_; }
  /// Returns the capabilities of the operations, without those that this policy cannot use.
  virtual Capabilities getCapabilities() const { return ops_.getCapabilities(); }

  /// The stage that may use batch statistics. `training` is as in `Embedding::embed`.
  virtual Features embed(const Tensor& coordinates, const Dropout* training) const = 0;
  /// The stage that runs once for each instance.
  virtual Features encode(Features cities, const Tensor& coordinates) const = 0;
  /// Runs both of those stages in evaluation mode.
  Features embedAndEncode(const Tensor& coordinates) const {
    return encode(embed(coordinates, nullptr), coordinates);
  }
  /// `cities` is from `encode`. `state` must already have its start cities.
  virtual std::unique_ptr<PolicySession> startSession(const Features& cities, const Tensor& coordinates,
                                                      const DecodingState& state, StepReuse reuse) const = 0;

  /// Returns each instance's first city as int32 [B], if the policy selects it; otherwise it is undefined.
  virtual Tensor selectStartCities(const Features& /*cities*/, const Tensor& /*coordinates*/) const {
    return {};
  }

  /// Calls `visit` with the attention of each encoder layer from `firstLayer` to `lastLayer`, counted from 1.
  /// Returns the output of `lastLayer`.
  virtual Features encodeWithAttention(const Tensor& coordinates, int64_t /*firstLayer*/,
                                       int64_t /*lastLayer*/,
                                       const std::function<void(const AttentionMap&)>& /*visit*/) const {
    return embedAndEncode(coordinates);
  }

  /// Returns the vectors of one instance after the embedding and after each layer: [N, W] by city, or, if
  /// they depend on the step, [T, tokens, W] along `trajectory`.
  virtual Tensors computeLayerVectors(const Tensor& coordinates, const UnvisitedSet& trajectory) const = 0;

 protected:
  Policy(const ModelConfig& config, const Operations& ops, std::uint64_t seed)
      : config_(config), ops_(ops), weights_(ops.getDevice(), Random(seed, RandomStream::Weights)) {}

  LayerContext getLayerContext() { return {config_, ops_, weights_}; }

 private:
  ModelConfig config_;
  const Operations& ops_;
  Weights weights_;
};

// The functions below select the implementation that a ModelConfig describes.

/// Draws the initial weights from `seed`.
std::unique_ptr<Policy> makePolicy(const ModelConfig& config, const Operations& ops, std::uint64_t seed);
/// Returns an independent copy of `policy` that runs on `ops`.
std::unique_ptr<Policy> copyPolicy(const Policy& policy, const Operations& ops);

NetworkCost estimatePolicyCost(const CostContext& context);
/// Returns the maximum number of cities of an instance that the policy decodes.
int getMaxPolicyCities(const ModelConfig& config);

}  // namespace tourlab::neural
