#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/tensor.h>

#include "core/kernels/cpu/targets.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

struct LayerSize {
  std::vector<int> tokenCounts;
  int64_t inputCount, outputCount, headCount, headWidth, hiddenWidth;
};

// A layer with random weights and inputs.
struct LayerCase {
  explicit LayerCase(const LayerSize& size) {
    Random random(1, RandomStream::Weights);
    const int64_t width = size.headCount * size.headWidth;
    const auto makeMatrix = [&](int64_t in, int64_t out) {
      return makeRandomTensor({in, out}, random, 1 / std::sqrt(in));
    };
    tokens = {makeRandomTensor({std::ssize(size.tokenCounts), size.inputCount, width}, random),
              at::tensor(size.tokenCounts)};
    layer = {
        makeMatrix(width, 3 * width),        makeMatrix(width, width), makeMatrix(width, size.hiddenWidth),
        makeMatrix(size.hiddenWidth, width), size.headCount,           size.outputCount};
    isToken = (at::arange(size.outputCount) < tokens.counts.unsqueeze(1)).unsqueeze(2);
    seed =
        makeRandomTensor({std::ssize(size.tokenCounts), size.outputCount, width}, random).detach() * isToken;
  }

  Tensors listInputs() const {
    return {tokens.vectors, layer.queryKeyValue, layer.output, layer.expand, layer.reduce};
  }

  TokenBatch tokens;
  TokenLayer layer;
  Tensor isToken;
  Tensor seed;
};

TEST(TokenLayer, KernelMatchesTheDefinitionOnEveryTarget) {
  const std::vector<LayerSize> sizes{{{1}, 1, 1, 1, 1, 1},
                                     {{3, 7, 1}, 7, 7, 2, 5, 9},
                                     {{40, 17, 33, 4}, 40, 40, 4, 16, 128},
                                     {{40, 16, 5}, 40, 16, 3, 16, 96},
                                     {{90, 67}, 90, 66, 1, 37, 20}};
  for (const std::string& target : kernels::listSimdTargets()) {
    kernels::useSimdTarget(target);
    for (const LayerSize& size : sizes) {
      SCOPED_TRACE(::testing::Message()
                   << target << ", " << size.inputCount << " tokens, " << size.outputCount << " outputs");
      const LayerCase test(size);
      const Tensor expected = getReferenceOperations().applyTokenLayer(test.tokens, test.layer);
      const Tensor actual = getFusedOperations().applyTokenLayer(test.tokens, test.layer);
      EXPECT_TRUE(isClose(actual * test.isToken, expected * test.isToken, 1e-5));
      const Tensors expectedGradients = computeGradients({expected}, test.listInputs(), {test.seed});
      const Tensors actualGradients = computeGradients({actual}, test.listInputs(), {test.seed});
      for (std::size_t i = 0; i < actualGradients.size(); ++i)
        EXPECT_TRUE(isClose(actualGradients[i], expectedGradients[i], 1e-4)) << "input " << i;
      const at::NoGradGuard noGradient;
      EXPECT_TRUE(getFusedOperations().applyTokenLayer(test.tokens, test.layer).equal(actual));
    }
  }
  kernels::useSimdTarget({});
}

TEST(TokenScorer, KernelMatchesTheDefinitionOnEveryTarget) {
  Random random(1, RandomStream::Weights);
  for (const std::string& target : kernels::listSimdTargets()) {
    kernels::useSimdTarget(target);
    for (const auto& [tokenCount, rowCount, width] :
         std::vector<std::array<int64_t, 3>>{{1, 1, 2}, {16, 1, 48}, {16, 16, 64}, {37, 5, 11}}) {
      SCOPED_TRACE(::testing::Message() << target << ", " << tokenCount << " tokens, width " << width);
      const Tensors inputs{makeRandomTensor({3, tokenCount, width}, random),
                           makeRandomTensor({width, width}, random), makeRandomTensor({width}, random)};
      const TokenScorer scorer{inputs[1], inputs[2], rowCount};
      const Tensor expected = getReferenceOperations().computeTokenScores(inputs[0], scorer);
      const Tensor actual = getFusedOperations().computeTokenScores(inputs[0], scorer);
      EXPECT_TRUE(isClose(actual, expected, 1e-5));
      const Tensor seed = makeRandomTensor(expected.sizes(), random).detach();
      const Tensors expectedGradients = computeGradients({expected}, inputs, {seed});
      const Tensors actualGradients = computeGradients({actual}, inputs, {seed});
      for (std::size_t i = 0; i < inputs.size(); ++i)
        EXPECT_TRUE(isClose(actualGradients[i], expectedGradients[i], 1e-4)) << "input " << i;
    }
  }
  kernels::useSimdTarget({});
}

TEST(TokenLayer, ReportedAttentionGivesTheLayersOutput) {
  LayerCase test({{6, 3}, 6, 6, 2, 4, 8});
  test.layer.reduce = test.layer.reduce * 0;
  const Tensor weights = computeTokenAttention(test.tokens, test.layer);
  EXPECT_EQ(weights[1].slice(2, 3).abs().sum().item<double>(), 0);
  const Tensor values = normaliseRows(test.tokens.vectors).matmul(test.layer.queryKeyValue.slice(1, 16));
  const Tensor attended =
      weights.matmul(values.unflatten(2, {2, 4}).transpose(1, 2)).transpose(1, 2).flatten(2);
  EXPECT_TRUE(isClose(getFusedOperations().applyTokenLayer(test.tokens, test.layer) * test.isToken,
                      (test.tokens.vectors + attended.matmul(test.layer.output)) * test.isToken, 1e-5));
}

}  // namespace
}  // namespace tourlab::neural
