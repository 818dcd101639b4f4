// Trains on a GPU whose free memory is too small for the batch.

#ifdef TOURLAB_CUDA

#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDACachingAllocator.h>

#include <string>

#include "core/neural/learner.h"
#include "tests/core/neural/tensors.h"
#include "tests/support/fixtures.h"

namespace tourlab::neural {
namespace {

class GpuMemory : public ::testing::TestWithParam<Settings> {
 protected:
  void SetUp() override {
    if (!hasGpu()) GTEST_SKIP() << "no GPU";
    constexpr double kLimitBytes = 1 << 30;
    c10::cuda::CUDACachingAllocator::emptyCache();
    c10::cuda::CUDACachingAllocator::setMemoryFraction(
        kLimitBytes / static_cast<double>(at::cuda::getDeviceProperties(0)->totalGlobalMem), 0);
  }
  void TearDown() override {
    if (hasGpu()) c10::cuda::CUDACachingAllocator::setMemoryFraction(1, 0);
  }
};

TEST_P(GpuMemory, ExhaustionNamesABatchSizeThatFitsAndChangesNoState) {
  Config config = applySettings(makeConfig(GetParam()), {{"device", "cuda"}});
  Learner learner(config);
  const TensorFile before = learner.save();
  const std::string message = testing::captureInputError([&] { learner.trainStep(1, 1); });
  EXPECT_EQ(learner.save().tensors, before.tensors);

  constexpr std::string_view kFlag = "; --batch-size ";
  ASSERT_NE(message.find(kFlag), std::string::npos) << message;
  config.learning.batchSize = std::stoi(message.substr(message.find(kFlag) + kFlag.size()));
  learner.setPlan(config);
  for (int step = 1; step <= 7; ++step) EXPECT_GT(learner.trainStep(step, 1).gradientNorm, 0);
}

INSTANTIATE_TEST_SUITE_P(
    Gpu, GpuMemory,
    ::testing::Values(Settings{{"preset", "pomo"}, {"cities", "100"}},
                      Settings{{"preset", "step-encoder"}, {"cities", "20"}, {"batch-size", "8192"}}));

}  // namespace
}  // namespace tourlab::neural

#endif
