// Compares the values and gradients of every fused operation with its ATen reference, on every SIMD target
// and, if there is a GPU, in both precisions of the CUDA kernels.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include "core/kernels/cpu/targets.h"
#include "core/neural/backend/matmul.h"
#include "tests/core/neural/tensors.h"

namespace tourlab::neural {
namespace {

using Function = std::function<Tensor(const Operations&, const Tensors&)>;

struct Size {
  int64_t instanceCount, rolloutCount, cityCount, heads, headWidth;
  int64_t getWidth() const { return heads * headWidth; }
};
constexpr std::array<Size, 8> kSizes{{{1, 1, 2, 1, 1},
                                      {1, 2, 117, 8, 16},
                                      {2, 1, 53, 2, 32},
                                      {3, 1, 7, 2, 5},
                                      {2, 3, 17, 3, 16},
                                      {2, 13, 37, 8, 12},
                                      {1, 35, 70, 1, 150},
                                      {1, 2, 33, 34, 2}}};

constexpr const char* kCudaFloat32 = "CudaFloat32";
constexpr const char* kCudaBfloat16 = "CudaBfloat16";

std::vector<std::string> listBackends() {
  std::vector<std::string> backends = kernels::listSimdTargets();
  backends.insert(backends.end(), {kCudaFloat32, kCudaBfloat16});
  return backends;
}

class FusedOperations : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!isCuda()) {
      kernels::useSimdTarget(GetParam());
    } else if (!hasCudaKernels()) {
      GTEST_SKIP() << "no GPU, or a build without the CUDA kernels";
    }
  }
  void TearDown() override { kernels::useSimdTarget({}); }

  static bool isCuda() { return GetParam() == kCudaFloat32 || GetParam() == kCudaBfloat16; }
  static const Operations& getOperations() {
    if (!isCuda()) return getFusedOperations();
    return getDeviceOperations(requireDevice(Device::Cuda),
                               GetParam() == kCudaBfloat16 ? Precision::Bfloat16 : Precision::Float32);
  }
  static double getTolerance() { return GetParam() == kCudaBfloat16 ? 1.5e-2 : 2e-5; }

  Tensor makeRandom(at::IntArrayRef shape, double scale = 1) {
    return makeRandomTensor(shape, random_, scale).detach().to(getOperations().getDevice()).requires_grad_();
  }
  Tensor makeTable(const Size& size, int64_t width, double scale = 1) {
    return makeRandom({size.instanceCount, size.cityCount, width}, scale);
  }
  Tensor makeQueries(const UnvisitedSet& unvisited, int64_t width, double scale = 1) {
    return makeRandom({unvisited.getInstanceCount(), unvisited.getRolloutCount(), unvisited.steps, width},
                      scale);
  }

  // Calls `check` for a whole tour, an early and a late single step and, unless `decodingOnly`, the encoder's
  // and the critic's sets of all cities.
  void forEachUnvisitedSet(const std::function<void(const Size&, const UnvisitedSet&)>& check,
                           bool decodingOnly = false) {
    for (const Size& size : kSizes) {
      const Tensor order = makeRandom({size.instanceCount, size.rolloutCount, size.cityCount})
                               .argsort(int64_t{2})
                               .to(at::kInt);
      std::vector unvisitedSets{UnvisitedSet::makeForTour(order),
                                UnvisitedSet::makeForStep(order, (size.cityCount - 2) / 3),
                                UnvisitedSet::makeForStep(order, size.cityCount - 2)};
      if (!decodingOnly)
        unvisitedSets.insert(unvisitedSets.end(),
                             {UnvisitedSet::makeForAllCities(makeTable(size, 1), size.cityCount),
                              UnvisitedSet::makeForAllCities(makeTable(size, 1), 1)});
      for (const UnvisitedSet& unvisited : unvisitedSets) {
        SCOPED_TRACE(::testing::Message() << size.cityCount << " cities, " << unvisited.steps << " steps, "
                                          << unvisited.unvisitedCount << " unvisited");
        check(size, unvisited);
      }
    }
  }

  void expectMatchesReference(const Tensors& inputs, const Function& function,
                              double tolerance = getTolerance(), const Operations& fused = getOperations()) {
    const Tensor expected = function(getReferenceOperations(), inputs);
    const Tensor actual = function(fused, inputs);
    ASSERT_TRUE(isClose(actual, expected, tolerance));
    if (!expected.requires_grad()) return;
    const Tensor seed = makeRandom(expected.sizes()).detach();
    const Tensors expectedGradients = computeGradients({expected}, inputs, {seed});
    const Tensors actualGradients = computeGradients({actual}, inputs, {seed});
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      ASSERT_EQ(actualGradients[i].defined(), expectedGradients[i].defined()) << "gradient " << i;
      if (!actualGradients[i].defined()) continue;
      EXPECT_TRUE(isClose(actualGradients[i], expectedGradients[i], 4 * tolerance)) << "gradient " << i;
    }
  }

  // `function` receives the input terms of the gates, and the recurrent weights.
  void expectLstmMatchesReference(const Function& function) {
    forEachUnvisitedSet(
        [&](const Size& size, const UnvisitedSet& unvisited) {
          expectMatchesReference(
              {makeQueries(unvisited, 4 * size.getWidth(), 2),
               makeRandom({size.getWidth(), 4 * size.getWidth()}, 1 / std::sqrt(size.getWidth()))},
              function);
        },
        /*decodingOnly=*/true);
  }

 private:
  Random random_{1, RandomStream::Test};
};

