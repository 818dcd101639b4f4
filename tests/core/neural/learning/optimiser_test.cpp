#include <ATen/ops/tensor.h>

#include "core/neural/learning/optimiser.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

TEST(Muon, OrthogonalisationKeepsSingularVectorsAndMovesValuesTowardsOne) {
  Random random(1, RandomStream::Test);
  for (const auto& [rows, columns] : {std::pair{12, 30}, {30, 12}}) {
    const Tensor matrix = makeRandomTensor({rows, columns}, random, 1e-3).detach();
    const auto [u, values, v] = matrix.svd();
    const Tensor inBasis = u.t().mm(orthogonalise(getFusedOperations(), matrix)).mm(v);
    EXPECT_TRUE(isClose(inBasis, inBasis.diag().diag(), 1e-3));
    EXPECT_LT((inBasis.diag() - 1).abs().max().item<double>(), 0.33);
  }
}

TEST(Adam, MatchesThePublishedUpdateRule) {
  Weights weights;
  const Tensor weight = weights.addConstant("w", {1}, 1);
  const Optimiser adam(getFusedOperations(), weights);
  double expected = 1;
  double mean = 0;
  double square = 0;
  int step = 0;
  for (const float gradient : {0.5F, -2.F, 1e-3F}) {
    adam.applyGradients(Tensors{at::tensor({gradient})}, {++step, 1, 0.1}, 1);
    mean = 0.9 * mean + 0.1 * gradient;
    square = 0.999 * square + 0.001 * gradient * gradient;
    expected -=
        0.1 * mean / (1 - std::pow(0.9, step)) / (std::sqrt(square / (1 - std::pow(0.999, step))) + 1e-8);
    EXPECT_NEAR(weight.item<double>(), expected, 1e-5);
  }
}

}  // namespace
}  // namespace tourlab::neural
