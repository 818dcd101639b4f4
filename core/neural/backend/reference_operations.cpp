// The reference implementation of each operation. Scores are computed for all cities, and then packed.

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/stack.h>

#include <cmath>

#include "core/neural/backend/reference_operations.h"

namespace tourlab::neural {
namespace {

// The logit of a visited city: low enough for a probability of exactly 0, and finite so that 0 × log 0 is 0.
constexpr float kVisitedLogit = -1e30F;

Tensor makeStepIndices(const UnvisitedSet& unvisited) {
  return at::arange(unvisited.steps, unvisited.order.options().dtype(at::kLong));
}

// Returns the number of unvisited cities at each step, [T, 1].
Tensor makeUnvisitedCounts(const UnvisitedSet& unvisited) {
  return (unvisited.unvisitedCount - makeStepIndices(unvisited) * int64_t{unvisited.shrinks}).unsqueeze(1);
}

Tensor maskVisited(const Tensor& packed, const UnvisitedSet& unvisited) {
  const Tensor columns = at::arange(unvisited.unvisitedCount, unvisited.order.options());
  return packed.masked_fill(columns >= makeUnvisitedCounts(unvisited), kVisitedLogit);
}

// The city of each column of a tensor shaped like `scores`, [..., B, R, T, unvisitedCount].
Tensor makeColumnCities(const UnvisitedSet& unvisited, const Tensor& scores) {
  auto shape = scores.sizes().vec();
  shape.back() = unvisited.unvisitedCount;
  return unvisited.order.narrow(2, 0, unvisited.unvisitedCount).to(at::kLong).unsqueeze(2).expand(shape);
}

Tensor pack(const Tensor& byCity, const UnvisitedSet& unvisited) {
  return byCity.gather(-1, makeColumnCities(unvisited, byCity));
}

Tensor unpack(const Tensor& packed, const UnvisitedSet& unvisited) {
  auto shape = packed.sizes().vec();
  shape.back() = unvisited.getCityCount();
  return packed.new_zeros(shape).scatter(-1, makeColumnCities(unvisited, packed), packed);
}

// [..., B, R, T, X] × [..., B, X, Y]
Tensor multiplyByInstance(const Tensor& queries, const Tensor& table) {
  return queries.flatten(-3, -2).matmul(table).unflatten(-2, {queries.size(-3), queries.size(-2)});
}

Tensor splitHeads(const Tensor& x, int64_t heads) { return x.unflatten(-1, {heads, -1}).movedim(-2, 0); }

// From packed weights [heads, B, R, T, unvisitedCount] to the joined heads [B, R, T, W].
Tensor mixHeads(const Tensor& weights, const Tensor& values, const UnvisitedSet& unvisited) {
  return multiplyByInstance(unpack(weights, unvisited), splitHeads(values, weights.size(0)))
      .movedim(0, -2)
      .flatten(-2);
}

Tensor computeLogits(const Tensor& scores, double clip) { return clip > 0 ? clip * scores.tanh() : scores; }

}  // namespace

Tensor subtractDistanceBias(const Tensor& scores, const DistanceBias& bias) {
  return bias.slopes.defined() ? scores - bias.slopes * bias.distances : scores;
}

Tensor ReferenceOperations::applyLinear(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                        bool relu) const {
  const Tensor out = bias.defined() ? x.matmul(weight) + bias : x.matmul(weight);
  return relu ? out.relu() : out;
}

Tensor ReferenceOperations::addAndNormalise(const Tensor& x, const Tensor& residual, const Tensor& gain,
                                            const Tensor& bias, Normalisation kind) const {
  const Tensor sum = x + residual;
  if (kind == Normalisation::Layer) return at::layer_norm(sum, {x.size(2)}, gain, bias, kNormEpsilon);
  return at::layer_norm(sum.mT(), {x.size(1)}, {}, {}, kNormEpsilon).mT() * gain + bias;
}

Tensor ReferenceOperations::gatherCurrentRows(const Tensor& table, const Tensor& offsets,
                                              const UnvisitedSet& unvisited) const {
  const Tensor cities =
      unvisited.order.index_select(2, makeUnvisitedCounts(unvisited).squeeze(1)).to(at::kLong);
  const Tensor rows = table.gather(1, cities.flatten(1).unsqueeze(2).expand({-1, -1, table.size(2)}))
                          .unflatten(1, {unvisited.getRolloutCount(), unvisited.steps});
  return offsets.defined() ? rows + offsets : rows;
}

Tensor ReferenceOperations::applyLstm(const Tensor& inputs, const Tensor& recurrent, LstmState& state) const {
  if (!state.hidden.defined()) {
    state.hidden = state.cell = inputs.new_zeros({inputs.size(0), inputs.size(1), recurrent.size(0)});
  }
  std::vector<Tensor> hidden;
  for (const Tensor& input : inputs.unbind(2)) {
    const auto gates = (input + state.hidden.matmul(recurrent)).chunk(4, -1);
    state.cell = gates[0].sigmoid() * gates[2].tanh() + gates[1].sigmoid() * state.cell;
    state.hidden = gates[3].sigmoid() * state.cell.tanh();
    hidden.push_back(state.hidden);
  }
  return at::stack(hidden, 2);
}

Tensor ReferenceOperations::computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const {
  const Tensor from = unvisited.shrinks ? gatherCurrentRows(coordinates, {}, unvisited)
                                        : coordinates.narrow(1, 0, unvisited.steps).unsqueeze(1);
  const Tensor offsets = from.unsqueeze(3) - coordinates.unsqueeze(1).unsqueeze(1);
  return pack(offsets.square().sum(-1).sqrt(), unvisited);
}

Tensor ReferenceOperations::computeAttention(const Tensor& queries, const Tensor& keysAndValues,
                                             int64_t heads, const UnvisitedSet& unvisited,
                                             const DistanceBias& bias,
                                             const AttentionOptions& options) const {
  const auto tables = keysAndValues.chunk(2, -1);
  const Tensor split = splitHeads(queries, heads);
  const Tensor dots =
      multiplyByInstance(split / std::sqrt(split.size(-1)), splitHeads(tables[0], heads).mT());
  const Tensor slopes = bias.slopes.defined() ? bias.slopes.view({heads, 1, 1, 1, 1}) : Tensor();
  const Tensor packed =
      maskVisited(subtractDistanceBias(pack(dots, unvisited), {bias.distances, slopes}), unvisited)
          .softmax(-1);
  if (options.weights != nullptr) *options.weights = packed;
  return mixHeads(packed, tables[1], unvisited);
}

Tensor ReferenceOperations::computeTableAttention(const LogitTables& logits, const Tensor& values,
                                                  const UnvisitedSet& unvisited,
                                                  const Tensor& /*cachedOutput*/) const {
  const auto joinHeads = [](const Tensor& table) { return table.transpose(1, 2).flatten(2); };
  const Tensor byCity =
      gatherCurrentRows(joinHeads(logits.byCity), joinHeads(logits.byRollout).unsqueeze(2), unvisited);
  return mixHeads(
      maskVisited(pack(splitHeads(byCity, logits.byCity.size(1)), unvisited), unvisited).softmax(-1), values,
      unvisited);
}

Tensor ReferenceOperations::computeDotScores(const Tensor& queries, const Tensor& targets,
                                             const UnvisitedSet& unvisited, const DistanceBias& bias) const {
  return subtractDistanceBias(pack(multiplyByInstance(queries, targets.mT()), unvisited), bias);
}

AdditiveKeys ReferenceOperations::prepareAdditiveKeys(const Tensor& keys) const { return {keys}; }

Tensor ReferenceOperations::computeAdditiveScores(const Tensor& queries, const AdditiveKeys& keys,
                                                  const Tensor& v, const UnvisitedSet& unvisited,
                                                  const DistanceBias& bias, Tensor* /*tape*/) const {
  const Tensor pairs = queries.unsqueeze(3) + keys.keys.unsqueeze(1).unsqueeze(1);
  return subtractDistanceBias(pack(pairs.tanh().matmul(v), unvisited), bias);
}

Tensor ReferenceOperations::computeGlimpse(const Tensor& scores, const Tensor& values,
                                           const UnvisitedSet& unvisited, double clip) const {
  return multiplyByInstance(
      unpack(maskVisited(computeLogits(scores, clip), unvisited).softmax(-1), unvisited), values);
}

Tensor ReferenceOperations::computeProbabilities(const Tensor& scores, const UnvisitedSet& unvisited,
                                                 double clip, double temperature) const {
  return maskVisited(computeLogits(scores.detach(), clip) / temperature, unvisited).softmax(-1);
}

ActionEvaluation ReferenceOperations::evaluateActions(const Tensor& scores, const UnvisitedSet& unvisited,
                                                      double clip, double epsilon) const {
  const Tensor logs = maskVisited(computeLogits(scores, clip), unvisited).log_softmax(-1);
  const Tensor unvisitedCounts = makeUnvisitedCounts(unvisited);
  Tensor chosen = logs.gather(-1, (unvisitedCounts - 1).expand({scores.size(0), scores.size(1), -1, -1}));
  if (epsilon > 0)
    chosen = ((1 - epsilon) * chosen.exp() + epsilon / unvisitedCounts.to(scores.dtype())).log();
  return {chosen.squeeze(-1), -(logs.exp() * logs.clamp_min(-1e4)).sum(-1)};
}

Tensor ReferenceOperations::applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const {
  return applyReferenceTokenLayer(tokens, layer);
}

Tensor ReferenceOperations::computeTokenScores(const Tensor& vectors, const TokenScorer& scorer) const {
  return computeReferenceTokenScores(vectors, scorer);
}

void ReferenceOperations::applyAdam(const AdamUpdate& update, const Tensor& gradient, const Tensor& weight,
                                    const Tensor& mean, const Tensor& square) const {
  const Tensor scaled = gradient * update.gradientScale;
  mean.lerp_(scaled, 1 - update.beta1);
  square.lerp_(scaled.square(), 1 - update.beta2);
  weight.detach().addcdiv_(mean, square.sqrt() + update.epsilon, -update.stepSize);
}

const Operations& getReferenceOperations() {
  static const ReferenceOperations operations;
  return operations;
}

}  // namespace tourlab::neural
