#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace tourlab::neural {

/// The token vectors of S states. A state's tokens are its first `counts[s]` rows. The other rows are
/// padding: their values are finite and unspecified, and their gradients must be 0.
struct TokenBatch {
  at::Tensor vectors;  ///< [S, T, W]
  at::Tensor counts;   ///< int32 [S], each from 1 to T
};

/// A pre-norm transformer layer without biases or gains, where `norm` divides a row by its root mean square:
///
///     y = x + attention(norm(x) × queryKeyValue) × output
///     result = y + relu(norm(y) × expand)² × reduce
///
/// The result is [S, outputCount, W]: only the first `outputCount` tokens are queries.
struct TokenLayer {
  at::Tensor queryKeyValue;  ///< [W, 3W]
  at::Tensor output;         ///< [W, W]
  at::Tensor expand;         ///< [W, F]
  at::Tensor reduce;         ///< [F, W]
  std::int64_t headCount = 1;
  std::int64_t outputCount = 0;  ///< from 1 to T
};

/// Scores each token as the successor of each of the first `rowCount` tokens. With x = norm(vectors) [S, T,
/// W], the result [S, rowCount, T] is (x × weight + bias) × xᵀ / √W.
struct TokenScorer {
  at::Tensor weight;  ///< [W, W]
  at::Tensor bias;
  std::int64_t rowCount = 1;
};

/// Divides each row of `x` by its root mean square.
at::Tensor normaliseRows(const at::Tensor& x);

/// The layer's definition in ATen. Matrix products and attention take inputs of `productType`.
at::Tensor applyReferenceTokenLayer(const TokenBatch& tokens, const TokenLayer& layer,
                                    at::ScalarType productType = at::kFloat);
/// Returns the layer's attention weights [S, heads, outputCount, T], which are 0 for padding.
at::Tensor computeTokenAttention(const TokenBatch& tokens, const TokenLayer& layer);

/// Computes the same values and gradients as the definition with a SIMD kernel, and skips the padding.
at::Tensor applyFusedTokenLayer(const TokenBatch& tokens, const TokenLayer& layer);

/// The scorer's definition in ATen, and its SIMD kernel.
at::Tensor computeReferenceTokenScores(const at::Tensor& vectors, const TokenScorer& scorer);
at::Tensor computeFusedTokenScores(const at::Tensor& vectors, const TokenScorer& scorer);

}  // namespace tourlab::neural
