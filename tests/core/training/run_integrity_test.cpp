// Corrupt, foreign and missing files in a run directory, and the states that a kill can leave.

#include <atomic>
#include <map>
#include <thread>

#include "core/evaluation/reference_cache.h"
#include "core/run/run_validation.h"
#include "core/support/directory_lock.h"
#include "core/training/run_replacement.h"
#include "tests/core/training/training_fixture.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

std::map<fs::path, std::string> readDirectory(const fs::path& directory) {
  std::map<fs::path, std::string> contents;
  for (const auto& entry : fs::recursive_directory_iterator(directory))
    contents[entry.path()] = entry.is_directory() ? "" : readFile(entry.path());
  return contents;
}

void replaceText(const fs::path& file, const std::string& oldText, const std::string& newText) {
  std::string text = readFile(file);
  writeFileAtomically(file, text.replace(text.find(oldText), oldText.size(), newText));
}

class RunIntegrity : public Training {
 protected:
  static Config makeSerialConfig(Settings changes = {}) {
    changes.emplace_back("threads", "1");
    return makeTinyConfig(changes);
  }

  RunDirectory copyRun(const fs::path& source) {
    const fs::path path = copies_ / std::to_string(++copyCount_);
    fs::copy(source, path, fs::copy_options::recursive);
    return RunDirectory::open(path);
  }
  RunDirectory copyFixture(const std::string& name) {
    return copyRun(testing::getSourceDirectory() / "tests/data" / name);
  }

  static void expectRejectedAndUnchanged(const RunDirectory& run, const std::string& expectedMessage) {
    const auto before = readDirectory(run.getPath());
    EXPECT_INPUT_ERROR(trainUntil(run, -1, {{"steps", "40"}}), expectedMessage);
    EXPECT_TRUE(readDirectory(run.getPath()) == before) << expectedMessage;
  }

 private:
  testing::TemporaryDirectory copies_;
  int copyCount_ = 0;
};

TEST_F(RunIntegrity, EditedRunOfVersion030OpensAndResumes) {
  const RunDirectory run = copyFixture("format-2-edited-run");
  const ValidatedRun validated = validateRun(run.getPath());
  EXPECT_EQ(validated.progress.step, 18);
  EXPECT_EQ(validated.progress.bestStep, 8);
  EXPECT_EQ(run.getPlan().getEdits().size(), 7);
  EXPECT_EQ(run.getPlan().listStageStarts(), (std::vector<std::int64_t>{1, 7}));
  const std::vector<MetricsRow> storedRows = readMetrics(run.getMetricsFile());

  EXPECT_EQ(trainUntil(run).status, Status::Finished);
  const std::vector<MetricsRow> rows = readMetrics(run.getMetricsFile());
  ASSERT_EQ(rows.size(), 30);
  EXPECT_EQ(formatMetricsCsv(std::span(rows).first(18)), formatMetricsCsv(std::span(storedRows).first(18)));
  // Version 0.3.0 had taken step 19 before it was killed.
  EXPECT_NEAR(rows[18].result.gradientNorm, storedRows[18].result.gradientNorm, 1e-3);
  EXPECT_EQ(validateRun(run.getPath()).digests.policies.size(), 6);
}

TEST_F(RunIntegrity, MissingLastCheckpointIsRejectedAndTheBestModelStillLoads) {
  const RunDirectory finished = createRun(makeSerialConfig());
  trainUntil(finished);
  for (const fs::path& source : {finished.getPath(), copyFixture("format-1-run").getPath(),
                                 copyFixture("format-2-edited-run").getPath()}) {
    const RunDirectory run = copyRun(source);
    fs::remove(run.getLastCheckpointPath());
    expectRejectedAndUnchanged(run, "last.safetensors: is missing, so the run cannot be resumed; fork");
    EXPECT_TRUE(loadBestModel(run.getPath()).save().tensors ==
                readSafetensors(run.getBestCheckpointPath()).tensors);
  }
  // The metrics alone show that a checkpoint existed.
  fs::remove_all(finished.getLastCheckpointPath().parent_path());
  fs::remove(RunDirectory::getResultPath(finished.getPath()));
  expectRejectedAndUnchanged(finished, "last.safetensors: is missing");
}

