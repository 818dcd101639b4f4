// Edits during a run, forks, and what other processes see of a run.

#include <thread>

#include "core/config/config_file.h"
#include "core/run/model_source.h"
#include "core/run/run_summary.h"
#include "core/support/directory_lock.h"
#include "tests/core/training/training_fixture.h"

namespace tourlab {
namespace {

class Tuning : public Training {
 protected:
  // Sends the edits as the window does, after a step.
  static RunResult trainWithEdits(const RunDirectory& run, std::int64_t afterStep, const Settings& edits) {
    TrainingControl control;
    const auto onStep = [&](const MetricsRow& row, const Learner&) {
      if (row.step == afterStep) control.edit(edits);
    };
    return train(run.getPath(), control, {.onStep = onStep});
  }
};

TEST_F(Tuning, NextStepUsesEachLiveEditAndTheConfigFileReplaysIt) {
  const std::map<std::string_view, std::string> values{
      {"cities", "9"},           {"least-cities", "4"},  {"score-clip", "2"},
      {"batch-size", "5"},       {"rollouts", "2"},      {"learning-rate", "0.05"},
      {"muon-rate", "0.1"},      {"schedule", "cosine"}, {"critic-learning-rate", "0.1"},
      {"gradient-clip", "1e-9"}, {"entropy-bonus", "3"}, {"selection", "epsilon-greedy"},
      {"epsilon", "0.9"},        {"epsilon-decay", "0"}, {"steps", "9"},
      {"seconds", "1e6"},        {"patience", "1"},      {"least-improvement", "0"}};
  const Config config = makeTinyConfig(
      {{"optimiser", "muon"}, {"epsilon", "0.3"}, {"least-improvement", "99"}, {"steps", "8"}});
  const auto uneditedRows = std::get<0>(trainAndCollectOutputs(config));
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.isLive()) continue;
    const RunDirectory run = createRun(config);
    trainWithEdits(run, 3, {{std::string(parameter.key), values.at(parameter.key)}});
    const auto edited = readMetricsWithoutTimes(run);
    EXPECT_TRUE(std::equal(uneditedRows.begin(), uneditedRows.begin() + 4, edited.begin())) << parameter.key;
    EXPECT_EQ(RunDirectory::open(run.getPath()).getPlan().getEdits().size(), 1) << parameter.key;
    // A rate shows in the row after the step that used it. These two limits are not reached in so short a
    // run.
    EXPECT_TRUE(parameter.key == "least-improvement" || parameter.key == "seconds" || edited.size() < 6 ||
                edited[5] != uneditedRows[5])
        << parameter.key;
    EXPECT_EQ(std::get<0>(trainAndCollectOutputs(parsePlan(readFile(run.getConfigFile()), "config"))), edited)
        << parameter.key;
  }
}

TEST_F(Tuning, EditedRateAppliesToTheVeryNextStep) {
  const RunDirectory run = createRun(makeTinyConfig({{"embedding", "linear"}, {"checkpoint-steps", "1"}}));
  trainWithEdits(run, 3, {{"learning-rate", "0"}});
  const auto readWeights = [&](int step) {
    return readSafetensors(run.getStepCheckpointPath(step)).tensors.at("policy.decoder.v");
  };
  EXPECT_FALSE(readWeights(3) == readWeights(2));
  EXPECT_TRUE(readWeights(4) == readWeights(3));
}

TEST_F(Tuning, CityCountEditRestartsValidationAndKeepsTheStageBest) {
  const Config config =
      makeTinyConfig({{"steps", "9"}, {"patience", "3"}, {"cities", "5"}, {"least-improvement", "99"}});
  const RunDirectory run = createRun(config);
  const RunResult result = trainWithEdits(run, 4, {{"cities", "8"}});
  EXPECT_EQ(result.steps, 9) << "without the reset, early stopping would end the run at step 5";
  EXPECT_GE(result.bestStep, 5) << "though every tour of 8 cities is longer";
  EXPECT_EQ(Model(readSafetensors(run.getStageBestCheckpointPath(4))).getConfig().problem.cityCount, 5);
  for (const MetricsRow& row : readMetrics(run.getMetricsFile())) {
    if (row.step != 4 && row.step != 5) continue;
    double optimum = 0;
    for (const Instance& instance :
         generateValidationSet(makeTinyConfig({{"cities", row.step == 4 ? "5" : "8"}})))
      optimum += testing::computeBruteForceOptimum(instance) / 8;
    EXPECT_NEAR(row.validationGap.value(), computeGapPercent(row.validationLength.value(), optimum), 1e-9);
  }

  const Plan plan = RunDirectory::open(run.getPath()).getPlan();
  for (const int stop : {3, 4, 5}) {
    const RunDirectory stopped = createRun(plan);
    trainUntil(stopped, stop);
    trainUntil(stopped);
    EXPECT_EQ(readMetricsWithoutTimes(stopped), readMetricsWithoutTimes(run)) << stop;
    EXPECT_EQ(readFile(stopped.getStageBestCheckpointPath(4)), readFile(run.getStageBestCheckpointPath(4)));
  }
}

