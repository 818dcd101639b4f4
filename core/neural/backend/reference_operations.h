#pragma once

#include "core/neural/backend/operations.h"

namespace tourlab::neural {

/// Defines every operation in ATen. A backend may derive from it, and so fall back on these definitions.
class ReferenceOperations : public Operations {
 public:
  Tensor applyLinear(const Tensor& x, const Tensor& weight, const Tensor& bias, bool relu) const override;
  Tensor addAndNormalise(const Tensor& x, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                         Normalisation kind) const override;
  Tensor gatherCurrentRows(const Tensor& table, const Tensor& offsets,
                           const UnvisitedSet& unvisited) const override;
  Tensor applyLstm(const Tensor& inputs, const Tensor& recurrent, LstmState& state) const override;
  Tensor computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const override;
  Tensor computeAttention(const Tensor& queries, const Tensor& keysAndValues, int64_t heads,
                          const UnvisitedSet& unvisited, const DistanceBias& bias,
                          const AttentionOptions& options) const override;
  Tensor computeTableAttention(const LogitTables& logits, const Tensor& values, const UnvisitedSet& unvisited,
                               const Tensor& cachedOutput) const override;
  Tensor computeDotScores(const Tensor& queries, const Tensor& targets, const UnvisitedSet& unvisited,
                          const DistanceBias& bias) const override;
  AdditiveKeys prepareAdditiveKeys(const Tensor& keys) const override;
  Tensor computeAdditiveScores(const Tensor& queries, const AdditiveKeys& keys, const Tensor& v,
                               const UnvisitedSet& unvisited, const DistanceBias& bias,
                               Tensor* tape) const override;
  Tensor computeGlimpse(const Tensor& scores, const Tensor& values, const UnvisitedSet& unvisited,
                        double clip) const override;
  Tensor computeProbabilities(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                              double temperature) const override;
  ActionEvaluation evaluateActions(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                   double epsilon) const override;
  Tensor applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const override;
  Tensor computeTokenScores(const Tensor& vectors, const TokenScorer& scorer) const override;
  void applyAdam(const AdamUpdate& update, const Tensor& gradient, const Tensor& weight, const Tensor& mean,
                 const Tensor& square) const override;
};

Tensor subtractDistanceBias(const Tensor& scores, const DistanceBias& bias);

}  // namespace tourlab::neural
