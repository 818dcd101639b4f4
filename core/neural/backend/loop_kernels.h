#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <cstdint>
#include <span>
#include <variant>

#include "core/support/random.h"

namespace tourlab::neural {

/// The tensors of a pointer decoder without a distance prior, whose context comes from one LSTM layer.
struct PointerTables {
  at::Tensor cityGates;    ///< [B, N, 4W]: the LSTM's input terms
  at::Tensor recurrent;    ///< [W, 4W]
  at::Tensor queryWeight;  ///< [W, W]
  at::Tensor keys;         ///< [B, N, W]
  at::Tensor v;
  std::int64_t glimpseCount = 0;
  at::Tensor cityQueries;  ///< [B, N, W]: what a glimpse averages
  bool isResidual = false;
};

/// The tensors of an attention decoder whose query is the sum of a row for the rollout and one for the
/// current city. The tensors after `coordinates` are undefined for a feature that is off.
struct AttentionTables {
  at::Tensor firstRows;      ///< [B, R, 1, W]
  at::Tensor currentRows;    ///< [B, N, W]
  at::Tensor keysAndValues;  ///< [B, N, 2W]
  at::Tensor targets;        ///< [B, N, W]
  std::int64_t headCount = 1;
  bool isResidual = false;
  at::Tensor coordinates;
  double distanceScale = 1;  ///< from coordinates to the distances of the terms below

  at::Tensor headSlopes;
  at::Tensor ownOffsets;  ///< [B, N, W]: the current city's row is subtracted from the attention
  std::array<at::Tensor, 4> feedForward;  ///< each layer's weight and bias
  at::Tensor scoreSlope;                  ///< of log(distance + distanceOffset)
  double distanceOffset = 0;
  at::Tensor directionWeight;  ///< [W, 2]: scores gain direction · offset / (distance + directionSoftening)
  double directionSoftening = 0;
};

using DecoderTables = std::variant<std::monostate, PointerTables, AttentionTables>;

struct ActionSampling {
  bool isStochastic = false;
  double clip = 0;
  double temperature = 1;
  at::Tensor draws;  ///< from `drawRandomNumbers`; undefined for greedy selection
};

struct AdamUpdate {
  double gradientScale, beta1, beta2, stepSize, epsilon;
};

struct MuonUpdate {
  static constexpr double kMomentum = 0.95;
  /// Each Newton-Schulz iteration is x ← x (kA + kB xᵀx + kC (xᵀx)²), from the matrix over its norm.
  static constexpr int kIterationCount = 5;
  static constexpr double kA = 3.4445;
  static constexpr double kB = -4.7750;
  static constexpr double kC = 2.0315;
  static constexpr double kNormOffset = 1e-12;

  double gradientScale, rate;
};

/// One trainable tensor with its gradient and moments, all contiguous.
struct TrainedTensor {
  at::Tensor gradient;
  at::Tensor weight;
  at::Tensor mean;
  at::Tensor square;  ///< undefined under Muon
};

/// Kernels that each replace a loop over small operations, which on a GPU would be bound by the latency of
/// their launches. The loop, named in each comment, is the kernel's definition.
class LoopKernels {
 public:
  virtual ~LoopKernels() = default;

  /// `rollOut`'s loop: completes the tours of `order`, an UnvisitedSet's before the first action, in place.
  /// Returns false, and changes nothing, if no kernel covers `tables`.
  virtual bool tryRollOut(const DecoderTables& tables, const ActionSampling& sampling,
                          const at::Tensor& order) const = 0;
  /// Returns [randoms, count]: `count` calls of each generator's `nextUniform`.
  virtual at::Tensor drawUniforms(std::span<Random> randoms, std::int64_t count) const = 0;
  /// Returns each contiguous tensor's dot product with itself.
  virtual at::Tensor computeSquaredNorms(std::span<const at::Tensor> tensors) const = 0;
  /// `Optimiser::applyGradients`'s loop, for the tensors of each kind.
  virtual void applyAdam(const AdamUpdate& update, std::span<const TrainedTensor> tensors) const = 0;
  virtual void applyMuon(const MuonUpdate& update, std::span<const TrainedTensor> tensors) const = 0;
};

}  // namespace tourlab::neural
