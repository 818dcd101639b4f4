// Implements Operations with the SIMD kernels, and registers their backward passes with autograd.

#include <ATen/EmptyTensor.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

#include "core/kernels/cpu/additive.h"
#include "core/kernels/cpu/attention.h"
#include "core/kernels/cpu/choice.h"
#include "core/kernels/cpu/dense.h"
#include "core/kernels/cpu/lstm.h"
#include "core/kernels/cpu/norm.h"
#include "core/kernels/cpu/scores.h"
#include "core/kernels/cpu/table_attention.h"
#include "core/neural/backend/autograd.h"
#include "core/neural/backend/host_tensors.h"
#include "core/neural/backend/matmul.h"
#include "core/neural/backend/operations.h"

namespace tourlab::neural {
namespace {

using std::size_t;

// Smaller products gain less from bfloat16 than the conversion costs.
constexpr int64_t kMinBfloat16Side = 64;

float* getFloats(const Tensor& x) {
  if (!x.defined()) return nullptr;
  TORCH_CHECK(x.is_contiguous(), "a fused operation requires contiguous tensors");
  return x.data_ptr<float>();
}

Tensor makeZerosLike(const Tensor& x) { return x.defined() ? makeZeros(x.sizes()) : Tensor(); }
size_t getWidth(const Tensor& x) { return x.size(-1); }
kernels::Extent getExtent(const Tensor& x) { return {x.numel() / getWidth(x), getWidth(x)}; }
kernels::OutputRows getRows(const Tensor& x) { return {getFloats(x), x.defined() ? getWidth(x) : 0}; }

kernels::UnvisitedSet makeKernelView(const UnvisitedSet& unvisited) {
  const auto size = [](int64_t value) { return static_cast<size_t>(value); };
  return {unvisited.order.const_data_ptr<std::int32_t>(),
          size(unvisited.getInstanceCount()),
          size(unvisited.getRolloutCount()),
          size(unvisited.getCityCount()),
          size(unvisited.steps),
          size(unvisited.unvisitedCount),
          unvisited.shrinks};
}

Tensor makeEmptyQueries(const UnvisitedSet& unvisited, size_t width) {
  return makeEmpty({unvisited.getInstanceCount(), unvisited.getRolloutCount(), unvisited.steps,
                    static_cast<int64_t>(width)});
}
Tensor makeEmptyScores(const UnvisitedSet& unvisited) {
  return makeEmptyQueries(unvisited, makeKernelView(unvisited).getSlotCount());
}

kernels::UnvisitedTable makeUnvisitedTable(const Tensor& table, const UnvisitedSet& unvisited) {
  return {makeKernelView(unvisited), getWidth(table), getRows(table)};
}

kernels::Lstm makeKernelLstm(const LstmTape& tape, const Tensor& recurrent) {
  const auto steps = static_cast<size_t>(tape.steps);
  return {getExtent(tape.hidden).rows / steps,
          steps,
          getWidth(tape.hidden),
          getFloats(recurrent),
          getFloats(tape.gates),
          getFloats(tape.cells),
          getFloats(tape.hidden)};
}

// Returns a contiguous copy of `count` steps of `all` [B, R, T, W], without ATen's dispatcher.
Tensor copySteps(const Tensor& all, int64_t firstStep, int64_t count) {
  const int64_t width = all.size(3);
  Tensor steps = makeEmpty({all.size(0), all.size(1), count, width});
  const float* from = getFloats(all) + firstStep * width;
  float* to = getFloats(steps);
  for (int64_t i = 0; i < all.size(0) * all.size(1); ++i, from += all.size(2) * width)
    to = std::copy_n(from, count * width, to);
  return steps;
}

// Subtracts the bias from freshly computed scores, in place, and makes them differentiable.
Tensor applyDistanceBias(Tensors inputs, const Tensor& scores, const DistanceBias& bias,
                         std::function<Tensors(const Tensor&)> backward) {
  if (!bias.slopes.defined()) return makeOutputDifferentiable(inputs, scores, std::move(backward));
  scores.add_(bias.distances, -*getFloats(bias.slopes));
  inputs.push_back(bias.slopes);
  return makeOutputDifferentiable(
      inputs, scores, [bias, backward = std::move(backward)](const Tensor& upstream) {
        Tensors gradients = backward(upstream);
        gradients.push_back(-upstream.flatten().dot(bias.distances.flatten()).view({1}));
        return gradients;
      });
}

class FusedOperations final : public Operations {
 public:
  explicit FusedOperations(Precision precision) : precision_(precision) {}

