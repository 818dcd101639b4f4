#pragma once

#include "core/config/config.h"
#include "core/kernels/views.h"
#include "core/neural/backend/capabilities.h"
#include "core/neural/backend/device.h"
#include "core/neural/backend/loop_kernels.h"
#include "core/neural/backend/token_layer.h"
#include "core/neural/backend/unvisited_set.h"

namespace tourlab::neural {

/// A penalty of slope × distance on logits. Both tensors are undefined if there is none.
struct DistanceBias {
  Tensor distances;  ///< packed, from `Operations::computeDistances`; gets no gradient
  Tensor slopes;     ///< one for each head, or one for scores
};

/// The keys of additive scores, with values that the backend precomputes from them.
struct AdditiveKeys {
  Tensor keys;
  Tensor exponentials = {};
};

/// One LSTM layer's activations over `steps` steps from the zero state, each [B, R, steps, ·]. Calls for
/// single steps fill it. Once it is full, a call with the whole sequence reuses it and only records the
/// backward pass.
struct LstmTape {
  int64_t steps = 0;
  int64_t filledSteps = 0;
  Tensor gates = {};
  Tensor cells = {};
  Tensor hidden = {};
};

/// Undefined tensors represent the zero state before the first step.
struct LstmState {
  Tensor hidden = {};
  Tensor cell = {};
  LstmTape* tape = nullptr;  ///< if not null, the backend may store the state there instead
};

/// Attention logits that are the sum of a row for the rollout and a row for the current city. Columns are
/// indexed by city, and padded to `Operations::getPaddedRowLength`.
struct LogitTables {
  /// Within ± this bound, no product of two exponentials overflows, and no gradient underflows when divided
  /// by their sum.
  static constexpr double kMaxLogit = 30;

  Tensor byRollout;  ///< [B, heads, R, ·]
  Tensor byCity;     ///< [B, heads, N, ·]
  /// Their exponentials, without gradient.
  Tensor rolloutExponentials;
  Tensor cityExponentials;
};

struct AttentionOptions {
  /// If not null, receives the packed attention weights [heads, B, R, T, ·].
  Tensor* weights = nullptr;
  /// If defined, the output from earlier single-step calls. It is reused, and only the backward pass is
  /// recorded.
  Tensor cachedOutput = {};
};

struct ActionEvaluation {
  Tensor logProbability;  ///< [B, R, T]
  Tensor entropy;         ///< [B, R, T]
};

/// The tensor operations that the model is built from. `getReferenceOperations` defines each in a few lines
/// of ATen; `getFusedOperations` computes the same values and gradients with SIMD kernels, and
/// `getDeviceOperations` with CUDA kernels.
///
/// Shapes: B instances, R rollouts, T steps, N cities, W width. A table is [B, N, W], queries are [B, R, T,
/// W], and packed scores are [B, R, T, at least UnvisitedSet::unvisitedCount].
class Operations {
 public:
  /// Added to the variance in every normalisation.
  static constexpr float kNormEpsilon = kernels::kNormEpsilon;

  virtual ~Operations() = default;

  virtual at::Device getDevice() const { return at::kCPU; }
  virtual Capabilities getCapabilities() const { return {}; }
  /// Returns null if the backend has none.
  virtual const LoopKernels* getLoopKernels() const { return nullptr; }

  /// Returns the length to which a row of LogitTables over `cityCount` cities must be padded.
  virtual int64_t getPaddedRowLength(int64_t cityCount) const {
    return static_cast<int64_t>(kernels::roundUp(cityCount, kernels::kSlotMultiple));
  }

  /// x [..., in] × weight [in, out] + bias. The bias may be undefined. A ReLU's output is
  /// valid only until the backward pass.
  virtual Tensor applyLinear(const Tensor& x, const Tensor& weight, const Tensor& bias, bool relu) const = 0;

  /// x + residual, [B, N, W], normalised over W (layer) or over N (instance). `kind` must not be Affine.
  virtual Tensor addAndNormalise(const Tensor& x, const Tensor& residual, const Tensor& gain,
                                 const Tensor& bias, Normalisation kind) const = 0;