TEST_F(RunIntegrity, CorruptFilesAreRejectedByName) {
  const RunDirectory original = createRun(makeSerialConfig({{"steps", "4"}}));
  trainUntil(original);
  const auto rows = testing::parseCsvRows(readFile(original.getMetricsFile()));
  const std::vector<std::tuple<std::string, std::string, std::string, std::string>> corruptions{
      {"metrics.csv", rows[2][2], "abc", "metrics.csv: line 3: train_length: expected a number"},
      {"metrics.csv", rows[2][2], "1.5", "rows up to step 4 were changed"},
      {"metrics.csv", "train_length,actor_loss", "actor_loss,train_length", "line 1: expected the header"},
      {"metrics.csv", "\n2,", "\n3,", "line 3: expected step 2, got 3"},
      {"metrics.csv", ",,,", ",,,,", "line 4: expected 11 cells, got 12"},
      {"config.toml", "seed = 1\n", "seed = 2\n", "seed is 1 at step 4, but config.toml gives 2"},
      {"config.toml", "\nsteps = 4", "\nsteps = 5", "steps is 4 at step 4"},
      {"result.toml", "steps = 4", "steps = 3", "result.toml and "}};
  for (const auto& [file, oldText, newText, expectedMessage] : corruptions) {
    const RunDirectory run = copyRun(original.getPath());
    replaceText(run.getPath() / file, oldText, newText);
    expectRejectedAndUnchanged(run, expectedMessage);
  }
  fs::remove(original.getBestCheckpointPath());
  expectRejectedAndUnchanged(original, "best.safetensors: is missing");
  EXPECT_INPUT_ERROR(loadBestModel(original.getPath()), "best.safetensors: is missing");
}

TEST_F(RunIntegrity, TruncationAtAnyLineIsRejected) {
  const RunDirectory run = copyFixture("format-2-run");
  for (const char* name : {"config.toml", "metrics.csv", "result.toml"}) {
    const std::string text = readFile(run.getPath() / name);
    for (std::size_t size = 0; size < text.size(); size = text.find('\n', size) + 1) {
      writeFileAtomically(run.getPath() / name, text.substr(0, size));
      EXPECT_INPUT_ERROR(validateRun(run.getPath()), name) << size;
    }
    writeFileAtomically(run.getPath() / name, text);
  }
  // No checkpoint depends on this edit yet, so only edits.csv shows that it was lost.
  const RunDirectory edited = copyFixture("format-2-edited-run");
  const std::string config = readFile(edited.getConfigFile());
  writeFileAtomically(edited.getConfigFile(), config.substr(0, config.rfind("[[edits]]")));
  expectRejectedAndUnchanged(edited, "lacks the edit entropy-bonus = 0.05 after step 18");
}

TEST_F(RunIntegrity, FilesFromAForkWithTheSameConfigAreRejected) {
  Plan plan(makeSerialConfig({{"checkpoint-steps", "5"}}));
  plan.addEdits(3, {{"cities", "8"}});
  const auto trainFork = [&](const char* originSeed) {
    const Learner origin(makeSerialConfig({{"seed", originSeed}}));
    RunDirectory fork = createRun(plan, NamedModel{"origin", origin.getSnapshot()});
    trainUntil(fork);
    return fork;
  };
  const RunDirectory original = trainFork("1");
  const RunDirectory other = trainFork("2");
  ASSERT_EQ(readFile(original.getConfigFile()), readFile(other.getConfigFile()));
  for (const fs::path file :
       {"checkpoints/best.safetensors", "checkpoints/last.safetensors",
        "checkpoints/best-until-000000003.safetensors", "checkpoints/origin.safetensors",
        "checkpoints/step-000000005.safetensors", "metrics.csv"}) {
    const RunDirectory run = copyRun(original.getPath());
    fs::copy_file(other.getPath() / file, run.getPath() / file, fs::copy_options::overwrite_existing);
    expectRejectedAndUnchanged(run, file.filename());
    if (file.stem() == "best") {
      EXPECT_INPUT_ERROR(loadBestModel(run.getPath()), "best.safetensors: is from another run");
    }
  }
}

TEST_F(RunIntegrity, BestCheckpointOfAnotherStepIsRejectedWithoutDigests) {
  const RunDirectory run = copyFixture("format-2-edited-run");
  fs::copy_file(run.getStepCheckpointPath(16), run.getBestCheckpointPath(),
                fs::copy_options::overwrite_existing);
  expectRejectedAndUnchanged(run, "best.safetensors: is from another run or step: expected step 8, got 16");
}

TEST_F(RunIntegrity, FailureBeforeTheFirstNewCheckpointRestoresEveryFile) {
  for (const char* name : {"format-1-run", "format-2-run", "format-2-edited-run"}) {
    const RunDirectory run = copyFixture(name);
    const auto before = readDirectory(run.getPath());
    TrainingControl control;
    const auto throwError = [](const MetricsRow&, const Learner&) { throw std::runtime_error("failure"); };
    EXPECT_THROW(train(run.getPath(), control, {.onStep = throwError}, {{"steps", "50"}}),
                 std::runtime_error);
    EXPECT_TRUE(readDirectory(run.getPath()) == before) << name;
  }
}

