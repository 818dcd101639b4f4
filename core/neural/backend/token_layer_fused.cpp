// Runs the step encoder's SIMD kernels, and registers their backward passes with autograd.

#include <ATen/EmptyTensor.h>

#include <algorithm>

#include "core/kernels/cpu/token_layer.h"
#include "core/kernels/cpu/token_scores.h"
#include "core/neural/backend/autograd.h"
#include "core/neural/backend/host_tensors.h"
#include "core/neural/backend/token_layer.h"

namespace tourlab::neural {
namespace {

using at::Tensor;

std::size_t toSize(std::int64_t value) { return static_cast<std::size_t>(value); }

kernels::TokenMatrices<float> getMatrices(const Tensors& tensors) {
  return {tensors[0].data_ptr<float>(), tensors[1].data_ptr<float>(), tensors[2].data_ptr<float>(),
          tensors[3].data_ptr<float>()};
}

}  // namespace

Tensor applyFusedTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) {
  const Tensor vectors = tokens.vectors.contiguous();
  const Tensors inputs{layer.queryKeyValue, layer.output, layer.expand, layer.reduce, vectors};
  const kernels::TokenLayer arguments{.stateCount = toSize(vectors.size(0)),
                                      .inputCount = toSize(vectors.size(1)),
                                      .outputCount = toSize(layer.outputCount),
                                      .width = toSize(vectors.size(2)),
                                      .hiddenWidth = toSize(layer.expand.size(1)),
                                      .headCount = toSize(layer.headCount),
                                      .tokenCounts = tokens.counts.const_data_ptr<std::int32_t>(),
                                      .input = vectors.const_data_ptr<float>(),
                                      .weights = getMatrices(inputs)};
  const bool keepsActivations = needsGradient(inputs);
  const Tensor activations =
      at::detail::empty_cpu({keepsActivations ? vectors.size(0) : 1,
                             static_cast<std::int64_t>(kernels::countActivations(arguments))},
                            at::kFloat);
  Tensor output = makeZeros({vectors.size(0), layer.outputCount, vectors.size(2)});
  kernels::applyTokenLayer(
      arguments, {activations.data_ptr<float>(), keepsActivations ? toSize(activations.size(1)) : 0},
      output.data_ptr<float>());
  if (!keepsActivations) return output;
  // The closure owns the tensors that `arguments` points into.
  return makeDifferentiable(
      inputs, {output}, [arguments, inputs, activations, counts = tokens.counts](const Tensors& upstream) {
        Tensors gradients;
        for (const Tensor& input : inputs) gradients.push_back(makeZeros(input.sizes()));
        kernels::applyTokenLayerBackward(
            arguments, {activations.data_ptr<float>(), static_cast<std::size_t>(activations.size(1))},
            upstream[0].const_data_ptr<float>(), gradients.back().data_ptr<float>(), getMatrices(gradients));
        return gradients;
      })[0];
}

Tensor computeFusedTokenScores(const Tensor& vectors, const TokenScorer& scorer) {
  const Tensors inputs{vectors.contiguous(), scorer.weight, scorer.bias};
  const kernels::TokenScores arguments{toSize(vectors.size(0)),           toSize(vectors.size(1)),
                                       toSize(scorer.rowCount),           toSize(vectors.size(2)),
                                       inputs[0].const_data_ptr<float>(), inputs[1].const_data_ptr<float>(),
                                       inputs[2].const_data_ptr<float>()};
  const Tensor scores =
      at::detail::empty_cpu({vectors.size(0), scorer.rowCount, vectors.size(1)}, at::kFloat);
  kernels::computeTokenScores(arguments, scores.data_ptr<float>());
  return makeDifferentiable(inputs, {scores}, [arguments, inputs](const Tensors& upstream) {
    Tensors gradients;
    for (const Tensor& input : inputs) gradients.push_back(makeZeros(input.sizes()));
    kernels::computeTokenScoresBackward(
        arguments, upstream[0].const_data_ptr<float>(),
        {gradients[0].data_ptr<float>(), gradients[1].data_ptr<float>(), gradients[2].data_ptr<float>()});
    return gradients;
  })[0];
}

}  // namespace tourlab::neural
