#include "core/neural/backend/token_layer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <cmath>
#include <limits>

#include "core/kernels/views.h"

namespace tourlab::neural {
namespace {

using at::Tensor;

struct AttentionInputs {
  Tensor queries;  // [S, heads, outputCount, W / heads]
  Tensor keys;     // [S, heads, T, W / heads]
  Tensor values;
  Tensor isToken;  // [S, 1, 1, T]
};

Tensor multiplyAsType(const Tensor& x, const Tensor& weight, at::ScalarType type) {
  return x.to(type).matmul(weight.to(type));
}

AttentionInputs projectTokens(const TokenBatch& tokens, const TokenLayer& layer, at::ScalarType type) {
  const auto parts = multiplyAsType(normaliseRows(tokens.vectors), layer.queryKeyValue, type)
                         .unflatten(2, {3, layer.headCount, -1})
                         .unbind(2);
  const Tensor columns = at::arange(tokens.vectors.size(1), tokens.counts.options());
  return {parts[0].slice(1, 0, layer.outputCount).transpose(1, 2), parts[1].transpose(1, 2),
          parts[2].transpose(1, 2), columns < tokens.counts.view({-1, 1, 1, 1})};
}

}  // namespace

Tensor normaliseRows(const Tensor& x) { return at::rms_norm(x, {x.size(-1)}, {}, kernels::kNormEpsilon); }

Tensor applyReferenceTokenLayer(const TokenBatch& tokens, const TokenLayer& layer,
                                at::ScalarType productType) {
  const auto [queries, keys, values, isToken] = projectTokens(tokens, layer, productType);
  const Tensor attended =
      at::scaled_dot_product_attention(queries, keys, values, isToken).transpose(1, 2).flatten(2);
  const Tensor y =
      tokens.vectors.slice(1, 0, layer.outputCount) + multiplyAsType(attended, layer.output, productType);
  const Tensor hidden = multiplyAsType(normaliseRows(y), layer.expand, productType).relu();
  return y + multiplyAsType(hidden.square(), layer.reduce, productType);
}

Tensor computeTokenAttention(const TokenBatch& tokens, const TokenLayer& layer) {
  const AttentionInputs inputs = projectTokens(tokens, layer, at::kFloat);
  return (inputs.queries.matmul(inputs.keys.mT()) / std::sqrt(inputs.keys.size(3)))
      .masked_fill(~inputs.isToken, -std::numeric_limits<float>::infinity())
      .softmax(3);
}

Tensor computeReferenceTokenScores(const Tensor& vectors, const TokenScorer& scorer) {
  const Tensor keys = normaliseRows(vectors);
  const Tensor queries = keys.narrow(1, 0, scorer.rowCount).matmul(scorer.weight) + scorer.bias;
  return (queries / std::sqrt(keys.size(2))).bmm(keys.mT());
}

}  // namespace tourlab::neural
