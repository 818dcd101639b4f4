// Implements Operations with the CUDA kernels and cuBLAS, and registers their backward passes with autograd.
// A shape that no kernel covers uses the ATen definition, whose packed scores have the same number of
// columns.

#include "core/neural/backend/cuda_operations.h"

#include <ATen/TensorOperators.h>

#include "core/kernels/cuda/additive.h"
#include "core/kernels/cuda/attention.h"
#include "core/kernels/cuda/choice.h"
#include "core/kernels/cuda/dense.h"
#include "core/kernels/cuda/lstm.h"
#include "core/kernels/cuda/packing.h"
#include "core/neural/backend/autograd.h"
#include "core/neural/backend/reference_operations.h"

namespace tourlab::neural {
namespace {

gpu::Extent getDeviceExtent(const Tensor& x) { return {toInt(x.numel() / x.size(-1)), toInt(x.size(-1))}; }
Tensor viewAsMatrix(const Tensor& x) { return x.view({-1, x.size(-1)}); }
Tensor makeEmptyLike(const Tensor& x) { return x.defined() ? x.new_empty(x.sizes()) : x; }
Tensor makeDeviceZerosLike(const Tensor& x) { return x.defined() ? x.new_zeros(x.sizes()) : x; }

gpu::UnvisitedSet makeDeviceView(const UnvisitedSet& unvisited) {
  TORCH_CHECK(unvisited.order.is_contiguous(), "a CUDA kernel requires a contiguous order");
  return {unvisited.order.const_data_ptr<std::int32_t>(),
          toInt(unvisited.getInstanceCount()),
          toInt(unvisited.getRolloutCount()),
          toInt(unvisited.getCityCount()),
          toInt(unvisited.steps),
          toInt(unvisited.unvisitedCount),
          unvisited.shrinks};
}

Tensor makeDeviceQueries(const UnvisitedSet& unvisited, int64_t width) {
  return unvisited.order.new_empty(
      {unvisited.getInstanceCount(), unvisited.getRolloutCount(), unvisited.steps, width}, at::kFloat);
}

// Returns [B, R × T, ·].
Tensor groupByInstance(const Tensor& queries) {
  return queries.view({queries.size(0), -1, queries.size(-1)});
}
Tensor groupByRollout(const Tensor& rows, const UnvisitedSet& unvisited) {
  return rows.view({unvisited.getInstanceCount(), unvisited.getRolloutCount(), unvisited.steps, -1});
}

Tensor packOnDevice(const Tensor& dense, const UnvisitedSet& unvisited) {
  Tensor packed = makeDeviceQueries(unvisited, unvisited.unvisitedCount);
  gpu::packColumns(getCudaStream(), makeDeviceView(unvisited), getData(dense), getData(packed));
  return packed;
}

// Returns [B, R × T, N].
Tensor unpackOnDevice(const Tensor& packed, const UnvisitedSet& unvisited) {
  const Tensor dense = makeDeviceQueries(unvisited, unvisited.getCityCount());
  gpu::unpackColumns(getCudaStream(), makeDeviceView(unvisited), getData(packed), getData(dense));
  return groupByInstance(dense);
}

// Returns the masks of `gpu::Attention`, or undefined if every city is unvisited.
Tensor makeMasks(const UnvisitedSet& unvisited) {
  if (!unvisited.shrinks && unvisited.unvisitedCount == unvisited.getCityCount()) return {};
  const gpu::UnvisitedSet view = makeDeviceView(unvisited);
  Tensor masks = unvisited.order.new_empty(
      {view.getQueryCount(), gpu::divideUp(view.cityCount, gpu::kTileSize)}, at::kShort);
  gpu::makeUnvisitedMasks(getCudaStream(), view, static_cast<std::uint16_t*>(masks.data_ptr()));
  return masks;
}

Tensor sumRows(const Tensor& x) {
  Tensor sums = x.new_zeros({x.size(-1)});
  gpu::addBiasBackward(getCudaStream(), getDeviceExtent(x), getData(x), nullptr, nullptr, getData(sums));
  return sums;
}

// The result reads `scores`, which must be plain.
gpu::Distribution makeDistribution(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                   double temperature = 1) {
  TORCH_CHECK(scores.size(-1) == unvisited.unvisitedCount, "the scores must have unvisitedCount columns");
  return {makeDeviceView(unvisited), getData(scores), static_cast<float>(clip),
          static_cast<float>(temperature)};
}

class CudaOperations final : public ReferenceOperations {
 public:
  CudaOperations(at::Device device, Precision precision)
      : device_(device),
        capabilities_(getDeviceCapabilities(device)),
        operands_(precision == Precision::Bfloat16 ? gpu::Operands::Bfloat16 : gpu::Operands::Float32),
        loopKernels_(makeCudaLoopKernels(device, operands_)) {}