  Tensor applyLinear(const Tensor& x, const Tensor& weight, const Tensor& bias, bool relu) const override {
    const Precision precision = selectPrecision(x, weight);
    const MatmulOperand left(x.contiguous(), precision);
    const MatmulOperand right(weight.contiguous(), precision);
    at::DimVector shape(x.sizes());
    shape.back() = weight.size(1);
    const Tensor out = multiply(left, right, shape, bias, relu);
    const Tensor activations = relu ? out : Tensor();
    const at::DimVector xShape = x.requires_grad() ? at::DimVector(x.sizes()) : at::DimVector();
    return makeOutputDifferentiable({x, weight, bias}, out, [=](const Tensor& upstream) {
      // The next layer's backward pass has already run, so the activations can be overwritten.
      if (relu)
        kernels::reluBackward(getFloats(activations), getFloats(upstream), upstream.numel(),
                              getFloats(activations));
      const Tensor& gradient = relu ? activations : upstream;
      const Tensor dBias = makeZerosLike(bias);
      if (bias.defined()) kernels::sumRows(getRows(gradient), getExtent(gradient), getFloats(dBias));
      const MatmulOperand gradientOperand(gradient, precision);
      return Tensors{xShape.empty() ? Tensor() : multiply(gradientOperand, right.transpose(), xShape),
                     multiply(left.transpose(), gradientOperand, weight.sizes()), dBias};
    });
  }

  Tensor addAndNormalise(const Tensor& x, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                         Normalisation kind) const override {
    const Tensors inputs{x, residual, gain, bias};
    const Tensor out = makeEmpty(x.sizes());
    const Tensor normalised = needsGradient(inputs) ? makeEmpty(x.sizes()) : out;
    const size_t groupRows = kind == Normalisation::Instance ? x.size(1) : 0;
    const Tensor scales = makeEmpty({x.size(0), x.size(groupRows > 0 ? 2 : 1)});
    const auto norm = [=] {
      return kernels::Norm{getExtent(normalised).rows, getWidth(gain),   groupRows, getFloats(gain),
                           getFloats(normalised),      getFloats(scales)};
    };
    kernels::addAndNormalise(norm(), getFloats(x), getFloats(residual), getFloats(bias), getFloats(out));
    return makeOutputDifferentiable(inputs, out, [=](const Tensor& upstream) {
      const Tensor dSum = makeEmpty(upstream.sizes());
      Tensors gradients{dSum, dSum, makeZerosLike(gain), makeZerosLike(gain)};
      kernels::addAndNormaliseBackward(norm(), getFloats(upstream), getFloats(dSum), getFloats(gradients[2]),
                                       getFloats(gradients[3]));
      return gradients;
    });
  }

  Tensor gatherCurrentRows(const Tensor& table, const Tensor& offsets,
                           const UnvisitedSet& unvisited) const override {
    const Tensor out = makeEmptyQueries(unvisited, getWidth(table));
    kernels::gatherCurrent(makeKernelView(unvisited), getWidth(table), getRows(table), getRows(offsets),
                           getRows(out));
    return makeOutputDifferentiable({table, offsets}, out, [=](const Tensor& upstream) {
      Tensors gradients{makeZerosLike(table), makeZerosLike(offsets)};
      kernels::gatherCurrentBackward(makeKernelView(unvisited), getWidth(table), getRows(upstream),
                                     getRows(gradients[0]), getRows(gradients[1]));
      return gradients;
    });
  }

