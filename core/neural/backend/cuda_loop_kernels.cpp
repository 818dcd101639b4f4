// Implements LoopKernels with the CUDA kernels.

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <utility>

#include "core/kernels/cuda/attention.h"
#include "core/kernels/cuda/draws.h"
#include "core/kernels/cuda/lstm.h"
#include "core/kernels/cuda/matmul.h"
#include "core/kernels/cuda/optimiser.h"
#include "core/kernels/cuda/rollout.h"
#include "core/neural/backend/cuda_operations.h"

namespace tourlab::neural {
namespace {

float toFloat(double value) { return static_cast<float>(value); }

// Keeps contiguous forms of a kernel's inputs until it is enqueued.
class KernelInputs {
 public:
  const float* add(const Tensor& x) { return getData(tensors_.emplace_back(makePlain(x))); }

 private:
  std::vector<Tensor> tensors_;
};

std::vector<gpu::Parameter> listParameters(std::span<const TrainedTensor> tensors) {
  std::vector<gpu::Parameter> parameters;
  for (const auto& [gradient, weight, mean, square] : tensors) {
    parameters.push_back({getData(gradient), getData(weight), getData(mean), getData(square),
                          toInt(weight.numel() / weight.size(-1)), toInt(weight.size(-1))});
  }
  return parameters;
}

class CudaLoopKernels final : public LoopKernels {
 public:
  CudaLoopKernels(at::Device device, gpu::Operands operands) : device_(device), operands_(operands) {}

  bool tryRollOut(const DecoderTables& tables, const ActionSampling& sampling,
                  const Tensor& order) const override {
    TORCH_CHECK(order.is_contiguous(), "a rollout kernel requires a contiguous order");
    KernelInputs inputs;
    const gpu::Rollouts rollouts{.order = order.data_ptr<std::int32_t>(),
                                 .instanceCount = toInt(order.size(0)),
                                 .rolloutCount = toInt(order.size(1)),
                                 .cityCount = toInt(order.size(2)),
                                 .isStochastic = sampling.isStochastic,
                                 .clip = toFloat(sampling.clip),
                                 .temperature = toFloat(sampling.temperature),
                                 .draws = inputs.add(sampling.draws),
                                 .drawCount = sampling.draws.defined() ? toInt(sampling.draws.size(3)) : 0};
    if (const auto* pointer = std::get_if<PointerTables>(&tables))
      return tryPointerRollout(*pointer, rollouts);
    const auto* attention = std::get_if<AttentionTables>(&tables);
    return attention != nullptr && tryAttentionRollout(*attention, rollouts);
  }

  Tensor drawUniforms(std::span<Random> randoms, int64_t count) const override {
    Tensor out = at::empty({std::ssize(randoms), count}, device_);
    gpu::drawUniforms(getCudaStream(), randoms, count, getData(out));
    for (Random& random : randoms) random.discard(count);
    return out;
  }

  Tensor computeSquaredNorms(std::span<const Tensor> tensors) const override {
    std::vector<gpu::Array> arrays;
    for (const Tensor& x : tensors) arrays.push_back({getData(x), x.numel()});
    Tensor sums = at::zeros({std::ssize(tensors)}, device_);
    gpu::sumSquares(getCudaStream(), arrays, getData(sums));
    return sums;
  }

  void applyAdam(const AdamUpdate& update, std::span<const TrainedTensor> tensors) const override {
    gpu::applyAdam(getCudaStream(),
                   {toFloat(update.gradientScale), toFloat(1 - update.beta1), toFloat(1 - update.beta2),
                    toFloat(update.stepSize), toFloat(update.epsilon)},
                   listParameters(tensors));
  }

  void applyMuon(const MuonUpdate& update, std::span<const TrainedTensor> tensors) const override {
    if (tensors.empty()) return;
    const std::vector<gpu::Parameter> parameters = listParameters(tensors);
    int longSide = 0;
    int shortSide = 0;
    for (const gpu::Parameter& parameter : parameters) {
      longSide = std::max({longSide, parameter.rowCount, parameter.columnCount});
      shortSide = std::max(shortSide, std::min(parameter.rowCount, parameter.columnCount));
    }
    Tensor directions = at::zeros({std::ssize(tensors), longSide, shortSide}, device_);
    gpu::computeMuonDirections(getCudaStream(), parameters, toFloat(update.gradientScale),
                               toFloat(MuonUpdate::kMomentum), {getData(directions), longSide, shortSide});
    directions = orthogonaliseEach(directions);
    gpu::applyMuonDirections(getCudaStream(), parameters, toFloat(update.rate),
                             {getData(directions), longSide, shortSide});
  }