  at::Device getDevice() const override { return device_; }
  Capabilities getCapabilities() const override { return capabilities_; }
  const LoopKernels* getLoopKernels() const override { return loopKernels_.get(); }

  Tensor applyLinear(const Tensor& x, const Tensor& weight, const Tensor& bias, bool relu) const override {
    const Tensor left = viewAsMatrix(makePlain(x));
    const Tensor right = makePlain(weight);
    const Tensor product = multiplyOnGpu(operands_, left, right);
    if (bias.defined() || relu)
      gpu::addBias(getCudaStream(), getDeviceExtent(product), getData(makePlain(bias)), relu,
                   getData(product));
    at::DimVector shape(x.sizes());
    shape.back() = weight.size(1);
    const Tensor activations = relu ? product : Tensor();
    const bool hasBias = bias.defined();
    const at::DimVector xShape = x.requires_grad() ? at::DimVector(x.sizes()) : at::DimVector();
    return makeOutputDifferentiable(
        {x, weight, bias}, product.view(shape), [=, this](const Tensor& upstream) {
          const Tensor gradient = relu ? makeEmptyLike(activations) : viewAsMatrix(upstream);
          Tensor dBias;
          if (hasBias || relu) {
            dBias = upstream.new_zeros({upstream.size(-1)});
            gpu::addBiasBackward(getCudaStream(), getDeviceExtent(upstream), getData(upstream),
                                 getData(activations), relu ? getData(gradient) : nullptr, getData(dBias));
          }
          return Tensors{xShape.empty()
                             ? Tensor()
                             : multiplyOnGpu(operands_, gradient, right, Transposition::Right).view(xShape),
                         multiplyOnGpu(operands_, left, gradient, Transposition::Left), dBias};
        });
  }

  Tensor addAndNormalise(const Tensor& x, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                         Normalisation kind) const override {
    const bool isByInstance = kind == Normalisation::Instance;
    const Tensor normalised = makeEmptyLike(x);
    const Tensor scales = x.new_empty({x.size(0), x.size(isByInstance ? 2 : 1)});
    const auto makeKernelArguments = [=] {
      return gpu::Norm{getDeviceExtent(normalised), isByInstance ? toInt(normalised.size(1)) : 0,
                       getData(gain), getData(normalised), getData(scales)};
    };
    const Tensor out = makeEmptyLike(x);
    gpu::addAndNormalise(getCudaStream(), makeKernelArguments(), getData(makePlain(x)),
                         getData(makePlain(residual)), getData(bias), getData(out));
    return makeOutputDifferentiable({x, residual, gain, bias}, out, [=](const Tensor& upstream) {
      const Tensor dSum = makeEmptyLike(upstream);
      const Tensors dAffine = makeZerosLikeEach({gain, gain});
      gpu::addAndNormaliseBackward(getCudaStream(), makeKernelArguments(), getData(upstream), getData(dSum),
                                   getData(dAffine[0]), getData(dAffine[1]));
      return Tensors{dSum, dSum, dAffine[0], dAffine[1]};
    });
  }

  Tensor gatherCurrentRows(const Tensor& table, const Tensor& offsets,
                           const UnvisitedSet& unvisited) const override {
    const int width = toInt(table.size(2));
    const Tensor out = makeDeviceQueries(unvisited, width);
    gpu::gatherCurrentRows(getCudaStream(), makeDeviceView(unvisited), width, getData(makePlain(table)),
                           getData(makePlain(offsets)), getData(out));
    return makeOutputDifferentiable({table, offsets}, out, [=](const Tensor& upstream) {
      Tensors gradients{makeDeviceZerosLike(table), makeEmptyLike(offsets)};
      gpu::gatherCurrentRowsBackward(getCudaStream(), makeDeviceView(unvisited), width, getData(upstream),
                                     getData(gradients[0]), getData(gradients[1]));
      return gradients;
    });
  }