  Tensor applyLstm(const Tensor& inputs, const Tensor& recurrent, LstmState& state) const override {
    const int64_t steps = inputs.size(2);
    LstmTape localTape{steps};
    LstmTape& tape = state.tape != nullptr ? *state.tape : localTape;
    const bool isWholeSequence = steps == tape.steps;
    TORCH_CHECK((isWholeSequence && !state.hidden.defined()) || !needsGradient({inputs, recurrent}),
                "an LSTM gradient requires the whole sequence from the zero state");
    if (tape.filledSteps == 0) {
      tape.gates = makeEmpty({inputs.size(0), inputs.size(1), tape.steps, recurrent.size(1)});
      tape.hidden = makeEmpty({inputs.size(0), inputs.size(1), tape.steps, recurrent.size(0)});
      tape.cells = makeEmpty(tape.hidden.sizes());
    }
    if (!isWholeSequence || tape.filledSteps < steps) {
      TORCH_CHECK(tape.filledSteps + steps <= tape.steps, "the LSTM step count exceeds LstmTape::steps");
      kernels::lstmForward(makeKernelLstm(tape, recurrent),
                           {static_cast<size_t>(tape.filledSteps), static_cast<size_t>(steps),
                            getFloats(inputs), getFloats(state.hidden), getFloats(state.cell)});
      tape.filledSteps += steps;
    }
    const auto getLastSteps = [&](const Tensor& all, int64_t count) {
      return count == tape.steps ? all : copySteps(all, tape.filledSteps - count, count);
    };
    if (state.tape == nullptr) state = {getLastSteps(tape.hidden, 1), getLastSteps(tape.cells, 1)};
    return makeOutputDifferentiable(
        {inputs, recurrent}, getLastSteps(tape.hidden, steps), [=, this](const Tensor& upstream) {
          kernels::lstmBackward(makeKernelLstm(tape, recurrent), getFloats(upstream));
          const Tensor& hidden = tape.hidden;
          const Tensor previous =
              at::cat({makeZerosLike(hidden.narrow(2, 0, 1)), hidden.narrow(2, 0, steps - 1)}, 2);
          const Precision precision = selectPrecision(previous, recurrent);
          return Tensors{tape.gates, multiply(MatmulOperand(previous, precision).transpose(),
                                              {tape.gates, precision}, recurrent.sizes())};
        });
  }

  Tensor computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const override {
    Tensor out = makeEmptyScores(unvisited);
    kernels::computeDistances(makeKernelView(unvisited), getRows(coordinates), getRows(out));
    return out;
  }

  Tensor computeAttention(const Tensor& queries, const Tensor& keysAndValues, int64_t heads,
                          const UnvisitedSet& unvisited, const DistanceBias& bias,
                          const AttentionOptions& options) const override {
    const size_t width = getWidth(queries);
    const auto makeKernelArguments = [=] {
      const kernels::InputRows table = getRows(keysAndValues);
      return kernels::Attention{makeKernelView(unvisited),
                                static_cast<size_t>(heads),
                                width,
                                getRows(queries),
                                table,
                                table.getSubview(0, width),
                                getRows(bias.distances),
                                getFloats(bias.slopes)};
    };
    const auto& [weights, cachedOutput] = options;
    if (weights != nullptr) {
      *weights = makeZeros({heads, unvisited.getInstanceCount(), unvisited.getRolloutCount(), unvisited.steps,
                            static_cast<int64_t>(makeKernelView(unvisited).getSlotCount())});
    }
    const Tensor out = cachedOutput.defined() ? cachedOutput : makeEmpty(queries.sizes());
    if (!cachedOutput.defined())
      kernels::computeAttention(makeKernelArguments(), getRows(out),
                                weights != nullptr ? getFloats(*weights) : nullptr);
    return makeOutputDifferentiable({queries, keysAndValues, bias.slopes}, out, [=](const Tensor& upstream) {
      Tensors gradients{makeEmpty(queries.sizes()), makeZerosLike(keysAndValues), makeZerosLike(bias.slopes)};
      const kernels::OutputRows table = getRows(gradients[1]);
      kernels::computeAttentionBackward(
          makeKernelArguments(), getRows(upstream),
          {getRows(gradients[0]), table, table.getSubview(0, width), getFloats(gradients[2])});
      return gradients;
    });
  }

