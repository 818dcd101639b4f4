#include "core/neural/requirements.h"

#include <algorithm>
#include <atomic>

#include "core/config/parameters.h"
#include "core/neural/backend/device.h"
#include "core/neural/backend/matmul.h"
#include "core/neural/backend/shards.h"
#include "core/neural/backend/threads.h"
#include "core/neural/learning/baseline.h"
#include "core/support/parallel.h"
#include "core/support/system_resources.h"

namespace tourlab {
namespace {

constexpr double kGibibyte = 1 << 30;
constexpr double kProgramBytes = 300 << 20;

double toDouble(std::int64_t count) { return static_cast<double>(count); }

// Returns the cost of the policy and its baseline on instances of `cityCount` cities.
neural::NetworkCost estimateTrainingCost(const Config& config, std::int64_t cityCount) {
  const neural::CostContext context{config.model, toDouble(cityCount),
                                    config.runtime.kernels == Kernels::Aten};
  return neural::estimatePolicyCost(context) +
         neural::estimateBaselineCost(config.learning.baseline, context);
}

// The result is cached, because a form checks its config after every edit and a sweep checks thousands.
void checkTrainingThreads(const Config& config) {
  // The reference solver's threads run at the same time as the training threads.
  constexpr int kPoolCount = 2;
  static std::atomic<int> checkedThreadCount = 0;
  const int threads = config.runtime.getThreadCount();
  if (threads <= checkedThreadCount) return;
  neural::checkThreadsCanStart(threads, kPoolCount, static_cast<std::size_t>(estimateTrainingBytes(config)));
  checkedThreadCount = threads;
}

// Returns the key of the parameter that saves the most memory if it is reset to its default.
std::string_view findCostliestKey(const Config& config) {
  std::string_view key = "cities";
  double minBytes = estimateTrainingBytes(config);
  for (const Parameter& parameter : listParameters()) {
    Config smaller = config;
    parameter.field.set(smaller, parameter.field.get(Config()));
    if (estimateTrainingBytes(smaller) < minBytes) {
      minBytes = estimateTrainingBytes(smaller);
      key = parameter.key;
    }
  }
  return key;
}

}  // namespace

double countCheckpointWeights(const Config& config) {
  const neural::CostContext context{config.model};
  return neural::estimatePolicyCost(context).weightCount +
         (config.learning.usesCritic()
              ? neural::estimateBaselineCost(config.learning.baseline, context).weightCount
              : 0);
}

double estimateTrainingBytes(const Config& config) {
  constexpr double kFloatsPerEvaluationCity = 16;
  const neural::NetworkCost cost = estimateTrainingCost(config, config.problem.cityCount);
  const auto shardSizes =
      neural::ShardSizes::fitCache(config.model, config.problem.cityCount, config.getMaxRolloutCount());
  const double workerCount =
      toDouble(std::min<std::int64_t>(config.runtime.getThreadCount(), config.learning.batchSize));
  const double floatsPerWorker =
      toDouble(config.problem.cityCount) *
      (toDouble(std::min(shardSizes.encoded, config.learning.batchSize)) * cost.floatsPerShardCity +
       toDouble(std::min(shardSizes.decoded, config.learning.batchSize) * config.getMaxRolloutCount()) *
           cost.floatsPerQuery);
  const double evaluationCities =
      config.evaluation.usesValidation()
          ? toDouble((config.evaluation.validationSize + config.evaluation.testSize) *
                     config.problem.cityCount)
          : 0;
  // The weights, two moments, snapshots and checkpoints, and two gradients for each worker.
  const double weightCopies = 12 + 2 * workerCount;
  const double floatCount =
      weightCopies * cost.weightCount +
      toDouble(config.learning.batchSize * config.problem.cityCount) * cost.floatsPerBatchCity +
      workerCount * floatsPerWorker + kFloatsPerEvaluationCity * evaluationCities;
  return kProgramBytes + sizeof(float) * floatCount;
}

double estimateStepSeconds(const Config& config) {
  // Forward multiply-adds per second on one core, with the time of the backward pass and of sampling
  // included.
  constexpr double kMatmulRate = 2.0e10;
  constexpr double kAttentionRate = 8e9;
  constexpr double kOverheadSeconds = 2e-3;
  constexpr double kAtenSlowdown = 6;
  const std::int64_t meanCities = config.problem.minCities > 0
                                      ? (config.problem.minCities + config.problem.cityCount) / 2
                                      : config.problem.cityCount;
  const neural::NetworkCost cost = estimateTrainingCost(config, meanCities);
  double queriesPerCity = toDouble(config.learning.getRolloutCount(meanCities));
  // The step encoder imitates single states, so its batch size counts queries. This is the mean over all
  // steps.
  if (const double fraction = config.learning.imitationFraction; config.usesLabels())
    queriesPerCity = fraction / toDouble(meanCities) + (1 - fraction) * queriesPerCity;
  const double secondsPerCity =
      (cost.matmulOpsPerCity + queriesPerCity * cost.matmulOpsPerQuery) / kMatmulRate +
      (cost.attentionOpsPerCity + queriesPerCity * cost.attentionOpsPerQuery) / kAttentionRate;
  const double workerCount = toDouble(std::min<std::int64_t>(
      {config.runtime.getThreadCount(), getUsableCoreCount(), config.learning.batchSize}));
  return kOverheadSeconds + toDouble(config.learning.batchSize * meanCities) * secondsPerCity *
                                (config.runtime.kernels == Kernels::Aten ? kAtenSlowdown : 1) / workerCount;
}

void checkForkable(const Config& config, const Config& origin) {
  for (const Parameter* parameter : findDifferences(config, origin)) {
    if (!parameter->isArchitecture()) continue;
    throw InputError("{}: the checkpoint's weights are for {}, not {}", parameter->key,
                     parameter->formatValue(origin), parameter->formatValue(config));
  }
}

void checkDevice(Device device) { neural::requireDevice(device); }

void checkTrainable(const Config& config) {
  checkConfig(config);
  checkDevice(config.runtime.device);
  if (config.runtime.device == Device::Cpu && config.runtime.kernels == Kernels::Fused &&
      config.runtime.precision == Precision::Bfloat16 && !neural::hasBfloat16Instructions()) {
    throw InputError("precision: this processor has no bfloat16 products; use float32");
  }
  if (estimateTrainingBytes(config) > getMemoryLimitBytes()) {
    throw InputError(
        "{}: this run would need about {:.0f} GiB of memory, but the limit of this process is {:.0f} GiB",
        findCostliestKey(config), estimateTrainingBytes(config) / kGibibyte,
        getMemoryLimitBytes() / kGibibyte);
  }
  checkTrainingThreads(config);
}

void checkPolicyInput(const ModelConfig& model, const Instance& instance) {
  if (instance.points.empty()) {
    throw InputError(
        "a policy reads coordinates, and this instance has only a distance matrix; use a classical solver");
  }
  if (!instance.fixedEdges.empty()) {
    throw InputError("a policy cannot enforce this instance's fixed edges; use a classical solver");
  }
  if (hasThreeCoordinates(instance.metric)) {
    throw InputError("a policy reads two coordinates, and {} has three; use a classical solver",
                     getMetricName(instance.metric));
  }
  const int maxCities = neural::getMaxPolicyCities(model);
  if (instance.cityCount > maxCities) {
    throw InputError(
        "this policy takes at most {} cities, and the instance has {}; use the model general or a classical "
        "solver",
        maxCities, instance.cityCount);
  }
}

}  // namespace tourlab
