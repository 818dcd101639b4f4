#include "core/data/run_instances.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include "core/config/parameters.h"
#include "core/formats/suite.h"

namespace tourlab {
namespace {

// `train-data`, split in the order of `getShuffledIndices` into validation, test and training instances. The
// split depends on no size parameter and on no seed, so runs on the same data share it.
class TrainingData {
 public:
  explicit TrainingData(const Config& config)
      : store_(prefixErrorsWithSource("train-data",
                                      [&] { return InstanceStore::load(config.problem.trainData); })) {
    constexpr int kMaxHeldOutCount = 10'000;
    const int instanceCount = store_->getInstanceCount();
    const int heldOutCount = std::clamp(instanceCount / 10, 1, kMaxHeldOutCount);
    const EvaluationConfig& evaluation = config.evaluation;
    validationCount_ = evaluation.usesValidation() && !evaluation.validationData.isSet() ? heldOutCount : 0;
    testCount_ = evaluation.usesValidation() && !evaluation.testData.isSet() ? heldOutCount : 0;
    if (validationCount_ + testCount_ >= instanceCount) {
      throw InputError(
          "train-data: {} has too few instances ({}) to hold out validation and test instances; give "
          "validation-data and test-data too",
          config.problem.trainData.path, instanceCount);
    }
  }

  const InstanceStore& getStore() const { return *store_; }
  std::span<const int> getValidationIndices() const {
    return std::span(store_->getShuffledIndices()).first(validationCount_);
  }
  std::span<const int> getTestIndices() const {
    return std::span(store_->getShuffledIndices()).subspan(validationCount_, testCount_);
  }
  // By descending city count.
  std::span<const int> getTrainingIndices() const {
    return store_->getIndicesBySize(validationCount_ + testCount_);
  }