  Tensor computeTableAttention(const LogitTables& logits, const Tensor& values, const UnvisitedSet& unvisited,
                               const Tensor& cachedOutput) const override {
    const auto makeKernelArguments = [=] {
      return kernels::TableAttention{
          makeKernelView(unvisited),           static_cast<size_t>(logits.byCity.size(1)), getWidth(values),
          getRows(logits.rolloutExponentials), getRows(logits.cityExponentials),           getRows(values)};
    };
    const Tensor out = cachedOutput.defined() ? cachedOutput : makeEmptyQueries(unvisited, getWidth(values));
    if (!cachedOutput.defined()) kernels::computeTableAttention(makeKernelArguments(), getRows(out));
    return makeOutputDifferentiable(
        {logits.byRollout, logits.byCity, values}, out, [=](const Tensor& upstream) {
          Tensors gradients{makeZerosLike(logits.byRollout), makeZerosLike(logits.byCity),
                            makeZerosLike(values)};
          kernels::computeTableAttentionBackward(
              makeKernelArguments(), getRows(upstream),
              {getRows(gradients[0]), getRows(gradients[1]), getRows(gradients[2])});
          return gradients;
        });
  }

  Tensor computeDotScores(const Tensor& queries, const Tensor& targets, const UnvisitedSet& unvisited,
                          const DistanceBias& bias) const override {
    const Tensor scores = makeEmptyScores(unvisited);
    kernels::computeDotScores(makeUnvisitedTable(targets, unvisited), getRows(queries), getRows(scores));
    return applyDistanceBias({queries, targets}, scores, bias, [=](const Tensor& upstream) {
      Tensors gradients{makeEmpty(queries.sizes()), makeZerosLike(targets)};
      kernels::computeDotScoresBackward(makeUnvisitedTable(targets, unvisited), getRows(queries),
                                        getRows(upstream), getRows(gradients[0]), getRows(gradients[1]));
      return gradients;
    });
  }

  AdditiveKeys prepareAdditiveKeys(const Tensor& keys) const override {
    const Tensor exponentials = makeEmpty(keys.sizes());
    return {keys, kernels::computeDoubledExponentials(getFloats(keys), keys.numel(), getFloats(exponentials))
                      ? exponentials
                      : Tensor()};
  }

  Tensor computeAdditiveScores(const Tensor& queries, const AdditiveKeys& keys, const Tensor& v,
                               const UnvisitedSet& unvisited, const DistanceBias& bias,
                               Tensor* tape) const override {
    const auto makeKernelArguments = [=] {
      return kernels::AdditiveScore{makeKernelView(unvisited),  getWidth(v),      getRows(keys.keys),
                                    getRows(keys.exponentials), getRows(queries), getFloats(v)};
    };
    const Tensor scores = makeEmptyScores(unvisited);
    if (tape != nullptr && tape->defined() && unvisited.steps > 1) {
      kernels::replayScores(makeKernelView(unvisited), getFloats(*tape), getRows(scores));
    } else {
      kernels::computeAdditiveScores(makeKernelArguments(), getRows(scores));
    }
    if (tape != nullptr && unvisited.steps == 1) {
      const int64_t cityCount = unvisited.getCityCount();
      if (!tape->defined())
        *tape =
            makeEmpty({unvisited.getInstanceCount(), unvisited.getRolloutCount(), cityCount - 1, cityCount});
      kernels::recordScores(makeKernelView(unvisited), getRows(scores), getFloats(*tape));
    }
    return applyDistanceBias({keys.keys, queries, v}, scores, bias, [=](const Tensor& upstream) {
      Tensors gradients{makeZerosLike(keys.keys), makeEmpty(queries.sizes()), makeZerosLike(v)};
      kernels::computeAdditiveScoresBackward(
          makeKernelArguments(), getRows(upstream),
          {getRows(gradients[0]), getRows(gradients[1]), getFloats(gradients[2])});
      return gradients;
    });
  }

