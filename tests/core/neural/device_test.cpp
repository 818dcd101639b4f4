// Tests the GPU's code path on the CPU and, if there is one, on the GPU.

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include "core/neural/decoding/search.h"
#include "core/neural/learner.h"
#include "core/neural/learning/captured_gradient.h"
#include "core/neural/requirements.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/tensors.h"
#include "tests/support/expectations.h"

namespace tourlab::neural {
namespace {

class OnDevice : public ::testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam() == Device::Cuda && !hasGpu()) GTEST_SKIP() << "no GPU";
  }
  static const Operations& getOperations() {
    return GetParam() == Device::Cpu ? getDeviceReferenceOperations(at::kCPU)
                                     : getDeviceOperations(requireDevice(GetParam()));
  }
};

// Nine steps include the capture and replays. Both backends draw the same random numbers.
TEST_P(OnDevice, TrainingMatchesTheFusedKernels) {
  for (const char* epsilon : {"0", "0.2"}) {
    for (const Config& config :
         testing::listTestArchitectures({{"epsilon", epsilon}, {"epsilon-decay", "1"}})) {
      Learner fused(config);
      Learner onDevice(config, {}, &getOperations());
      for (int step = 1; step <= 9; ++step) {
        const StepResult expected = fused.trainStep(step, 0.1, step / 9.0);
        const StepResult actual = onDevice.trainStep(step, 0.1, step / 9.0);
        ASSERT_NEAR(actual.trainLength, expected.trainLength, 1e-4) << config.preset << " at step " << step;
        ASSERT_NEAR(actual.gradientNorm, expected.gradientNorm, 5e-3 * expected.gradientNorm)
            << config.preset << " at step " << step;
      }
    }
  }
}

TEST_P(OnDevice, CapturesOnlyWhileStepsAreIdentical) {
  const Config config = testing::makeTinyConfig();
  const auto policy = makeSeededPolicy(config, getOperations());
  const auto baseline = makeBaseline(*policy, config);
  CapturedGradient gradient(*policy, *baseline);
  const auto batch = generateTestSet({Distribution::Uniform, 7, 8, 1});
  for (int step = 1; step <= 6; ++step) gradient(config, batch, {step});
  EXPECT_TRUE(gradient.isCaptured());
  gradient(config, batch, {7, 0.5});
  EXPECT_FALSE(gradient.isCaptured());
}

// The weights do not change here, so tours that are sampled a step early equal those sampled in their own
// step.
TEST_P(OnDevice, ImitationWithOverlappedLabellingMatchesTheFusedKernels) {
  Config config = testing::makeTinyConfig(
      {{"preset", "fast"}, {"heads", "1"}, {"encoder-layers", "1"}, {"cities", "12"}});
  const auto fused = makeSeededPolicy(config);
  const auto policy = makeSeededPolicy(config, getOperations());
  const auto baseline = makeBaseline(*policy, config);
  CapturedGradient gradient(*policy, *baseline);
  for (const int step : {1, 2, 3, 4, 5, 6, 7, 8, 20, 21, 22}) {
    if (step == 22) config.learning.batchSize = 5;
    const auto batch = generateTrainingBatch(config, step);
    const GradientRequest request{.step = step, .isImitation = true};
    const Gradient expected = computePolicyGradient(config, *fused, *baseline, batch, request);
    const Gradient actual = gradient(config, batch, request);
    EXPECT_EQ(gradient.isCaptured(), step > 4 && step < 22);
    EXPECT_NEAR(actual.statistics.length, expected.statistics.length, 1e-4) << "step " << step;
    EXPECT_NEAR(actual.statistics.actorLoss, expected.statistics.actorLoss, 1e-3) << "step " << step;
    EXPECT_NEAR(actual.policyNorm, expected.policyNorm, 1e-3 * expected.policyNorm) << "step " << step;
  }
}