  Tensor applyLstm(const Tensor& inputs, const Tensor& recurrent, LstmState& state) const override {
    const int64_t width = recurrent.size(0);
    if (state.hidden.defined() || !gpu::supportsLstmWidth(width))
      return ReferenceOperations::applyLstm(inputs, recurrent, state);
    const int64_t stepCount = inputs.size(2);
    const Tensor gates = makeEmptyLike(inputs);
    const Tensor hidden = inputs.new_empty({inputs.size(0), inputs.size(1), stepCount, width});
    const Tensor cells = makeEmptyLike(hidden);
    const Tensor previousHidden = makeEmptyLike(hidden);
    const auto makeKernelArguments = [=] {
      return gpu::LstmActivations{toInt(hidden.size(0) * hidden.size(1)),
                                  toInt(stepCount),
                                  toInt(width),
                                  getData(gates),
                                  getData(cells),
                                  getData(hidden),
                                  getData(previousHidden)};
    };
    gpu::applyLstm(getCudaStream(), makeKernelArguments(), getData(makePlain(inputs)),
                   getData(makePlain(recurrent)));
    state.hidden = hidden.select(2, stepCount - 1);
    state.cell = cells.select(2, stepCount - 1);
    return makeOutputDifferentiable({inputs, recurrent}, hidden, [=, this](const Tensor& upstream) {
      gpu::applyLstmBackward(getCudaStream(), makeKernelArguments(), getData(makePlain(recurrent.t())),
                             getData(upstream));
      return Tensors{gates, multiplyOnGpu(operands_, viewAsMatrix(previousHidden), viewAsMatrix(gates),
                                          Transposition::Left)};
    });
  }

  Tensor computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const override {
    Tensor out = makeDeviceQueries(unvisited, unvisited.unvisitedCount);
    gpu::computeDistances(getCudaStream(), makeDeviceView(unvisited), getData(makePlain(coordinates)),
                          getData(out));
    return out;
  }

  Tensor computeAttention(const Tensor& queries, const Tensor& keysAndValues, int64_t heads,
                          const UnvisitedSet& unvisited, const DistanceBias& bias,
                          const AttentionOptions& options) const override {
    if (!gpu::supportsHeadWidth(queries.size(-1) / heads) || options.weights != nullptr ||
        (unvisited.shrinks && unvisited.getCityCount() > gpu::kMaxMaskedCities))
      return ReferenceOperations::computeAttention(queries, keysAndValues, heads, unvisited, bias, options);
    const Tensor plainQueries = makePlain(queries);
    const TiledTensor table(keysAndValues, operands_);
    const Tensor masks = makeMasks(unvisited);
    const Tensor slopes = makePlain(bias.slopes);
    const Tensor distances =
        slopes.defined() ? unpackOnDevice(makePlain(bias.distances), unvisited) : Tensor();
    const Tensor out = makeEmptyLike(queries);
    const Tensor logSums = makeDeviceQueries(unvisited, heads);
    const int queryCount = toInt(unvisited.getRolloutCount() * unvisited.steps);
    const auto makeKernelArguments = [=] {
      return gpu::Attention{
          queryCount,
          toInt(heads),
          getData(plainQueries),
          table.getView(),
          masks.defined() ? static_cast<const std::uint16_t*>(masks.const_data_ptr()) : nullptr,
          getData(distances),
          getData(slopes),
          getData(out),
          getData(logSums)};
    };
    gpu::computeAttention(getCudaStream(), makeKernelArguments());
    return makeOutputDifferentiable({queries, keysAndValues, bias.slopes}, out, [=](const Tensor& upstream) {
      const gpu::Attention attention = makeKernelArguments();
      const Tensor dQueries =
          gpu::accumulatesQueryGradient(attention) ? makeDeviceZerosLike(upstream) : makeEmptyLike(upstream);
      const Tensors sums = makeZerosLikeEach({keysAndValues, slopes});
      gpu::computeAttentionBackward(getCudaStream(), attention, getData(upstream), getData(dQueries),
                                    getData(sums[0]), getData(sums[1]));
      return Tensors{dQueries, sums[0], sums[1]};
    });
  }

  Tensor applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const override {
    return applyCudaTokenLayer(tokens, layer, operands_);
  }

  Tensor computeDotScores(const Tensor& queries, const Tensor& targets, const UnvisitedSet& unvisited,
                          const DistanceBias& bias) const override {
    const Tensor rows = groupByInstance(makePlain(queries));
    const Tensor table = makePlain(targets);
    const Tensor scores =
        packOnDevice(multiplyOnGpu(operands_, rows, table, Transposition::Right), unvisited);
    const bool hasLearnedTargets = targets.requires_grad();
    const auto backward = [=, this](const Tensor& upstream) {
      const Tensor dense = unpackOnDevice(upstream, unvisited);
      return Tensors{
          groupByRollout(multiplyOnGpu(operands_, dense, table), unvisited),
          hasLearnedTargets ? multiplyOnGpu(operands_, dense, rows, Transposition::Left) : Tensor()};
    };
    return subtractDistanceBias(makeOutputDifferentiable({queries, targets}, scores, backward), bias);
  }