  Tensor computeGlimpse(const Tensor& scores, const Tensor& values, const UnvisitedSet& unvisited,
                        double clip) const override {
    const Tensor out = makeEmptyQueries(unvisited, getWidth(values));
    kernels::computeGlimpse(makeUnvisitedTable(values, unvisited), getRows(scores), static_cast<float>(clip),
                            getRows(out));
    return makeOutputDifferentiable({scores, values}, out, [=](const Tensor& upstream) {
      Tensors gradients{makeEmptyScores(unvisited), makeZerosLike(values)};
      kernels::computeGlimpseBackward(makeUnvisitedTable(values, unvisited), getRows(scores),
                                      static_cast<float>(clip), getRows(upstream), getRows(gradients[0]),
                                      getRows(gradients[1]));
      return gradients;
    });
  }

  Tensor computeProbabilities(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                              double temperature) const override {
    Tensor out = makeEmptyScores(unvisited);
    // A policy's scores over candidates are not padded to whole vectors.
    const int64_t paddingCount = out.size(3) - scores.size(3);
    const Tensor padded = paddingCount > 0 ? at::constant_pad_nd(scores, {0, paddingCount}) : scores;
    kernels::computeProbabilities({makeKernelView(unvisited), getRows(padded), static_cast<float>(clip),
                                   static_cast<float>(temperature)},
                                  getRows(out));
    return out;
  }

  ActionEvaluation evaluateActions(const Tensor& scores, const UnvisitedSet& unvisited, double clip,
                                   double epsilon) const override {
    const auto distribution = [=] {
      return kernels::Distribution{makeKernelView(unvisited), getRows(scores), static_cast<float>(clip)};
    };
    const auto mixture = static_cast<float>(epsilon);
    Tensors out{makeEmpty(scores.sizes().slice(0, 3)), makeEmpty(scores.sizes().slice(0, 3))};
    kernels::evaluateActions(distribution(), mixture, getFloats(out[0]), getFloats(out[1]));
    out = makeDifferentiable({scores}, out, [=](const Tensors& upstream) {
      const Tensor gradient = makeEmptyScores(unvisited);
      kernels::evaluateActionsBackward(distribution(), mixture, getFloats(upstream[0]),
                                       getFloats(upstream[1]), getRows(gradient));
      return Tensors{gradient};
    });
    return {out[0], out[1]};
  }

  Tensor applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const override {
    return applyFusedTokenLayer(tokens, layer);
  }

  Tensor computeTokenScores(const Tensor& vectors, const TokenScorer& scorer) const override {
    return computeFusedTokenScores(vectors, scorer);
  }

  void applyAdam(const AdamUpdate& update, const Tensor& gradient, const Tensor& weight, const Tensor& mean,
                 const Tensor& square) const override {
    const auto single = [](double value) { return static_cast<float>(value); };
    kernels::applyAdam({single(update.gradientScale), single(update.beta1), single(update.beta2),
                        single(update.stepSize), single(update.epsilon)},
                       weight.numel(), getFloats(gradient), getFloats(weight), getFloats(mean),
                       getFloats(square));
  }

 private:
  Precision selectPrecision(const Tensor& x, const Tensor& weight) const {
    const int64_t minSide = std::min({x.numel() / x.size(-1), weight.size(0), weight.size(1)});
    return minSide >= kMinBfloat16Side ? precision_ : Precision::Float32;
  }

  Precision precision_;
};

}  // namespace

const Operations& getFusedOperations(Precision precision) {
  static const FusedOperations single(Precision::Float32);
  static const FusedOperations half(Precision::Bfloat16);
  return precision == Precision::Bfloat16 ? half : single;
}

}  // namespace tourlab::neural