 private:
  static bool tryPointerRollout(const PointerTables& tables, const gpu::Rollouts& rollouts) {
    if (!gpu::supportsLstmWidth(tables.v.size(0))) return false;
    KernelInputs inputs;
    return gpu::tryRollOut(getCudaStream(),
                           gpu::PointerDecoder{.width = toInt(tables.v.size(0)),
                                               .cityGates = inputs.add(tables.cityGates),
                                               .recurrent = inputs.add(tables.recurrent),
                                               .queryWeight = inputs.add(tables.queryWeight),
                                               .keys = inputs.add(tables.keys),
                                               .v = inputs.add(tables.v),
                                               .glimpseCount = toInt(tables.glimpseCount),
                                               .cityQueries = inputs.add(tables.cityQueries),
                                               .isResidual = tables.isResidual},
                           rollouts);
  }

  bool tryAttentionRollout(const AttentionTables& tables, const gpu::Rollouts& rollouts) const {
    const auto& [expandWeight, expandBias, reduceWeight, reduceBias] = tables.feedForward;
    if (!gpu::supportsHeadWidth(tables.targets.size(2) / tables.headCount) ||
        (expandWeight.defined() && expandWeight.size(1) % gpu::kTileSize != 0))
      return false;
    KernelInputs inputs;
    const TiledTensor keysAndValues(tables.keysAndValues, operands_);
    const TiledTensor targets(tables.targets, operands_);
    const TiledTensor expandTiles(expandWeight, operands_);
    const TiledTensor reduceTiles(reduceWeight, operands_);
    return gpu::tryRollOut(getCudaStream(),
                           gpu::AttentionDecoder{.headCount = toInt(tables.headCount),
                                                 .firstRows = inputs.add(tables.firstRows),
                                                 .currentRows = inputs.add(tables.currentRows),
                                                 .keysAndValues = keysAndValues.getView(),
                                                 .targets = targets.getView(),
                                                 .isResidual = tables.isResidual,
                                                 .coordinates = inputs.add(tables.coordinates),
                                                 .distanceScale = toFloat(tables.distanceScale),
                                                 .ownOffsets = inputs.add(tables.ownOffsets),
                                                 .expandWeight = expandTiles.getView(),
                                                 .expandBias = inputs.add(expandBias),
                                                 .reduceWeight = reduceTiles.getView(),
                                                 .reduceBias = inputs.add(reduceBias),
                                                 .headSlopes = inputs.add(tables.headSlopes),
                                                 .scoreSlope = inputs.add(tables.scoreSlope),
                                                 .distanceOffset = toFloat(tables.distanceOffset),
                                                 .directionWeight = inputs.add(tables.directionWeight),
                                                 .directionSoftening = toFloat(tables.directionSoftening)},
                           rollouts);
  }

  // `matrices` is [count, long side, short side], and is overwritten.
  Tensor orthogonaliseEach(const Tensor& matrices) const {
    Tensor x = matrices.div_(matrices.norm(2, {1, 2}, /*keepdim=*/true).add_(MuonUpdate::kNormOffset));
    const int64_t side = x.size(2);
    for (int iteration = 0; iteration < MuonUpdate::kIterationCount; ++iteration) {
      const Tensor gram = multiplyOnGpu(operands_, x, x, Transposition::Left);
      const Tensor factor = gram.clone();
      gpu::multiply(getBlasContext(), operands_, {side, side, side, x.size(0)}, {getData(gram)},
                    {getData(gram)}, getData(factor), toFloat(MuonUpdate::kC), toFloat(MuonUpdate::kB));
      factor.diagonal(0, 1, 2).add_(MuonUpdate::kA);
      x = multiplyOnGpu(operands_, x, factor);
    }
    return x;
  }

  at::Device device_;
  gpu::Operands operands_;
};

}  // namespace

std::unique_ptr<LoopKernels> makeCudaLoopKernels(at::Device device, gpu::Operands operands) {
  return std::make_unique<CudaLoopKernels>(device, operands);
}

}  // namespace tourlab::neural