TEST_F(Tuning, InvalidEditIsRejectedAndTrainingContinues) {
  const Config config = makeTinyConfig({{"baseline", "shared"}, {"rollouts", "3"}});
  for (const auto& [edit, expectedMessage] : std::vector<std::pair<Settings, std::string>>{
           {{{"learning-rate", "1"}, {"width", "8"}}, "width: cannot change"},
           {{{"rollouts", "1"}}, "rollouts:"}}) {
    const RunDirectory run = createRun(config);
    TrainingControl control;
    control.edit(edit);
    std::string errorMessage;
    train(run.getPath(), control,
          {.onEdited = [&](const RunDirectory&, const auto& reason) { errorMessage = reason.value_or(""); }});
    EXPECT_CONTAINS(errorMessage, expectedMessage);
    EXPECT_EQ(readMetricsWithoutTimes(run), std::get<0>(trainAndCollectOutputs(config)));
  }
}

TEST_F(Tuning, ResumeKeepsBothGivenBudgetsAndRejectsAnExhaustedOne) {
  const RunDirectory run = createRun(makeTinyConfig());
  trainUntil(run, 3);
  EXPECT_INPUT_ERROR(trainUntil(run, -1, {{"seconds", "1e-9"}}), "seconds: must be at least the");
  EXPECT_EQ(trainUntil(run, -1, {{"steps", "6"}, {"seconds", "1e6"}}).steps, 6);
}

TEST_F(Tuning, BestCheckpointIsRestoredFromTheLastAfterAKill) {
  const RunDirectory validated = createRun(makeTinyConfig({{"checkpoint-steps", "0"}}));
  TrainingControl control;
  const auto throwError = [](const MetricsRow&, const Learner&) { throw std::runtime_error("crash"); };
  EXPECT_THROW(train(validated.getPath(), control, {.onStep = throwError}), std::runtime_error);
  EXPECT_EQ(readSafetensors(validated.getLastCheckpointPath()).metadata.at("tourlab.step"), "1");
  // Simulates a kill between the writes of the last and the best checkpoint.
  const std::string best = readFile(validated.getBestCheckpointPath());
  std::filesystem::remove(validated.getBestCheckpointPath());
  control.stop();
  train(validated.getPath(), control);
  EXPECT_EQ(readFile(validated.getBestCheckpointPath()), best);
}

TEST_F(Tuning, ControlsFromAnotherThreadLoseNoEdit) {
  const RunDirectory run =
      createRun(makeTinyConfig({{"steps", "100000000"}, {"threads", "1"}, {"checkpoint-steps", "0"}}));
  TrainingControl control;
  std::atomic<std::int64_t> steps = 0;
  control.pause();
  std::jthread trainer([&] {
    train(run.getPath(), control,
          {.onStep = [&](const MetricsRow& row, const Learner&) { steps = row.step; }});
  });
  for (int round = 1; round <= 20; ++round) {
    const std::int64_t before = steps;
    control.edit({{"batch-size", std::to_string(8 + round)}});
    round % 2 == 0 ? control.resume() : control.stepOnce();
    while (steps == before) std::this_thread::yield();
    control.pause();
  }
  control.edit({{"epsilon", "0.5"}});
  control.stop();
  trainer.join();
  const RunDirectory stopped = RunDirectory::open(run.getPath());
  EXPECT_EQ(stopped.getConfig().learning.batchSize, 28);
  EXPECT_EQ(stopped.getConfig().learning.epsilon, 0.5);
  const RunDirectory replayed = createRun(stopped.getPlan());
  trainUntil(replayed, steps);
  EXPECT_TRUE(readSafetensors(replayed.getLastCheckpointPath()).tensors ==
              readSafetensors(run.getLastCheckpointPath()).tensors);
}