TEST_P(OnDevice, CheckpointRestoresOnAnotherBackend) {
  const Config config = testing::makeTinyConfig();
  Learner onDevice(config, {}, &getOperations());
  onDevice.trainStep(1, 1);
  Learner fused(config);
  fused.restore(onDevice.save());
  EXPECT_NEAR(fused.trainStep(2, 1).trainLength, onDevice.trainStep(2, 1).trainLength, 1e-4);
  onDevice.restore(fused.save());
  EXPECT_EQ(onDevice.save().tensors, fused.save().tensors);
}

TEST_P(OnDevice, SearchMatchesTheFusedKernels) {
  const auto instances = generateTestSet({Distribution::Uniform, 9, 5, 1});
  for (const Config& config : testing::listTestArchitectures()) {
    const auto fused = makeSeededPolicy(config);
    for (const DecodeMode mode : {DecodeMode::Greedy, DecodeMode::EpsilonGreedy, DecodeMode::Sample,
                                  DecodeMode::Multistart, DecodeMode::Beam}) {
      const DecodeOptions options{.mode = mode, .samples = 4, .beamWidth = 3};
      EXPECT_EQ(searchTours(*copyPolicy(*fused, getOperations()), instances, options, {}),
                searchTours(*fused, instances, options, {}))
          << options.formatLabel();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, OnDevice, ::testing::Values(Device::Cpu, Device::Cuda));

// Infers an operation's output shapes by running it on zeros.
void inferShapesFromZeros(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  const c10::FunctionSchema& schema = operation.schema();
  const auto arguments = std::span(*stack).last(schema.arguments().size());
  c10::IValue self;
  if (schema.is_mutable()) self = arguments.front();
  for (c10::IValue& value : arguments) {
    if (value.isTensor() && value.toTensor().defined())
      value =
          value.toTensor().new_zeros(value.toTensor().sizes(), value.toTensor().options().device(at::kCPU));
  }
  operation.callBoxed(stack);
  for (c10::IValue& value : std::span(*stack).last(schema.returns().size())) {
    if (value.toTensor().defined()) value = schema.is_mutable() ? self : value.toTensor().to(at::kMeta);
  }
}

// Tensors on the meta device have shapes but no values, so any read by the host throws.
TEST(OnDeviceStep, ReadsNoTensorOnTheHost) {
  // PyTorch implements many meta operations in Python only, so they are registered here. Those whose output
  // depends on values are left unregistered.
  torch::Library missing(torch::Library::IMPL, "aten", c10::DispatchKey::Meta, __FILE__, __LINE__);
  for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames()) {
    const auto operation = c10::Dispatcher::singleton().findSchema(name);
    if (operation && name.getNamespace() == "aten" &&
        operation->hasKernelForDispatchKey(c10::DispatchKey::CPU) &&
        !operation->hasKernelForDispatchKey(c10::DispatchKey::Meta) &&
        !operation->hasTag(at::Tag::data_dependent_output) &&
        !operation->hasTag(at::Tag::dynamic_output_shape))
      missing.impl(c10::toString(name).c_str(),
                   torch::CppFunction::makeFromBoxedFunction<&inferShapesFromZeros>());
  }
  for (const Config& config : testing::listTestArchitectures()) {
    const auto policy = makeSeededPolicy(config, getDeviceReferenceOperations(at::kMeta));
    const GradientRequest request{1, 0.1};
    const BatchTensors tensors = makeBatchTensors(config, policy->getOperations(),
                                                  generateTestSet({Distribution::Uniform, 7, 8, 1}), request);
    const GradientTensors gradient =
        computeGradientTensors(config, *policy, *makeBaseline(*policy, config), {}, tensors, request);
    EXPECT_ANY_THROW(gradient.scalars.sum().item<double>());
  }
}

TEST(Devices, MissingGpuIsRejectedBeforeTraining) {
  if (hasGpu()) GTEST_SKIP() << "there is a GPU";
  EXPECT_INPUT_ERROR(checkTrainable(testing::makeTinyConfig({{"device", "cuda"}})), "CUDA");
}

}  // namespace
}  // namespace tourlab::neural