// Returns the packed scores of the unvisited cities, with 0 in the padding.
Tensor zeroPadding(const Tensor& packed, const UnvisitedSet& unvisited) {
  const Tensor unvisitedCounts =
      unvisited.unvisitedCount -
      at::arange(unvisited.steps, packed.device()).unsqueeze(1) * int64_t{unvisited.shrinks};
  return packed.narrow(-1, 0, unvisited.unvisitedCount)
      .masked_fill(at::arange(unvisited.unvisitedCount, packed.device()) >= unvisitedCounts, 0);
}

Tensor computeScores(const Operations& ops, const Tensors& x, const UnvisitedSet& unvisited) {
  return ops.computeDotScores(x[0], x[1], unvisited, {});
}

TEST_P(FusedOperations, Linear) {
  for (const auto& [rows, in, out] :
       {std::array<int64_t, 3>{1, 1, 1}, {5, 3, 37}, {29, 3, 130}, {130, 70, 65}}) {
    const Tensors inputs{makeRandom({2, rows, in}), makeRandom({in, out}), makeRandom({out})};
    // Rounding the operands could otherwise move a sum across 0, where the ReLU's gradient is discontinuous.
    if (GetParam() == kCudaBfloat16) {
      for (const Tensor& input : inputs) input.detach().copy_(input.detach().to(at::kBFloat16));
    }
    expectMatchesReference(inputs, [](const Operations& ops, const Tensors& x) {
      return ops.applyLinear(x[0], x[1], {}, false);
    });
    expectMatchesReference(inputs, [](const Operations& ops, const Tensors& x) {
      return ops.applyLinear(x[0], x[1], x[2], false);
    });
    expectMatchesReference(inputs, [](const Operations& ops, const Tensors& x) {
      return ops.applyLinear(x[0], x[1], x[2], true);
    });
  }
}

TEST_P(FusedOperations, LinearInBfloat16) {
  if (isCuda()) GTEST_SKIP() << "the test Linear covers both precisions of a GPU";
  if (!hasBfloat16Instructions()) GTEST_SKIP() << "this processor has no bfloat16";
  const Tensors inputs{makeRandom({130, 70}), makeRandom({70, 65}), makeRandom({65})};
  const Function linear = [](const Operations& ops, const Tensors& x) {
    return ops.applyLinear(x[0], x[1], x[2], false);
  };
  expectMatchesReference(inputs, linear, 5e-3, getFusedOperations(Precision::Bfloat16));
  EXPECT_FALSE(isClose(linear(getFusedOperations(Precision::Bfloat16), inputs),
                       linear(getFusedOperations(), inputs), 1e-4));
}