 private:
  std::shared_ptr<const InstanceStore> store_;
  int validationCount_ = 0;
  int testCount_ = 0;
};

int drawElement(std::span<const int> values, Random& random) {
  return values[random.nextIndex(static_cast<int>(values.size()))];
}

// Takes each instance once, and then further samples of the instances that are larger than `cityCount`.
std::vector<Instance> selectInstances(const InstanceStore& store, std::span<const int> indices,
                                      std::int64_t cityCount, std::int64_t count, RandomStream stream) {
  std::vector<Instance> instances;
  std::vector<int> remaining(indices.begin(), indices.end());
  while (!remaining.empty() && std::ssize(instances) < count) {
    for (std::size_t i = 0; i < remaining.size() && std::ssize(instances) < count; ++i) {
      instances.push_back(store.getInstance(remaining[i], static_cast<int>(cityCount),
                                            Random(0, stream, 0, instances.size())));
      instances.back().sourceIndex = static_cast<int>(instances.size()) - 1;
    }
    std::erase_if(remaining, [&](int index) { return store.getCityCount(index) <= cityCount; });
  }
  return instances;
}

std::vector<Instance> readTestData(const Config& config) {
  const std::filesystem::path path = config.evaluation.testData.path;
  checkDataHash(config.evaluation.testData);
  std::vector<Instance> instances = readSuite({&path, 1}).instances;
  std::erase_if(instances, std::not_fn(isTrainable));
  if (instances.empty())
    throw InputError("{}: has no instance with two coordinates for each of at least 4 cities", path.string());
  instances.resize(std::min<std::size_t>(instances.size(), config.evaluation.testSize));
  return instances;
}

// Calls `visit(parameter, source)` for each source that the run reads.
template <class Visit>
void forEachUsedSource(const Config& config, const Visit& visit) {
  for (const Parameter& parameter : listParameters()) {
    if (parameter.isPath() && parameter.isApplicable(config) && parameter.field.getSource(config).isSet())
      prefixErrorsWithSource(parameter.key, [&] { visit(parameter, parameter.field.getSource(config)); });
  }
}

}  // namespace

Config recordDataHashes(Config config) {
  forEachUsedSource(Config(config), [&](const Parameter& parameter, const DataSource& source) {
    const std::string hash = parameter.field.isSubsampled ? InstanceStore::load({source.path})->getHash()
                                                          : computeDataHash(source.path);
    parameter.field.setSource(config, {source.path, hash});
  });
  // Invalid test data must not be found only at the end of the run.
  if (config.evaluation.usesValidation() && config.evaluation.testData.isSet() &&
      config.evaluation.testSize > 0)
    generateRunTestSet(config);
  if (!config.problem.trainData.isSet()) return config;
  const TrainingData data(config);
  if (const int maxCityCount = data.getStore().getCityCount(data.getTrainingIndices().front());
      maxCityCount < config.problem.cityCount) {
    throw InputError("cities: {} exceeds the largest training instance of train-data, which has {}",
                     config.problem.cityCount, maxCityCount);
  }
  return config;
}

void checkDataUnchanged(const Config& config) {
  forEachUsedSource(config, [](const Parameter& parameter, const DataSource& source) {
    // Loading by the path alone bypasses a copy of the earlier content that this process has cached.
    if (!parameter.field.isSubsampled || !std::filesystem::exists(source.path) ||
        InstanceStore::load({source.path})->getHash() != source.hash)
      checkDataHash(source);
  });
}

std::vector<Instance> drawTrainingInstances(const Config& config, std::int64_t cityCount, std::int64_t count,
                                            RandomStream stream, std::int64_t step) {
  if (!config.problem.trainData.isSet())
    return generateInstances({config.problem.distribution, cityCount, count, config.runtime.seed}, stream,
                             step);
  const TrainingData data(config);
  const InstanceStore& store = data.getStore();
  std::span<const int> indices = data.getTrainingIndices();
  Random random(config.runtime.seed, stream, step, count);
  const int size = std::min(static_cast<int>(cityCount), store.getCityCount(drawElement(indices, random)));
  indices = {indices.begin(), std::ranges::partition_point(
                                  indices, [&](int index) { return store.getCityCount(index) >= size; })};
  std::vector<Instance> instances;
  instances.reserve(count);
  for (std::int64_t i = 0; i < count; ++i)
    instances.push_back(store.sampleInstance(drawElement(indices, random), size,
                                             Random(config.runtime.seed, stream, step, i)));
  return instances;
}

Instance drawTrainingInstance(const Config& config, std::int64_t cityCount, Random random) {
  if (!config.problem.trainData.isSet())
    return generateInstance(config.problem.distribution, cityCount, random);
  const TrainingData data(config);
  const int index = drawElement(data.getTrainingIndices(), random);
  return data.getStore().sampleInstance(index, static_cast<int>(cityCount), random);
}

std::vector<Instance> generateValidationSet(const Config& config) {
  const EvaluationConfig& evaluation = config.evaluation;
  const std::int64_t cityCount = config.problem.cityCount;
  if (!evaluation.usesValidation()) return {};
  if (evaluation.validationData.isSet()) {
    const auto store = prefixErrorsWithSource("validation-data",
                                              [&] { return InstanceStore::load(evaluation.validationData); });
    return selectInstances(*store, makeIdentityTour(store->getInstanceCount()), cityCount,
                           evaluation.validationSize, RandomStream::Validation);
  }
  if (!config.problem.trainData.isSet())
    return generateInstances({config.problem.distribution, cityCount, evaluation.validationSize, 0},
                             RandomStream::Validation);
  const TrainingData data(config);
  return selectInstances(data.getStore(), data.getValidationIndices(), cityCount, evaluation.validationSize,
                         RandomStream::Validation);
}

std::vector<Instance> generateRunTestSet(const Config& config) {
  const EvaluationConfig& evaluation = config.evaluation;
  if (evaluation.testData.isSet())
    return prefixErrorsWithSource("test-data", [&] { return readTestData(config); });
  if (!config.problem.trainData.isSet())
    return generateTestSet(
        {config.problem.distribution, config.problem.cityCount, evaluation.testSize, evaluation.testSeed});
  const TrainingData data(config);
  return selectInstances(data.getStore(), data.getTestIndices(), config.problem.cityCount,
                         evaluation.testSize, RandomStream::Test);
}

}  // namespace tourlab