TEST_F(RunIntegrity, RunKilledBeforeItsFirstCheckpointResumes) {
  const RunDirectory original = createRun(makeSerialConfig());
  trainUntil(original);
  const RunDirectory killed = createRun(makeSerialConfig());
  const std::string metrics = readFile(original.getMetricsFile());
  writeFileAtomically(killed.getMetricsFile(), metrics.substr(0, metrics.find("\n2,") + 1));
  fs::copy_file(original.getStepCheckpointPath(0), killed.getStepCheckpointPath(0));
  trainUntil(killed);
  EXPECT_EQ(readMetricsWithoutTimes(killed), readMetricsWithoutTimes(original));
}

TEST_F(RunIntegrity, StepCheckpointLeftByAKillIsDiscardedOnResuming) {
  const RunDirectory run = copyFixture("format-2-edited-run");
  trainUntil(run, -1, {{"steps", "20"}});
  EXPECT_EQ(run.listCheckpointSteps(), (std::vector<std::int64_t>{0, 8, 16}));
}

TEST_F(RunIntegrity, RunValidatesWhileItIsTraining) {
  Plan plan(makeSerialConfig({{"steps", "40"}, {"validation-steps", "1"}, {"learning-rate", "0.02"}}));
  plan.addEdits(20, {{"cities", "9"}});
  const RunDirectory run = createRun(plan);
  std::atomic<bool> isFinished = false;
  const std::jthread trainer([&] {
    trainUntil(run);
    isFinished = true;
  });
  while (!isFinished) EXPECT_FALSE(validateRun(run.getPath()).isLastCheckpointLost);
  EXPECT_EQ(validateRun(run.getPath()).progress.step, 40);
}

TEST_F(RunIntegrity, OnlyTheSweepRunnerTrainsASweepsRun) {
  const testing::TemporaryDirectory sweep;
  writeFileAtomically(sweep / "sweep.toml", "");
  const RunDirectory run = RunDirectory::create(sweep / "runs/member", makeSerialConfig());
  fs::create_directory_symlink(run.getPath(), sweep / "link");
  TrainingControl control;
  for (const fs::path& path : {run.getPath(), run.getPath() / "", sweep / "link"}) {
    EXPECT_INPUT_ERROR(trainStandaloneRun(path, control), "fork the run");
    EXPECT_INPUT_ERROR(createOrReplaceRun(path, makeSerialConfig(), {}), "belongs to the sweep");
  }
  EXPECT_EQ(trainUntil(run).status, Status::Finished);
}

TEST_F(RunIntegrity, ReplacementKeepsTheOldRunUnlessTheNewOneTrains) {
  const RunDirectory run = copyFixture("format-2-run");
  const auto before = readDirectory(run.getPath());
  EXPECT_INPUT_ERROR(
      createOrReplaceRun(run.getPath(), makeSerialConfig(), NamedModel{"old", run.loadModel()}), "width:");
  EXPECT_THROW(createOrReplaceRun(run.getPath(), makeSerialConfig({{"learning-rate", "1e30"}}), {}),
               std::runtime_error);
  {
    const DirectoryLock lock(run.getPath());
    EXPECT_INPUT_ERROR(createOrReplaceRun(run.getPath(), makeSerialConfig(), {}), "another process");
  }
  EXPECT_TRUE(readDirectory(run.getPath()) == before);
}

TEST_F(RunIntegrity, RunInterruptedDuringItsTestKeepsTheSolvedReferences) {
  const RunDirectory run =
      createRun(makeSerialConfig({{"steps", "1"}, {"test-size", "12"}, {"test-seed", "77"}}));
  TrainingControl control;
  const auto stopHalfway = [&](double fraction) {
    if (fraction >= 0.5) control.stop();
  };
  EXPECT_EQ(train(run.getPath(), control, {.onTesting = stopHalfway}).status, Status::Interrupted);
  const ReferenceCache cache(generateRunTestSet(run.getConfig()), ReferenceSolver::Lk);
  EXPECT_TRUE(cache.findLength(5).has_value());
  EXPECT_FALSE(cache.findLength(11).has_value());
  const RunResult result = trainUntil(run);
  EXPECT_EQ(result.steps, 1);
  EXPECT_TRUE(result.test.has_value());
}

}  // namespace
}  // namespace tourlab
