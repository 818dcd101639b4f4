#include "core/data/run_instances.h"
#include <algorithm>
#include <cmath>
#include <set>
#include "core/formats/numpy.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

// Symmetries, scaling and the order of the cities all preserve it.
int computeShapeKey(const Instance& instance) {
  double sum = 0;
  double maxDistance = 0;
  for (int a = 0; a < instance.cityCount; ++a) {
    for (int b = 0; b < a; ++b) {
      sum += instance.getDistance(a, b);
      maxDistance = std::max(maxDistance, instance.getDistance(a, b));
    }
  }
  return static_cast<int>(std::lround(200 * sum / maxDistance));
}

std::set<int> collectShapeKeys(const std::vector<Instance>& instances) {
  std::set<int> keys;
  for (const Instance& instance : instances) keys.insert(computeShapeKey(instance));
  return keys;
}

TEST(RunInstances, TrainingValidationAndTestInstancesPartitionTheFile) {
  const testing::TemporaryDirectory directory;
  const auto instances = generateTestSet({Distribution::Uniform, 12, 20, 5});
  ASSERT_EQ(collectShapeKeys(instances).size(), 20);
  writeFileAtomically(directory / "set.npz", encodeNpz(instances));
  const Config config =
      recordDataHashes(testing::makeTinyConfig({{"train-data", directory / "set.npz"}, {"cities", "12"}}));
  std::multiset<int> used;
  for (const auto& part : {drawTrainingInstances(config, 12, 500, RandomStream::Test, 1),
                           generateValidationSet(config), generateRunTestSet(config)}) {
    EXPECT_GE(part.size(), 2);
    used.merge(collectShapeKeys(part));
  }
  EXPECT_TRUE(std::ranges::equal(used, collectShapeKeys(instances)));
}

TEST(RunInstances, SuppliedToursFollowTheShuffledCitiesAndSubsamplesHaveNone) {
  const testing::TemporaryDirectory directory;
  std::string lines;
  for (int i = 0; i < 5; ++i) lines += "0 0 1 1 1 0 0 1 0.5 0 output 1 5 3 2 4 1\n";
  writeFileAtomically(directory / "set.txt", lines);
  const Config config =
      recordDataHashes(testing::makeTinyConfig({{"train-data", directory / "set.txt"}, {"cities", "5"}}));
  for (const Instance& instance : drawTrainingInstances(config, 5, 20, RandomStream::Test, 1))
    EXPECT_NEAR(computeTourLength(instance, instance.suppliedTour), 4, 1e-6);
  for (const Instance& instance : drawTrainingInstances(config, 4, 20, RandomStream::Test, 1)) {
    EXPECT_EQ(instance.cityCount, 4);
    EXPECT_TRUE(instance.suppliedTour.empty());
  }
  EXPECT_INPUT_ERROR(recordDataHashes(applySettings(config, {{"cities", "6"}})), "cities: 6 exceeds");
}

}  // namespace

}  // namespace tourlab
