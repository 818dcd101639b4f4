#include <ATen/core/grad_mode.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv1d.h>
#include <ATen/ops/lstm_cell.h>

#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

Tensor findWeight(const Policy& policy, const std::string& name) {
  return std::ranges::find(policy.getWeights().getEntries(), name, &Weights::Entry::name)->tensor;
}

TEST(LocalView, IsInvariantToTranslationButNotToRotation) {
  const Config config = testing::makeTinyConfig({{"preset", "fast"}});
  const auto policy = makeSeededPolicy(config);
  // This is the only weight that reads absolute positions.
  findWeight(*policy, "embedding.weight").detach().zero_();
  const Tensor coordinates = makeCoordinateTensor(generateTestSet({Distribution::Uniform, 11, 1, 3}));
  const std::vector<Tour> tours{makeIdentityTour(11)};
  const Tensor original = computeLogProbabilities(*policy, coordinates, tours);
  EXPECT_LT(computeRelativeError(computeLogProbabilities(*policy, coordinates + 0.7, tours), original), 1e-3);
  EXPECT_GT(computeRelativeError(computeLogProbabilities(*policy, -coordinates, tours), original), 1e-2);
}

TEST(Layers, ConvEmbeddingIsAConvolutionAndBatchNorm) {
  const auto policy =
      makeSeededPolicy(testing::makeTinyConfig({{"kernel-size", "3"}}), getReferenceOperations());
  const Tensor coordinates = makeCoordinateTensor(generateTestSet({Distribution::Clustered, 9, 5, 1}));
  const Tensor kernel = findWeight(*policy, "embedding.weight").view({3, 2, 16}).permute({2, 1, 0});
  const Tensor expected =
      at::batch_norm(at::conv1d(coordinates.mT(), kernel, {}, 1, 1),
                     findWeight(*policy, "embedding.norm.gain"), findWeight(*policy, "embedding.norm.bias"),
                     {}, {}, true, 0, 1e-5, false)
          .mT();
  const Dropout none;
  for (int i = 0; i < 150; ++i)
    ASSERT_TRUE(
        isClose(policy->embed(coordinates, &none).computeVectors(policy->getOperations()), expected, 1e-5));
  EXPECT_TRUE(
      isClose(policy->embed(coordinates, nullptr).computeVectors(policy->getOperations()), expected, 1e-4))
      << "the running statistics must converge to the batch's";
}

TEST(Layers, LstmMatchesLibTorchLstmCell) {
  Random random(1, RandomStream::Test);
  const at::NoGradGuard noGradient;
  const Tensor input = makeRandomTensor({5, 20}, random);
  const Tensor recurrent = makeRandomTensor({5, 20}, random);
  Tensor hidden = input.new_zeros({3, 5});
  Tensor cell = hidden;
  LstmState state;
  for (int step = 0; step < 4; ++step) {
    const Tensor x = makeRandomTensor({3, 5}, random);
    std::tie(hidden, cell) = at::lstm_cell(x, {hidden, cell}, input.t(), recurrent.t());
    EXPECT_TRUE(isClose(
        getFusedOperations().applyLstm(x.mm(input).view({3, 1, 1, 20}), recurrent, state).view({3, 5}),
        hidden, 1e-5));
  }
}

}  // namespace
}  // namespace tourlab::neural
