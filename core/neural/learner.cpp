#include "core/neural/learner.h"

#include <ATen/ops/zeros.h>

#include "core/data/instance_store.h"
#include "core/neural/learning/captured_gradient.h"
#include "core/neural/learning/device_memory.h"
#include "core/neural/learning/optimiser.h"
#include "core/neural/learning/step_imitation.h"
#include "core/neural/requirements.h"
#include "core/neural/update_recorder.h"
#include "core/support/text.h"

namespace tourlab {

using namespace neural;

namespace {

constexpr const char* kImitationStepsKey = "tourlab.taught-steps";

std::unique_ptr<Policy> makeInitialPolicy(const Config& config, const std::optional<Model>& origin,
                                          const Operations& operations) {
  std::unique_ptr<Policy> policy = makePolicy(config.model, operations, config.runtime.seed);
  if (origin) policy->getWeights().copyFrom(origin->getPolicy().getWeights());
  return policy;
}

std::unique_ptr<Baseline> makeInitialBaseline(const Config& config, const std::optional<Model>& origin,
                                              const Policy& policy) {
  std::unique_ptr<Baseline> baseline = makeBaseline(policy, config);
  if (origin && origin->getCritic() != nullptr &&
      origin->getConfig().learning.baseline == config.learning.baseline)
    baseline->getWeights().copyFrom(origin->getCritic()->getWeights());
  return baseline;
}

}  // namespace

struct Learner::Impl {
  Impl(Plan initialPlan, const std::optional<Model>& origin, const Operations& operations)
      : plan(std::move(initialPlan)),
        config(plan.getInitialConfig()),
        policy(makeInitialPolicy(config, origin, operations)),
        baseline(makeInitialBaseline(config, origin, *policy)),
        policyOptimiser(operations, policy->getWeights(), config.learning.optimiser),
        criticOptimiser(operations, baseline->getWeights()),
        advantageMoments(normaliser.addTensor("excess", at::zeros({2}))),
        capturedGradient(*policy, *baseline) {
    if (config.problem.trainData.isSet()) trainingData = InstanceStore::load(config.problem.trainData);
    if (config.usesLabels()) stepImitation.emplace(dynamic_cast<const StepEncoderPolicy&>(*policy));
  }

  void setConfig(const Config& stepConfig) {
    config = stepConfig;
    policy->updateConfig(config.model);
  }

  // Returns the state that a checkpoint stores in addition to the policy, with the prefixes of its tensor
  // names.
  std::vector<std::pair<std::string, const Weights*>> listTrainingState() const {
    std::vector<std::pair<std::string, const Weights*>> state{
        {kBaselinePrefix, &baseline->getWeights()},
        {"adam.policy.", &policyOptimiser.getMoments()},
        {"adam.baseline.", &criticOptimiser.getMoments()},
        {"normaliser.", &normaliser}};
    if (stepImitation) state.emplace_back("imitation.", &stepImitation->getState());
    return state;
  }

  // Advantages are normalised by the previous step's moments, not by their own batch's. That keeps the
  // gradient unbiased, and lets each shard finish without waiting for the others.
  void storeAdvantageMoments(double meanAdvantage, const BatchStatistics& batch) const {
    constexpr double kMinStd = 1e-3;
    const double variance = std::max(0.0, batch.squaredAdvantage - batch.advantage * batch.advantage);
    // A batch of one tour has no standard deviation.
    const bool isSingleTour = config.learning.batchSize * config.getMaxRolloutCount() == 1;
    advantageMoments[0] = meanAdvantage;
    advantageMoments[1] = isSingleTour ? 1 : std::max(kMinStd, std::sqrt(variance));
  }

  Gradient computeGradient(std::int64_t stepNumber, bool isNormalised, bool isImitation = false,
                           UpdateRecorder* recorder = nullptr) try {
    if (isImitation && stepImitation) {
      Gradient gradient = stepImitation->computeGradient(plan, stepNumber);
      if (recorder != nullptr) recorder->observeStates(stepImitation->getLastBatch());
      return gradient;
    }
    const auto batch = generateTrainingBatch(config, stepNumber);
    GradientRequest request{stepNumber, plan.computeEpsilon(stepNumber)};
    request.isImitation = isImitation;
    if (isNormalised) {
      request.advantageMean = advantageMoments[0].item<double>();
      request.advantageStd = advantageMoments[1].item<double>();
    }
    if (recorder != nullptr) recorder->observeTours(batch, request);
    return policy->getCapabilities().capturesSteps
               ? capturedGradient(config, batch, request)
               : computePolicyGradient(config, *policy, *baseline, batch, request);
  } catch (const c10::OutOfMemoryError&) {
    capturedGradient.reset();
    const std::int64_t batchSize = findFittingBatchSize(config, *policy, isImitation);
    if (batchSize == 0)
      throw OutOfDeviceMemory("device: the GPU has too little free memory, even for --batch-size 1");
    throw OutOfDeviceMemory("batch-size: {} does not fit in the GPU's free memory; --batch-size {} does",
                            config.learning.batchSize, batchSize);
  }

  bool hasAdvantageMoments() const { return advantageMoments[1].item<double>() > 0; }

