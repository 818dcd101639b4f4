#include "core/neural/learning/optimiser.h"

#include <ATen/TensorOperators.h>

#include <algorithm>
#include <numeric>

#include "core/neural/backend/threads.h"

namespace tourlab::neural {
namespace {

// Muon is for hidden matrices, so it excludes maps from or to a few coordinates.
bool isHiddenMatrix(const std::string& name, const Tensor& weight) {
  return weight.dim() == 2 && !name.starts_with("embedding") && !name.starts_with("local.");
}

void applyMuon(const Operations& ops, const Tensor& gradient, const Tensor& weight, const Tensor& momentum,
               double rate) {
  momentum.lerp_(gradient, 1 - MuonUpdate::kMomentum);
  const double aspectRatio = static_cast<double>(weight.size(1)) / static_cast<double>(weight.size(0));
  weight.detach().add_(orthogonalise(ops, gradient.lerp(momentum, MuonUpdate::kMomentum)),
                       -rate * std::sqrt(std::max(1.0, aspectRatio)));
}

}  // namespace

// MuonUpdate's iteration, with x transposed if that makes xᵀx smaller.
Tensor orthogonalise(const Operations& ops, const Tensor& matrix) {
  const bool isWide = matrix.size(0) < matrix.size(1);
  Tensor x = (isWide ? matrix.t().contiguous() : matrix) / (matrix.norm() + MuonUpdate::kNormOffset);
  for (int step = 0; step < MuonUpdate::kIterationCount; ++step) {
    const Tensor gram = x.t().mm(x);
    const Tensor factor = gram.addmm(gram, gram, MuonUpdate::kB, MuonUpdate::kC);
    factor.diagonal().add_(MuonUpdate::kA);
    x = ops.applyLinear(x, factor, {}, false);
  }
  return isWide ? x.t() : x;
}

Optimiser::Optimiser(const Operations& ops, const Weights& weights, OptimiserKind kind)
    : ops_(ops), moments_(weights.getDevice()) {
  for (const Weights::Entry& entry : weights.getEntries()) {
    if (!entry.tensor.requires_grad()) continue;
    const auto addMoment = [&](const char* suffix) {
      return moments_.addTensor(entry.name + suffix, entry.tensor.new_zeros(entry.tensor.sizes()));
    };
    const bool usesMuon = kind == OptimiserKind::Muon && isHiddenMatrix(entry.name, entry.tensor);
    weightStates_.push_back({entry.tensor, addMoment(".mean"), usesMuon ? Tensor() : addMoment(".square")});
  }
  // Round-robin assignment in descending size balances the workers' load.
  order_.resize(weightStates_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, std::greater(),
                           [&](std::size_t i) { return weightStates_[i].weight.numel(); });
}

void Optimiser::applyGradients(std::span<const Tensor> gradients, const Step& step, int threads) const {
  constexpr double kBeta1 = 0.9;
  constexpr double kBeta2 = 0.999;
  constexpr double kEpsilon = 1e-8;
  const double correction = std::sqrt(1 - std::pow(kBeta2, step.count));
  const AdamUpdate update{step.gradientScale, kBeta1, kBeta2,
                          step.adamRate * correction / (1 - std::pow(kBeta1, step.count)),
                          kEpsilon * correction};
  if (const LoopKernels* kernels = ops_.getLoopKernels()) {
    std::vector<TrainedTensor> adamTensors;
    std::vector<TrainedTensor> muonTensors;
    for (std::size_t i = 0; i < weightStates_.size(); ++i) {
      const auto& [weight, mean, square] = weightStates_[i];
      (square.defined() ? adamTensors : muonTensors).push_back({gradients[i], weight, mean, square});
    }
    // Only Muon allocates, so if memory runs out no weight has changed.
    kernels->applyMuon({step.gradientScale, step.muonRate}, muonTensors);
    kernels->applyAdam(update, adamTensors);
    return;
  }
  threads = ops_.getCapabilities().getWorkerCount(threads);
  runOnEachWorker(threads, [&](int worker) {
    for (std::size_t sortedIndex = worker; sortedIndex < order_.size(); sortedIndex += threads) {
      const std::size_t i = order_[sortedIndex];
      const auto& [weight, mean, square] = weightStates_[i];
      if (square.defined()) {
        ops_.applyAdam(update, gradients[i], weight, mean, square);
      } else {
        applyMuon(ops_, gradients[i] * step.gradientScale, weight, mean, step.muonRate);
      }
    }
  });
}

}  // namespace tourlab::neural