  /// Each step's row of `table` for its current city, plus `offsets` [B, R, 1, W] if defined.
  virtual Tensor gatherCurrentRows(const Tensor& table, const Tensor& offsets,
                                   const UnvisitedSet& unvisited) const = 0;

  /// Returns the hidden states of one layer, given the input terms of the gates [B, R, T, 4W], and advances
  /// `state`. Gradients are defined only for a sequence that starts from the zero state.
  virtual Tensor applyLstm(const Tensor& inputs, const Tensor& recurrent, LstmState& state) const = 0;

  /// Returns packed distances from each step's current city to the unvisited ones; `coordinates` is [B, N,
  /// 2].
  virtual Tensor computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const = 0;

  /// Multi-head attention; `keysAndValues` is [B, N, 2W].
  virtual Tensor computeAttention(const Tensor& queries, const Tensor& keysAndValues, int64_t heads,
                                  const UnvisitedSet& unvisited, const DistanceBias& bias,
                                  const AttentionOptions& options) const = 0;

  /// Multi-head attention over the table `values`, with precomputed logits. `cachedOutput` is as in
  /// AttentionOptions.
  virtual Tensor computeTableAttention(const LogitTables& logits, const Tensor& values,
                                       const UnvisitedSet& unvisited, const Tensor& cachedOutput) const = 0;

  /// query · target, packed.
  virtual Tensor computeDotScores(const Tensor& queries, const Tensor& targets, const UnvisitedSet& unvisited,
                                  const DistanceBias& bias) const = 0;

  virtual AdditiveKeys prepareAdditiveKeys(const Tensor& keys) const = 0;
  /// v · tanh(key + query), packed. If `tape` is not null, calls for single steps may store their scores
  /// there, and a later call for the same whole tours then records only the backward pass.
  virtual Tensor computeAdditiveScores(const Tensor& queries, const AdditiveKeys& keys, const Tensor& v,
                                       const UnvisitedSet& unvisited, const DistanceBias& bias,
                                       Tensor* tape) const = 0;

  /// Returns the mean of the unvisited cities' rows of `values`, weighted by `computeProbabilities(scores)`.
  virtual Tensor computeGlimpse(const Tensor& scores, const Tensor& values, const UnvisitedSet& unvisited,
                                double clip) const = 0;

  /// softmax(clip × tanh(scores) / temperature), packed; no tanh if `clip` is 0. It has no gradient.
  virtual Tensor computeProbabilities(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                      double temperature) const = 0;

  /// The log-probability of each step's chosen city after mixing in a uniform choice with weight
  /// `epsilon`, and the entropy of the unmixed distribution.
  virtual ActionEvaluation evaluateActions(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                           double epsilon) const = 0;

  /// One transformer layer of the step encoder; see TokenLayer.
  virtual Tensor applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const = 0;
  /// The output of the step encoder; see TokenScorer.
  virtual Tensor computeTokenScores(const Tensor& vectors, const TokenScorer& scorer) const = 0;

  /// Updates `weight` and the two moments in place.
  virtual void applyAdam(const AdamUpdate& update, const Tensor& gradient, const Tensor& weight,
                         const Tensor& mean, const Tensor& square) const = 0;
};

const Operations& getReferenceOperations();
/// Returns the reference operations with the capabilities of a GPU. With a CPU `device`, they test the GPU's
/// code path.
const Operations& getDeviceReferenceOperations(at::Device device);
/// Returns the CUDA kernels if `supportsCudaKernels(device)`, and otherwise those reference operations, in
/// which `precision` applies only to token layers.
const Operations& getDeviceOperations(at::Device device, Precision precision = Precision::Float32);
const Operations& getFusedOperations(Precision precision = Precision::Float32);

inline const Operations& selectOperations(const RuntimeConfig& config) {
  if (config.device != Device::Cpu)
    return getDeviceOperations(requireDevice(config.device), config.precision);
  return config.kernels == Kernels::Aten ? getReferenceOperations() : getFusedOperations(config.precision);
}

}  // namespace tourlab::neural
