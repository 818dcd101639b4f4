#include <map>

#include "core/config/parameters.h"
#include "core/formats/numpy.h"
#include "core/run/progress.h"
#include "core/support/directory_lock.h"
#include "core/support/statistics.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/training/training_fixture.h"

namespace tourlab {
namespace {

TEST_F(Training, SameSeedAndThreadsRepeatARunExactly) {
  for (const Config& config : testing::listAllTestArchitectures({{"threads", "3"}}))
    EXPECT_TRUE(trainAndCollectOutputs(config) == trainAndCollectOutputs(config));
}

TEST_F(Training, EveryParameterChangesTheResult) {
  // The value to try, and the settings under which it applies.
  const Settings attention{{"preset", "thesis-self-attention"}};
  const Settings stepSettings{{"preset", "step-encoder"},
                              {"heads", "2"},
                              {"step-layers", "1"},
                              {"cities", "40"},
                              {"label-cities", "300"}};
  const Settings tdSettings{{"baseline", "td-critic"}};
  const Settings frozenSettings{{"learning-rate", "0"}, {"embedding", "linear"}};
  const testing::TemporaryDirectory directory;
  const std::string dataPath = directory / "set.npz";
  writeFileAtomically(dataPath, encodeNpz(generateTestSet({Distribution::Ring, 15, 40, 1})));
  const Settings published{{"preset", "attention-model"}};
  const std::map<std::string_view, std::pair<std::string, Settings>> trials{
      {"train-data", {dataPath, {}}},
      {"validation-data", {dataPath, {}}},
      {"test-data", {dataPath, {}}},
      {"graph-context", {"true", published}},
      {"learned-start", {"true", published}},
      {"decoder-bias", {"true", published}},
      {"input-scaling", {"unit-square", {}}},
      {"cities", {"8", {}}},
      {"distribution", {"ring", {}}},
      {"architecture", {"step-encoder", {}}},
      {"step-layers", {"2", stepSettings}},
      {"near-cities", {"3", stepSettings}},
      {"label-cities", {"60", stepSettings}},
      {"label-kicks", {"0", stepSettings}},
      {"label-reuse", {"1", stepSettings}},
      {"embedding", {"linear", {}}},
      {"kernel-size", {"3", {}}},
      {"dropout", {"0.5", {{"embedding", "deep-conv"}}}},
      {"width", {"12", {}}},
      {"encoder-layers", {"1", {}}},
      {"feed-forward", {"8", attention}},
      {"rnn-layers", {"2", {}}},
      {"decoder", {"self-attention", {}}},
      {"glimpses", {"1", {}}},
      {"glimpse-keeps-state", {"false", {{"glimpses", "1"}}}},
      {"heads", {"2", {{"decoder", "self-attention"}}}},
      {"score-clip", {"0", {}}},
      {"distance-prior", {"true", {}}},
      {"local-view", {"true", {{"distance-prior", "true"}}}},
      {"loss", {"preference", {{"rollouts", "3"}}}},
      {"preference-scale", {"1", {{"loss", "preference"}, {"rollouts", "3"}}}},
      {"baseline", {"moving-average", {}}},
      {"batch-size", {"9", {}}},
      {"rollouts", {"2", {}}},
      {"learning-rate", {"0.01", {}}},
      {"critic-learning-rate", {"0.01", {}}},
      {"schedule", {"cosine", {}}},
      {"warmup-steps", {"4", {}}},
      {"gradient-clip", {"0.01", {}}},
      {"entropy-bonus", {"1", {}}},
      {"normalise-advantage", {"false", {}}},
      {"selection", {"epsilon-greedy", {}}},
      {"epsilon", {"0.3", {}}},
      {"epsilon-decay", {"0.5", {{"epsilon", "0.5"}}}},
      {"discount", {"0.5", tdSettings}},
      {"td-lambda", {"0", tdSettings}},
      {"average-decay", {"0.1", {{"baseline", "moving-average"}}}},
      {"challenge-steps",
       {"20",
        {{"baseline", "greedy-rollout"},
         {"steps", "80"},
         {"learning-rate", "0.02"},
         {"checkpoint-steps", "0"}}}},
      {"least-cities", {"4", {}}},
      {"normalisation", {"instance", attention}},
      {"decoder-feed-forward", {"8", attention}},
      {"taught-share", {"0.5", {}}},
      {"teacher-kicks", {"0", {{"taught-share", "1"}, {"cities", "40"}}}},
      {"optimiser", {"muon", {}}},
      {"muon-rate", {"0.1", {{"optimiser", "muon"}}}},
      {"steps", {"5", {}}},
      {"seconds", {"1e-9", {}}},
      {"patience", {"1", frozenSettings}},
      {"least-improvement",
       {"99", {{"patience", "3"}, {"steps", "40"}, {"batch-size", "64"}, {"validation-size", "99"}}}},
      {"validation-steps", {"3", {}}},
      {"validation-size", {"9", {}}},
      {"test-size", {"9", {}}},
      {"test-seed", {"5", {}}},
      {"reference", {"exact", {}}},
      {"checkpoint-steps", {"2", {}}},
      {"seed", {"2", {}}},
      // These two change only the rounding.
      {"threads", {"1", {}}},
      {"kernels", {"aten", {}}}};
  std::map<Settings, decltype(trainAndCollectOutputs(Config()))> outputsByContext;
  for (const Parameter& parameter : listParameters()) {
    // `device` has one value, and `precision` depends on the processor: see LinearInBfloat16.
    if (parameter.key == "device" || parameter.key == "precision") continue;
    // `make readers` loads its event files.
    if (parameter.key == "tensorboard") continue;
    ASSERT_TRUE(trials.contains(parameter.key)) << parameter.key << " needs a trial here";
    const auto& [value, context] = trials.at(parameter.key);
    Config changed = makeTinyConfig(context);
    parameter.parseValue(changed, value);
    EXPECT_TRUE(parameter.isApplicable(changed)) << parameter.key;
    if (!outputsByContext.contains(context))
      outputsByContext.emplace(context, trainAndCollectOutputs(makeTinyConfig(context)));
    EXPECT_FALSE(outputsByContext.at(context) == trainAndCollectOutputs(changed)) << parameter.key;
  }
}

TEST_F(Training, ParameterThatDoesNotApplyChangesNothing) {
  for (const Config& config :
       {makeTinyConfig({{"embedding", "linear"}, {"baseline", "shared"}, {"rollouts", "3"}}),
        testing::makeTinyStepEncoderConfig({{"taught-share", "0.5"}})}) {
    Config changed = config;
    for (const Parameter& parameter : listParameters()) {
      if (!parameter.isApplicable(config)) parameter.field.set(changed, parameter.field.maxValue);
    }
    EXPECT_NE(changed, config);
    EXPECT_TRUE(trainAndCollectOutputs(changed) == trainAndCollectOutputs(config));
  }
}

TEST_F(Training, StoppedRunResumesToTheSameResult) {
  for (const Config& config : testing::listAllTestArchitectures({{"epsilon", "0.2"}, {"steps", "9"}})) {
    const RunDirectory run = createRun(config);
    EXPECT_EQ(trainUntil(run, 4).status, Status::Interrupted);
    EXPECT_EQ(trainUntil(run).status, Status::Finished);
    const auto uninterrupted = trainAndCollectOutputs(config);
    EXPECT_EQ(readMetricsWithoutTimes(run), std::get<0>(uninterrupted));
    EXPECT_TRUE(readSafetensors(run.getLastCheckpointPath()).tensors == std::get<1>(uninterrupted));
  }
}

TEST_F(Training, BestModelIsChosenOnValidationAndScoredOnTheWholeTestSet) {
  // A rate this high makes the policy worse again before the end.
  const Config config = makeTinyConfig(
      {{"steps", "60"}, {"learning-rate", "0.3"}, {"schedule", "constant"}, {"test-size", "300"}});
  const RunDirectory run = createRun(config);
  const RunResult result = trainUntil(run);
  const auto rows = readMetrics(run.getMetricsFile());
  const MetricsRow best =
      std::ranges::min(rows, {}, [](const MetricsRow& row) { return row.validationLength.value_or(1e9); });
  EXPECT_LT(best.step, 60);
  EXPECT_EQ(result.bestStep, best.step);

  const Model model = run.loadModel();
  const auto computeMeanLength = [&](const std::vector<Instance>& set) {
    return computeMean(computeTourLengths(set, model.solve(set)));
  };
  EXPECT_EQ(best.validationLength, computeMeanLength(generateValidationSet(config)));
  EXPECT_EQ(run.readResult().value().test.value().length,
            computeMeanLength(generateTestSet({Distribution::Uniform, 7, 300, 1234})));
}

TEST_F(Training, GapsAreAgainstTheSameInstancesOptima) {
  const RunDirectory run = createRun(makeTinyConfig());
  trainUntil(run);
  double optimum = 0;
  for (const Instance& instance : generateValidationSet(run.getConfig()))
    optimum += testing::computeBruteForceOptimum(instance) / 8;
  const auto rows = testing::parseCsvRows(readFile(run.getMetricsFile()));
  ASSERT_EQ(rows.size(), 7);
  for (const int step : {1, 2, 4, 6})
    EXPECT_NEAR(std::stod(rows[step][8]), 100 * (std::stod(rows[step][7]) / optimum - 1), 1e-9);
  EXPECT_EQ(rows[3][7] + rows[3][8], "");
}

TEST_F(Training, StopsEarlyAfterPatienceValidationsWithoutImprovement) {
  const RunResult result = trainUntil(createRun(makeTinyConfig(
      {{"learning-rate", "0"}, {"embedding", "linear"}, {"patience", "3"}, {"steps", "100"}})));
  EXPECT_EQ(result.status, Status::StoppedEarly);
  EXPECT_EQ(result.steps, 6);

  const Config config = makeTinyConfig({{"patience", "2"}, {"least-improvement", "10"}});
  Progress progress;
  for (const double length : {10.0, 9.5, 8.9, 8.8}) {
    ++progress.step;
    EXPECT_TRUE(progress.recordValidation(length, config));
    EXPECT_FALSE(progress.shouldStopEarly(config));
  }
  EXPECT_TRUE(progress.recordValidation(8.7, config))
      << "an improvement below the minimum still updates the best model";
  EXPECT_TRUE(progress.shouldStopEarly(config));
}

TEST_F(Training, DivergedRunKeepsFiniteCheckpoint) {
  for (Config config :
       testing::listAllTestArchitectures({{"learning-rate", "1e30"}, {"checkpoint-steps", "1"}})) {
    for (const int validationSteps : {0, 2}) {
      config.evaluation.validationInterval = validationSteps;
      const RunDirectory run = createRun(config);
      const RunResult result = trainUntil(run);
      EXPECT_EQ(result.status, Status::Diverged);
      EXPECT_CONTAINS(result.formatSummary(), "no longer finite");
      EXPECT_TRUE(run.loadModel().isFinite());
    }
  }
}

TEST_F(Training, PruningKeepsEarlyCheckpointsDense) {
  const RunDirectory run =
      createRun(makeTinyConfig({{"steps", "120"}, {"checkpoint-steps", "1"}, {"validation-steps", "0"}}));
  trainUntil(run);
  const std::vector<std::int64_t> keptSteps = run.listCheckpointSteps();
  ASSERT_EQ(keptSteps.size(), 100);
  EXPECT_EQ(keptSteps[60], 60);
  EXPECT_EQ(keptSteps.back(), 120);

  // A day of the largest preset, of which 30 checkpoints fit.
  std::vector<std::int64_t> steps;
  for (std::int64_t step = 0; step <= 2'000'000; step += 250) {
    steps.push_back(step);
    for (const std::int64_t prunedStep : selectStepsToPrune(steps, 30)) std::erase(steps, prunedStep);
  }
  ASSERT_EQ(steps.size(), 30);
  EXPECT_EQ(steps[1], 250);
  EXPECT_EQ(steps.back(), 2'000'000);
  for (std::size_t i = 2; i < steps.size(); ++i) EXPECT_LE(steps[i], 2 * steps[i - 1]);
}

TEST_F(Training, StepBudgetReplacesExhaustedTimeBudget) {
  const RunDirectory run = createRun(makeTinyConfig({{"steps", "0"}, {"seconds", "1e-9"}}));
  EXPECT_CONTAINS(trainUntil(run).formatSummary(), "Finished after 1 step in ");
  EXPECT_EQ(trainUntil(run, -1, {{"steps", "4"}}).steps, 4);
}

TEST_F(Training, ScheduleUsesTheLargerBudgetFraction) {
  Config config = makeTinyConfig({{"steps", "100"}, {"seconds", "10"}, {"warmup-steps", "10"}});
  EXPECT_DOUBLE_EQ(computeLearningRateScale(config, 1, 0), 0.1);
  EXPECT_DOUBLE_EQ(computeLearningRateScale(config, 51, 1), 0.5);
  EXPECT_DOUBLE_EQ(computeLearningRateScale(config, 51, 7.5), 0.25);
  config.learning.schedule = Schedule::Cosine;
  EXPECT_NEAR(computeLearningRateScale(config, 76, 0), 0.1464, 1e-4);
}

TEST_F(Training, FinishedRunCanBeExtendedButNotRecreatedOrTrainedTwice) {
  const RunDirectory run = createRun(makeTinyConfig());
  trainUntil(run);
  const std::string metrics = readFile(run.getMetricsFile());
  EXPECT_EQ(trainUntil(run).status, Status::Finished);
  EXPECT_INPUT_ERROR(RunDirectory::create(run.getPath(), makeTinyConfig()), "already exists");
  EXPECT_INPUT_ERROR(trainUntil(run, -1, {{"steps", "3"}}),
                     "steps: must be at least the 6 already taken, got 3");
  {
    const DirectoryLock other(run.getPath());
    EXPECT_INPUT_ERROR(trainUntil(run), "another process");
  }
  EXPECT_EQ(readFile(run.getMetricsFile()), metrics);

  EXPECT_EQ(trainUntil(run, -1, {{"steps", "10"}}).steps, 10);
  EXPECT_TRUE(readFile(run.getMetricsFile()).starts_with(metrics));
  EXPECT_CONTAINS(readFile(run.getPath() / "edits.csv"), "\n6,steps,6,10\n");
}

}  // namespace
}  // namespace tourlab