TEST_F(Tuning, ForkStartsFromItsOriginsPolicyAndCritic) {
  const RunDirectory parent = createRun(makeTinyConfig({{"taught-share", "0.5"}}));
  trainUntil(parent);
  const NamedModel origin = ModelSource::fromFile(parent.getStepCheckpointPath(6)).load();
  const RunDirectory fork = createRun(makeTinyConfig({{"cities", "9"}, {"seed", "5"}}), origin);
  trainUntil(fork);
  EXPECT_TRUE(readSafetensors(fork.getStepCheckpointPath(0)).tensors == origin.model.save().tensors);
  EXPECT_EQ(RunDirectory::open(fork.getPath()).getLabel(), "2 (taught)");
  EXPECT_EQ(RunDirectory::open(fork.getPath()).getLabels().forkedFrom, "1/step-000000006 (taught)");
  EXPECT_INPUT_ERROR(createRun(makeTinyConfig({{"glimpses", "1"}}), origin),
                     "glimpses: the checkpoint's weights are for 0, not 1");
}

TEST_F(Tuning, CorruptOrForeignLastCheckpointIsRejectedByName) {
  const RunDirectory run = createRun(makeTinyConfig());
  const RunDirectory other = createRun(makeTinyConfig({{"batch-size", "9"}}));
  for (const RunDirectory& each : {run, other}) trainUntil(each, 3);
  const std::string metrics = readFile(run.getMetricsFile());
  std::string corrupt = readFile(run.getLastCheckpointPath());
  corrupt.back() ^= 1;
  TensorFile newer = readSafetensors(run.getLastCheckpointPath());
  newer.metadata["tourlab.config"] = "format = 99";
  for (const auto& each : std::vector<std::pair<std::string, std::string>>{
           {corrupt, "checksum"},
           {readFile(other.getLastCheckpointPath()), "from another run"},
           {encodeSafetensors(newer), "newer TourLab"}}) {
    writeFileAtomically(run.getLastCheckpointPath(), each.first);
    EXPECT_INPUT_ERROR(trainUntil(run), "last.safetensors: ");
    EXPECT_INPUT_ERROR(trainUntil(run), each.second);
    EXPECT_EQ(readFile(run.getMetricsFile()), metrics);
  }
}

TEST_F(Tuning, IncrementalReadMatchesFullReadAfterAppendAndRewrite) {
  const RunDirectory run = createRun(makeTinyConfig({{"steps", "7"}, {"validation-steps", "5"}}));
  trainUntil(run, 6);
  const std::string fullText = readFile(run.getMetricsFile());
  MetricsCursor cursor;
  std::vector<MetricsRow> rows;
  for (std::size_t size = 0; size <= fullText.size(); size += size + 13 > fullText.size() ? 1 : 13) {
    writeFileAtomically(run.getMetricsFile(), fullText.substr(0, size));
    updateMetrics(run.getMetricsFile(), cursor, rows);
    ASSERT_EQ(formatMetricsCsv(rows), formatMetricsCsv(readMetrics(run.getMetricsFile())));
  }
  EXPECT_EQ(formatMetricsCsv(rows), fullText);
  const MetricsRow latest = readLatestMetrics(run.getMetricsFile());
  EXPECT_EQ(latest.step, 6);
  EXPECT_EQ(latest.validationLength, rows[4].validationLength);

  std::vector<MetricsRow> changed = rows;
  changed[0].validationGap = 1;
  writeFileAtomically(run.getMetricsFile(), formatMetricsCsv(changed));
  updateMetrics(run.getMetricsFile(), cursor, rows);
  EXPECT_EQ(formatMetricsCsv(rows), formatMetricsCsv(changed));
}

TEST_F(Tuning, SummariesListLockedAndCorruptRuns) {
  const RunDirectory finished = createRun(makeTinyConfig());
  const RunDirectory locked = createRun(makeTinyConfig());
  const RunDirectory corruptRun = createRun(makeTinyConfig());
  trainUntil(finished);
  writeFileAtomically(corruptRun.getConfigFile(), "cities = [");
  const DirectoryLock lock(locked.getPath());
  const auto readSummary = [&](const RunDirectory& run, std::span<const RunSummary> earlier = {}) {
    const auto all = summariseRuns(listRuns(run.getPath().parent_path()), earlier);
    EXPECT_EQ(all.size(), 3);
    return *std::ranges::find(all, run.getPath(), &RunSummary::path);
  };
  EXPECT_TRUE(readSummary(locked).isTraining);
  EXPECT_CONTAINS(readSummary(corruptRun).errorMessage, "config.toml: line 1");
  const RunSummary before = readSummary(finished);
  EXPECT_EQ(before.latestRow.step, 6);
  RunLabels{"東京 \"=1+1\""}.write(finished.getPath());
  EXPECT_EQ(readSummary(finished, {&before, 1}).getLabel(), "東京 \"=1+1\"");
  writeFileAtomically(RunLabels::getFilePath(finished.getPath()), "{");
  EXPECT_CONTAINS(readSummary(finished).directory.value().getLabels().note, "labels.json is corrupt");
}

}  // namespace
}  // namespace tourlab
