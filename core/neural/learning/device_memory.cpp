#include "core/neural/learning/device_memory.h"

#include <ATen/ops/zeros.h>

#include "core/neural/learning/captured_gradient.h"
#include "core/neural/learning/step_imitation.h"

namespace tourlab::neural {
namespace {

// The states need no labels, because memory depends only on their number.
void runTrialOfStepImitation(const StepEncoderPolicy& policy, int64_t batchSize) {
  const auto nearCityCount = static_cast<int>(policy.getConfig().nearCityCount);
  const int64_t stateCount = std::min(batchSize, StepNetwork::getStatesPerPass(policy.getCapabilities()));
  const at::Device device = policy.getOperations().getDevice();
  const LabelledStates states{TokenFeatures::allocate(stateCount, nearCityCount).moveTo(device),
                              at::zeros({stateCount, StepTokens::kFirstNearToken + nearCityCount},
                                        at::device(device).dtype(at::kLong))};
  states.tokens.counts.fill_(states.tokens.features.size(1));
  computeGradients({computeSuccessorLoss(policy, states).total}, policy.getWeights().listTrainable());
}

void runTrialSteps(const Config& config, const Policy& original, bool isImitation) {
  const std::unique_ptr<Policy> policy = copyPolicy(original, original.getOperations());
  if (isImitation && config.usesLabels()) {
    runTrialOfStepImitation(dynamic_cast<const StepEncoderPolicy&>(*policy), config.learning.batchSize);
    return;
  }
  const std::unique_ptr<Baseline> baseline = makeBaseline(*policy, config);
  const std::vector<Instance> batch = generateTrainingBatch(config, 1);
  const GradientRequest request{.step = 1, .isImitation = isImitation};
  if (!policy->getCapabilities().capturesSteps) {
    computePolicyGradient(config, *policy, *baseline, batch, request);
    return;
  }
  // A graph has a memory pool of its own, so the trial includes the capture.
  CapturedGradient gradient(*policy, *baseline);
  while (!gradient.isCaptured()) gradient(config, batch, request);
}

}  // namespace

int64_t findFittingBatchSize(Config config, const Policy& policy, bool isImitation) {
  config.problem.minCities = 0;
  while ((config.learning.batchSize /= 2) > 0) {
    try {
      runTrialSteps(config, policy, isImitation);
      break;
    } catch (const c10::OutOfMemoryError&) {
      continue;
    }
  }
  return config.learning.batchSize;
}

}  // namespace tourlab::neural
