// Compares the CUDA kernels that replace whole loops or layers with their definitions on the CPU.

#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "core/neural/decoding/rollout.h"
#include "core/neural/learning/optimiser.h"
#include "core/neural/learning/policy_gradient.h"
#include "tests/core/neural/tensors.h"
#include "tests/support/fixtures.h"

namespace tourlab::neural {
namespace {

class CudaKernels : public ::testing::TestWithParam<Precision> {
 protected:
  void SetUp() override {
    if (!hasCudaKernels()) GTEST_SKIP() << "no GPU, or a build without the CUDA kernels";
  }
  static const Operations& getOperations() {
    return getDeviceOperations(requireDevice(Device::Cuda), GetParam());
  }
  static double selectByPrecision(double float32, double bfloat16) {
    return GetParam() == Precision::Float32 ? float32 : bfloat16;
  }
  static Tensor copyToDevice(const Tensor& x) {
    return x.detach()
        .to(getOperations().getDevice(), x.scalar_type(), false, /*copy=*/true)
        .requires_grad_(x.requires_grad());
  }
};

// Together these use every feature of both rollout kernels, and partial tiles of cities and of rollouts.
std::vector<Config> listRolloutConfigs() {
  const std::vector<Settings> variants{
      {{"cities", "70"}, {"batch-size", "2"}},
      {{"width", "48"}, {"glimpses", "2"}, {"rollouts", "3"}},
      {{"width", "96"}, {"glimpses", "1"}, {"glimpse-keeps-state", "false"}},
      {{"preset", "attention-model"},
       {"encoder-layers", "1"},
       {"baseline", "moving-average"},
       {"cities", "137"},
       {"batch-size", "2"}},
      {{"preset", "pomo"}, {"encoder-layers", "1"}, {"width", "64"}, {"heads", "2"}},
      {{"preset", "fast"}, {"encoder-layers", "1"}},
  };
  std::vector<Config> configs;
  for (const Settings& changes : variants) {
    Settings settings{{"cities", "21"}, {"batch-size", "3"}};
    settings.insert(settings.end(), changes.begin(), changes.end());
    configs.push_back(makeConfig(settings));
  }
  return configs;
}

std::vector<Random> makeRandoms(int64_t count) {
  std::vector<Random> randoms;
  for (int64_t i = 0; i < count; ++i) randoms.emplace_back(1, RandomStream::Sampling, 0, i);
  return randoms;
}

// Returns how far the policy's probabilities would have to change for it to select the actions of `tours`.
// One rounding error changes the rest of a tour, so tours cannot be compared whole.
double measureSelectionError(const Policy& policy, const Tensor& coordinates, const RolloutLayout& layout,
                             const std::vector<Tour>& tours, const SamplingOptions& options) {
  const at::NoGradGuard noGradient;
  const Operations& ops = policy.getOperations();
  const Tensor draws = drawRandomNumbers(ops, options, layout.rolloutCount, layout.cityCount);
  const Tensor finalOrder = makeTerminalOrder(tours, layout.instanceCount);
  TspState state(ops, layout);
  const auto session =
      policy.startSession(policy.embedAndEncode(coordinates), coordinates, state, StepReuse::Off);
  double maxError = 0;
  for (int64_t step = 0; !state.isTerminal(); ++step) {
    const UnvisitedSet feasible = state.getFeasibleActions();
    const Tensor actions = (feasible.order == finalOrder.narrow(2, feasible.unvisitedCount - 1, 1))
                               .to(at::kInt)
                               .argmax(2, /*keepdim=*/true);
    const Tensor probabilities = ops.computeProbabilities(session->scoreActions(state), feasible,
                                                          policy.getConfig().scoreClip, options.temperature)
                                     .squeeze(2);
    const Tensor selected = probabilities.gather(2, actions);
    const Tensor excess = draws.select(1, step).narrow(2, 0, 1) - probabilities.cumsum(2).gather(2, actions);
    const Tensor errors = options.selection == Selection::Stochastic
                              ? excess.maximum(-excess - selected)
                              : probabilities.amax(2, /*keepdim=*/true) - selected;
    const Tensor randomActions = draws.select(1, step).narrow(2, 1, 1);
    maxError = std::max(
        maxError, errors.where(randomActions < 0, (actions - randomActions).abs()).max().item<double>());
    state.applyActions(actions);
  }
  EXPECT_EQ(state.getTours(), tours);
  return maxError;
}

TEST_P(CudaKernels, RolloutsSelectTheActionsOfTheDefinition) {
  const Operations& ops = getOperations();
  for (const Config& config : listRolloutConfigs()) {
    const auto reference = makeSeededPolicy(config, getReferenceOperations());
    // Larger weights make the probabilities depend on every term.
    for (const Weights::Entry& entry : reference->getWeights().getEntries()) {
      if (entry.name == "local.heading") entry.tensor.detach().mul_(10);
      if (entry.name.starts_with("lstm") || entry.name.starts_with("state.")) entry.tensor.detach().mul_(2);
    }
    const auto policy = copyPolicy(*reference, ops);
    const Tensor coordinates = makeCoordinateTensor(generateTrainingBatch(config, 1));
    const Tensor onDevice = copyToDevice(coordinates);
    const RolloutLayout layout{coordinates.size(0), config.getMaxRolloutCount(), coordinates.size(1)};
    for (SamplingOptions options :
         {SamplingOptions{}, {Selection::Stochastic, 0, 0.7}, {Selection::Stochastic, 0.3}}) {
      TspState state(ops, layout);
      const auto session =
          policy->startSession(policy->embedAndEncode(onDevice), onDevice, state, StepReuse::Off);
      std::vector<Random> randoms = makeRandoms(layout.instanceCount);
      options.randoms = randoms;
      const ActionSampling sampling{options.selection == Selection::Stochastic, config.model.scoreClip,
                                    options.temperature,
                                    drawRandomNumbers(ops, options, layout.rolloutCount, layout.cityCount)};
      ASSERT_TRUE(ops.getLoopKernels()->tryRollOut(session->getDecoderTables(), sampling,
                                                   state.getFeasibleActions().order));
      state.markTerminal();
      randoms = makeRandoms(layout.instanceCount);
      options.randoms = randoms;
      EXPECT_LE(measureSelectionError(*reference, coordinates, layout, state.getTours(), options),
                selectByPrecision(1e-4, 3e-2))
          << config.preset << " of width " << config.model.width << " at epsilon " << options.epsilon;
    }
  }
}

TEST_P(CudaKernels, ReplayedGradientsMatchTheDefinition) {
  for (const Config& config : listRolloutConfigs()) {
    const Tensor coordinates = makeCoordinateTensor(generateTrainingBatch(config, 1));
    const auto reference = makeSeededPolicy(config, getReferenceOperations());
    // A ReLU's gradient is discontinuous at 0, so these biases keep each unit's input away from it.
    for (const auto& [name, weight] : reference->getWeights().getEntries()) {
      if (name.ends_with("expand.bias")) weight.detach().sign_().mul_(4);
    }
    TspState state(getReferenceOperations(),
                   {coordinates.size(0), config.getMaxRolloutCount(), coordinates.size(1)});
    std::vector<Random> randoms = makeRandoms(coordinates.size(0));
    rollOut(*reference, reference->embedAndEncode(coordinates), coordinates, state,
            {.selection = Selection::Stochastic, .randoms = randoms});
    const auto computeGradient = [&](const Policy& policy) {
      const Tensor logs = computeLogProbabilities(policy, coordinates.to(policy.getOperations().getDevice()),
                                                  state.getTours());
      Tensors gradients = computeGradients({logs.sum()}, policy.getWeights().listTrainable());
      for (Tensor& gradient : gradients) gradient = gradient.flatten().cpu();
      return at::cat(gradients);
    };
    const Tensor expected = computeGradient(*reference);
    const Tensor actual = computeGradient(*copyPolicy(*reference, getOperations()));
    // Rounding only the weights shows how sensitive this gradient is. The kernels also round the activations
    // and the gradients.
    for (const Tensor& weight : reference->getWeights().listTrainable())
      weight.detach().copy_(weight.detach().to(at::kBFloat16));
    const double roundingError = computeRelativeError(computeGradient(*reference), expected);
    EXPECT_LE(computeRelativeError(actual, expected), selectByPrecision(1e-3, 4 * roundingError))
        << config.preset << " of width " << config.model.width;
  }
}

TEST_P(CudaKernels, UniformDrawsEqualTheHosts) {
  std::vector<Random> randoms = makeRandoms(500);
  std::vector<Random> expected = randoms;
  for (const int64_t count : {3, 37}) {
    const Tensor draws = getOperations().getLoopKernels()->drawUniforms(randoms, count).cpu();
    const auto* draw = draws.const_data_ptr<float>();
    for (Random& random : expected) {
      for (int64_t i = 0; i < count; ++i) ASSERT_EQ(*draw++, static_cast<float>(random.nextUniform()));
    }
  }
}

// There are more tensors than one launch takes.
TEST_P(CudaKernels, OptimisersAndNormsMatchTheDefinition) {
  Random random(1, RandomStream::Test);
  Weights expected;
  Weights actual(getOperations().getDevice());
  std::vector<std::vector<int64_t>> shapes{{48, 200}, {96, 32}, {64, 64}, {3, 1}};
  for (int64_t size = 1; size <= 100; ++size) shapes.push_back({size});
  Tensors gradients;
  Tensors deviceGradients;
  for (const auto& shape : shapes) {
    expected.addConstant("weight", shape, 0);
    actual.addConstant("weight", shape, 0);
    gradients.push_back(makeRandomTensor(shape, random).detach());
    deviceGradients.push_back(copyToDevice(gradients.back()));
  }
  const Optimiser reference(getReferenceOperations(), expected, OptimiserKind::Muon);
  const Optimiser optimiser(getOperations(), actual, OptimiserKind::Muon);
  for (const Optimiser::Step& step : {Optimiser::Step{1, 0.5, 0.1, 0.2}, {2, -0.1, 0.3, 0.1}}) {
    reference.applyGradients(gradients, step, 1);
    optimiser.applyGradients(deviceGradients, step, 1);
  }
  const Tensor norms = getOperations().getLoopKernels()->computeSquaredNorms(deviceGradients).cpu();
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    EXPECT_LE(computeRelativeError(actual.getEntries()[i].tensor.cpu(), expected.getEntries()[i].tensor),
              shapes[i].size() == 1 ? 1e-5 : selectByPrecision(1e-4, 5e-2))
        << "tensor " << i;
    EXPECT_TRUE(isClose(norms[static_cast<int64_t>(i)], gradients[i].square().sum(), 1e-5)) << "tensor " << i;
  }
}

TEST_P(CudaKernels, TokenLayerMatchesTheDefinition) {
  Random random(1, RandomStream::Test);
  for (const auto& [headCount, hiddenWidth, inputCount, outputCount] :
       {std::array<int64_t, 4>{4, 128, 40, 40},
        {4, 128, 40, 16},
        {4, 64, 64, 64},
        {3, 48, 64, 35},
        {2, 16, 13, 1}}) {
    const int64_t width = 16 * headCount;
    const Tensor counts =
        at::tensor({inputCount, int64_t{1}, inputCount * 2 / 5, inputCount - 5}).to(at::kInt);
    const double scale = 1 / std::sqrt(width);
    const Tensors inputs{makeRandomTensor({4, inputCount, width}, random, 2),
                         makeRandomTensor({width, 3 * width}, random, scale),
                         makeRandomTensor({width, width}, random, scale),
                         makeRandomTensor({width, hiddenWidth}, random, scale),
                         makeRandomTensor({hiddenWidth, width}, random, scale)};
    const Tensor isToken = (at::arange(outputCount) < counts.unsqueeze(1)).unsqueeze(2);
    const Tensor seed = makeRandomTensor({4, outputCount, width}, random).detach() * isToken;
    // Returns the gradients, and then the output.
    const auto run = [&, heads = headCount](const Operations& ops, const Tensors& x) {
      const Tensor out = ops.applyTokenLayer({x[0], counts.to(x[0].device())},
                                             {x[1], x[2], x[3], x[4], heads, seed.size(1)});
      Tensors results = computeGradients({out}, x, {seed.to(out.device())});
      results.push_back(out.cpu() * isToken);
      return results;
    };
    Tensors deviceInputs;
    for (const Tensor& input : inputs) deviceInputs.push_back(copyToDevice(input));
    const Tensors expected = run(getReferenceOperations(), inputs);
    const Tensors actual = run(getOperations(), deviceInputs);
    for (std::size_t i = 0; i < expected.size(); ++i)
      EXPECT_LE(computeRelativeError(actual[i].cpu(), expected[i]), selectByPrecision(2e-5, 2e-2))
          << "result " << i << " at width " << width;
  }
}

INSTANTIATE_TEST_SUITE_P(In, CudaKernels, ::testing::Values(Precision::Float32, Precision::Bfloat16),
                         [](const auto& test) {
                           return test.param == Precision::Float32 ? "Float32" : "Bfloat16";
                         });

}  // namespace
}  // namespace tourlab::neural