  // The first reinforcement step of a stage has no previous step, so the moments come from an extra batch
  // that updates no weight.
  void initialiseAdvantageMoments() {
    const BatchStatistics batch = computeGradient(0, false).statistics;
    baseline->updateBaseline(0, batch.length, *policy, config);
    storeAdvantageMoments(config.learning.baseline == BaselineKind::MovingAverage ? 0 : batch.advantage,
                          batch);
  }

  Plan plan;
  std::shared_ptr<const InstanceStore> trainingData;  // keeps it in the cache
  std::int64_t imitationStepCount = 0;                // imitation steps, in which the critic is not updated
  Config config;                                      // of the current step
  std::unique_ptr<Policy> policy;
  std::unique_ptr<Baseline> baseline;
  Optimiser policyOptimiser;
  Optimiser criticOptimiser;
  Weights normaliser;
  Tensor advantageMoments;  // mean and standard deviation
  CapturedGradient capturedGradient;
  std::optional<StepImitation> stepImitation;
};

Learner::Learner(const Plan& plan, const std::optional<Model>& origin, const Operations* operations) {
  plan.checkEachConfig(checkTrainable);
  if (origin) checkForkable(plan.getInitialConfig(), origin->getConfig());
  impl_ = std::make_unique<Impl>(
      plan, origin, operations != nullptr ? *operations : selectOperations(plan.getInitialConfig().runtime));
}

Learner::~Learner() = default;

void Learner::setPlan(const Plan& plan) { impl_->plan = plan; }

StepResult Learner::trainStep(std::int64_t stepNumber, double learningRateScale, double budgetFraction,
                              UpdateRecord* record) {
  impl_->setConfig(impl_->plan.getConfigAt(stepNumber));
  const Config& config = impl_->config;
  const bool isImitation =
      budgetFraction < config.learning.imitationFraction || !config.learning.usesReinforcement();
  const bool usesBaseline = !isImitation && config.learning.loss == LossKind::Reinforce;
  if (usesBaseline && (!impl_->hasAdvantageMoments() || impl_->plan.findStageStart(stepNumber) == stepNumber))
    impl_->initialiseAdvantageMoments();
  std::optional<UpdateRecorder> recorder;
  if (record != nullptr) {
    *record = {stepNumber, config, isImitation};
    recorder.emplace(*record, *impl_->policy, *impl_->baseline);
  }
  const Gradient gradient =
      impl_->computeGradient(stepNumber, usesBaseline && config.learning.normaliseAdvantage, isImitation,
                             recorder ? &*recorder : nullptr);
  const BatchStatistics& batch = gradient.statistics;
  if (!std::isfinite(batch.actorLoss + batch.criticLoss + gradient.policyNorm + gradient.criticNorm)) {
    throw Diverged("the loss is no longer finite at step " + std::to_string(stepNumber));
  }

  if (recorder) recorder->recordBeforeUpdate(gradient);
  const int threads = config.runtime.getThreadCount();
  const auto computeClipScale = [&](double norm) {
    return config.learning.gradientClip > 0 && norm > config.learning.gradientClip
               ? config.learning.gradientClip / norm
               : 1;
  };
  impl_->policyOptimiser.applyGradients(
      gradient.policy,
      {stepNumber, computeClipScale(gradient.policyNorm), config.learning.learningRate * learningRateScale,
       config.learning.muonLearningRate * learningRateScale},
      threads);
  impl_->imitationStepCount += isImitation ? 1 : 0;
  if (usesBaseline) {
    impl_->criticOptimiser.applyGradients(
        gradient.critic,
        {stepNumber - impl_->imitationStepCount, computeClipScale(gradient.criticNorm),
         config.learning.criticLearningRate * learningRateScale},
        threads);
    impl_->baseline->updateBaseline(stepNumber, batch.length, *impl_->policy, config);
    impl_->storeAdvantageMoments(batch.advantage, batch);
  }
  if (recorder) recorder->recordAfterUpdate();
  return {batch.length, batch.actorLoss,
          config.learning.usesCritic() && !isImitation ? std::optional(batch.criticLoss) : std::nullopt,
          batch.entropy, gradient.policyNorm};
}

Model Learner::getSnapshot() const {
  return Model(impl_->config, *impl_->policy,
               impl_->config.learning.usesCritic() ? impl_->baseline.get() : nullptr);
}

TensorFile Learner::save() const {
  TensorFile file = getSnapshot().save();
  for (const auto& [prefix, weights] : impl_->listTrainingState()) weights->save(file, prefix);
  file.metadata[kImitationStepsKey] = std::to_string(impl_->imitationStepCount);
  return file;
}

void Learner::restore(const TensorFile& file) {
  const Model model(file);
  prefixErrorsWithSource(file.source,
                         [&] { checkForkable(impl_->plan.getInitialConfig(), model.getConfig()); });
  impl_->setConfig(model.getConfig());
  impl_->policy->getWeights().copyFrom(model.getPolicy().getWeights());
  if (const auto imitationSteps = file.metadata.find(kImitationStepsKey);
      imitationSteps != file.metadata.end())
    impl_->imitationStepCount = parseInteger(imitationSteps->second).value_or(0);
  for (const auto& [prefix, weights] : impl_->listTrainingState()) weights->load(file, prefix);
}

}  // namespace tourlab