TEST_P(FusedOperations, Normalisation) {
  for (const int64_t width : {3, 16, 37, 128}) {
    for (const Normalisation kind : {Normalisation::Layer, Normalisation::Instance}) {
      expectMatchesReference(
          {makeRandom({3, 7, width}), makeRandom({3, 7, width}), makeRandom({width}), makeRandom({width})},
          [kind](const Operations& ops, const Tensors& x) {
            return ops.addAndNormalise(x[0] + 5, x[1], x[2], x[3], kind);
          });
    }
  }
}

TEST_P(FusedOperations, CurrentRows) {
  forEachUnvisitedSet(
      [&](const Size& size, const UnvisitedSet& unvisited) {
        const Tensors inputs{makeTable(size, size.getWidth()),
                             makeRandom({size.instanceCount, size.rolloutCount, 1, size.getWidth()})};
        expectMatchesReference(inputs, [&](const Operations& ops, const Tensors& x) {
          return ops.gatherCurrentRows(x[0], x[1], unvisited);
        });
        expectMatchesReference(inputs, [&](const Operations& ops, const Tensors& x) {
          return ops.gatherCurrentRows(x[0], {}, unvisited);
        });
      },
      /*decodingOnly=*/true);
}

TEST_P(FusedOperations, Lstm) {
  expectLstmMatchesReference([](const Operations& ops, const Tensors& x) {
    LstmState state;
    return ops.applyLstm(x[0], x[1], state);
  });
}

TEST_P(FusedOperations, LstmReplaysATapeFilledBySingleSteps) {
  expectLstmMatchesReference([](const Operations& ops, const Tensors& x) {
    LstmTape tape{x[0].size(2)};
    LstmState stepping{.tape = &tape};
    Tensors steps;
    for (const Tensor& input : x[0].detach().split(1, 2))
      steps.push_back(ops.applyLstm(input.contiguous(), x[1].detach(), stepping));
    LstmState replaying{.tape = &tape};
    return ops.applyLstm(x[0], x[1], replaying) + at::cat(steps, 2);
  });
}

TEST_P(FusedOperations, Attention) {
  forEachUnvisitedSet([&](const Size& size, const UnvisitedSet& unvisited) {
    const Tensor points = makeTable(size, 2).detach();
    const Tensors inputs{makeQueries(unvisited, size.getWidth()), makeTable(size, 2 * size.getWidth()),
                         makeRandom({size.heads})};
    expectMatchesReference(inputs, [&](const Operations& ops, const Tensors& x) {
      return ops.computeAttention(x[0], x[1], size.heads, unvisited, {}, {});
    });
    expectMatchesReference(inputs, [&](const Operations& ops, const Tensors& x) {
      return ops.computeAttention(x[0], x[1], size.heads, unvisited,
                                  {ops.computeDistances(points, unvisited), x[2]}, {});
    });
    expectMatchesReference(inputs, [&](const Operations& ops, const Tensors& x) {
      Tensor weights;
      ops.computeAttention(30 * x[0], x[1], size.heads, unvisited, {}, {&weights});
      return weights.narrow(-1, 0, unvisited.unvisitedCount).detach();
    });
  });
}

TEST_P(FusedOperations, TableAttention) {
  forEachUnvisitedSet(
      [&](const Size& size, const UnvisitedSet& unvisited) {
        for (const double scale : {1, 30}) {
          const auto logits = [&](int64_t rows) {
            const Tensor unclamped =
                makeRandom({size.instanceCount, size.heads, rows, (size.cityCount + 15) / 16 * 16}, scale)
                    .detach();
            return unclamped.clamp(-LogitTables::kMaxLogit, LogitTables::kMaxLogit).requires_grad_();
          };
          expectMatchesReference(
              {logits(size.rolloutCount), logits(size.cityCount), makeTable(size, size.getWidth())},
              [&](const Operations& ops, const Tensors& x) {
                return ops.computeTableAttention({x[0], x[1], x[0].detach().exp(), x[1].detach().exp()}, x[2],
                                                 unvisited, {});
              });
        }
      },
      /*decodingOnly=*/true);
}