  Tensor computeAdditiveScores(const Tensor& queries, const AdditiveKeys& keys, const Tensor& v,
                               const UnvisitedSet& unvisited, const DistanceBias& bias,
                               Tensor* tape) const override {
    if (v.size(0) % 4 != 0)
      return ReferenceOperations::computeAdditiveScores(queries, keys, v, unvisited, bias, tape);
    const Tensor plainQueries = makePlain(queries);
    const Tensor plainKeys = makePlain(keys.keys);
    const auto makeKernelArguments = [=] {
      return gpu::AdditiveScores{makeDeviceView(unvisited), toInt(v.size(0)), getData(plainKeys),
                                 getData(plainQueries), getData(v)};
    };
    const Tensor scores = makeDeviceQueries(unvisited, unvisited.unvisitedCount);
    gpu::computeAdditiveScores(getCudaStream(), makeKernelArguments(), getData(scores));
    const auto backward = [=](const Tensor& upstream) {
      const Tensor dKeys = makeDeviceZerosLike(plainKeys);
      const Tensor dQueries = makeEmptyLike(plainQueries);
      const Tensor dVTerms = makeEmptyLike(plainQueries);
      gpu::computeAdditiveScoresBackward(getCudaStream(), makeKernelArguments(), getData(upstream),
                                         getData(dKeys), getData(dQueries), getData(dVTerms));
      return Tensors{dKeys, dQueries, sumRows(dVTerms)};
    };
    return subtractDistanceBias(makeOutputDifferentiable({keys.keys, queries, v}, scores, backward), bias);
  }

  Tensor computeGlimpse(const Tensor& scores, const Tensor& values, const UnvisitedSet& unvisited,
                        double clip) const override {
    const Tensor plainScores = makePlain(scores);
    const Tensor table = makePlain(values);
    const Tensor weights = unpackOnDevice(computeProbabilities(plainScores, unvisited, clip, 1), unvisited);
    const Tensor out = groupByRollout(multiplyOnGpu(operands_, weights, table), unvisited);
    return makeOutputDifferentiable({scores, values}, out, [=, this](const Tensor& upstream) {
      const Tensor rows = groupByInstance(upstream);
      const Tensor dWeights =
          packOnDevice(multiplyOnGpu(operands_, rows, table, Transposition::Right), unvisited);
      const Tensor dScores = makeEmptyLike(plainScores);
      gpu::computeProbabilitiesBackward(getCudaStream(), makeDistribution(plainScores, unvisited, clip),
                                        getData(dWeights), getData(dScores));
      return Tensors{dScores, multiplyOnGpu(operands_, weights, rows, Transposition::Left)};
    });
  }

  Tensor computeProbabilities(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                              double temperature) const override {
    const Tensor plainScores = makePlain(scores);
    Tensor out = makeEmptyLike(plainScores);
    gpu::computeProbabilities(getCudaStream(), makeDistribution(plainScores, unvisited, clip, temperature),
                              getData(out));
    return out;
  }

  ActionEvaluation evaluateActions(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                   double epsilon) const override {
    const Tensor plainScores = makePlain(scores);
    const auto mixture = static_cast<float>(epsilon);
    Tensors out{scores.new_empty(scores.sizes().slice(0, 3)), scores.new_empty(scores.sizes().slice(0, 3))};
    gpu::evaluateActions(getCudaStream(), makeDistribution(plainScores, unvisited, clip), mixture,
                         getData(out[0]), getData(out[1]));
    out = makeDifferentiable({scores}, out, [=](const Tensors& upstream) {
      const Tensor dScores = makeEmptyLike(plainScores);
      gpu::evaluateActionsBackward(getCudaStream(), makeDistribution(plainScores, unvisited, clip), mixture,
                                   getData(upstream[0]), getData(upstream[1]), getData(dScores));
      return Tensors{dScores};
    });
    return {out[0], out[1]};
  }

 private:
  at::Device device_;
  Capabilities capabilities_;
  gpu::Operands operands_;
  std::unique_ptr<LoopKernels> loopKernels_;
};

}  // namespace

std::unique_ptr<Operations> makeCudaOperations(at::Device device, Precision precision) {
  return std::make_unique<CudaOperations>(device, precision);
}

}  // namespace tourlab::neural
