#pragma once

#include <span>

#include "core/neural/model/weights.h"

namespace tourlab::neural {

/// Updates the trainable tensors of one network: all by Adam (Kingma and Ba 2015), or the hidden matrices by
/// Muon (Jordan et al. 2024) and the rest by Adam.
class Optimiser {
 public:
  struct Step {
    int64_t count = 1;  ///< from 1
    double gradientScale = 1;
    double adamRate = 0;
    double muonRate = 0;
  };

  Optimiser(const Operations& ops, const Weights& weights, OptimiserKind kind = OptimiserKind::Adam);

  void applyGradients(std::span<const Tensor> gradients, const Step& step, int threads) const;

  const Weights& getMoments() const { return moments_; }

 private:
  struct WeightState {
    Tensor weight;
    Tensor mean;
    Tensor square;  ///< undefined under Muon
  };

  const Operations& ops_;
  Weights moments_;
  std::vector<WeightState> weightStates_;
  std::vector<std::size_t> order_;
};

/// Returns `matrix` with the same singular vectors, and singular values near 1.
Tensor orthogonalise(const Operations& ops, const Tensor& matrix);

}  // namespace tourlab::neural