TEST_P(FusedOperations, DotScores) {
  forEachUnvisitedSet([&](const Size& size, const UnvisitedSet& unvisited) {
    const Tensor points = makeTable(size, 2).detach();
    expectMatchesReference(
        {makeQueries(unvisited, size.getWidth()), makeTable(size, size.getWidth()), makeRandom({1})},
        [&](const Operations& ops, const Tensors& x) {
          return zeroPadding(
              ops.computeDotScores(x[0], x[1], unvisited, {ops.computeDistances(points, unvisited), x[2]}),
              unvisited);
        });
  });
}

TEST_P(FusedOperations, AdditiveScoresWithSmallAndLargeArguments) {
  forEachUnvisitedSet([&](const Size& size, const UnvisitedSet& unvisited) {
    for (const auto& [keyScale, queryScale] : {std::pair{1, 1}, {4, 6}, {8, 13}, {60, 60}}) {
      expectMatchesReference(
          {makeQueries(unvisited, size.getWidth(), queryScale), makeTable(size, size.getWidth(), keyScale),
           makeRandom({size.getWidth()})},
          [&](const Operations& ops, const Tensors& x) {
            return zeroPadding(
                ops.computeAdditiveScores(x[0], ops.prepareAdditiveKeys(x[1]), x[2], unvisited, {}, nullptr),
                unvisited);
          });
    }
  });
}

TEST_P(FusedOperations, Glimpse) {
  forEachUnvisitedSet([&](const Size& size, const UnvisitedSet& unvisited) {
    for (const double clip : {0, 10}) {
      expectMatchesReference(
          {makeQueries(unvisited, 3), makeTable(size, 3), makeTable(size, size.getWidth())},
          [&](const Operations& ops, const Tensors& x) {
            return ops.computeGlimpse(computeScores(ops, x, unvisited), x[2], unvisited, clip);
          });
    }
  });
}

TEST_P(FusedOperations, ProbabilitiesAndChoices) {
  forEachUnvisitedSet(
      [&](const Size& size, const UnvisitedSet& unvisited) {
        for (const auto& [clip, epsilon, scale] :
             {std::array{0.0, 0.0, 1.0}, {10, 0, 1}, {2, 0.3, 1}, {0, 0, 30}}) {
          const Tensors inputs{makeQueries(unvisited, 3, scale), makeTable(size, 3)};
          expectMatchesReference(inputs, [&, c = clip](const Operations& ops, const Tensors& x) {
            return ops.computeProbabilities(computeScores(ops, x, unvisited), unvisited, c, 0.7)
                .narrow(-1, 0, unvisited.unvisitedCount);
          });
          expectMatchesReference(inputs, [&, c = clip, e = epsilon](const Operations& ops, const Tensors& x) {
            const ActionEvaluation choices =
                ops.evaluateActions(computeScores(ops, x, unvisited), unvisited, c, e);
            return choices.logProbability + 3 * choices.entropy;
          });
        }
      },
      /*decodingOnly=*/true);
}

TEST_P(FusedOperations, Adam) {
  expectMatchesReference(
      {makeRandom({3, 37}), makeRandom({3, 37})}, [](const Operations& ops, const Tensors& x) {
        const Tensor weight = x[0].detach().clone();
        const Tensor mean = weight * 0;
        const Tensor square = weight * 0;
        for (const double scale : {1.0, -0.3})
          ops.applyAdam({scale, 0.9, 0.999, 0.1, 1e-8}, x[1].detach(), weight, mean, square);
        return weight + mean + square;
      });
}

INSTANTIATE_TEST_SUITE_P(On, FusedOperations, ::testing::ValuesIn(listBackends()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace tourlab::neural
