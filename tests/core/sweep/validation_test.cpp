#include "core/formats/numpy.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// A copy of a sweep that 0.3.0 wrote: 6 cities, 8 steps, learning rates 0.001 and 0.01, and seeds 1 and 2.
class StoredSweepTest : public SweepTest {
 protected:
  static constexpr const char* kFirstRun = "runs/learning-rate=0.001,seed=1";
  static constexpr const char* kFirstScores = "scores/learning-rate=0.001,seed=1.json";

  void SetUp() override { restoreFixture(); }
  void restoreFixture() const {
    fs::remove_all(getSweepPath());
    fs::copy(testing::getSourceDirectory() / "tests/data/format-2-sweep", getSweepPath(),
             fs::copy_options::recursive);
  }
  void replaceText(const std::string& file, std::string_view oldText, std::string_view newText) const {
    std::string content = readFile(getSweepPath() / file);
    writeFileAtomically(getSweepPath() / file,
                        content.replace(content.find(oldText), oldText.size(), newText));
  }
  SweepSchedule resumeWithThreeSeeds() const {
    const SweepDirectory sweep = SweepDirectory::openWithoutValidation(getSweepPath());
    SweepSpec spec = sweep.getSpec();
    spec.extendSeeds(3);
    SweepUpdate update(sweep, spec);
    return SweepRunner(2).runAll(update);
  }
  void expectRejectedAndUnchanged(const std::string& message) const {
    const auto filesBefore = readSweepFiles(getSweepPath());
    EXPECT_INPUT_ERROR(resumeWithThreeSeeds(), message);
    EXPECT_TRUE(readSweepFiles(getSweepPath()) == filesBefore) << message;
  }
};

TEST_F(StoredSweepTest, OpensWholeAndResumesWithMoreSeeds) {
  const std::string storedResults = readFile(getSweepPath() / "results.csv");
  EXPECT_EQ(formatResultsCsv(SweepDirectory::open(getSweepPath()).readScheduleWithProgress()), storedResults);
  const SweepSchedule schedule = resumeWithThreeSeeds();
  EXPECT_EQ(std::ranges::count(schedule.runs, SweepRun::Status::Finished, &SweepRun::status), 6);
  const auto rows = testing::parseCsvRows(
      formatResultsCsv(SweepDirectory::open(getSweepPath()).readScheduleWithProgress()));
  for (const auto& storedRow : testing::parseCsvRows(storedResults))
    EXPECT_EQ(std::ranges::count(rows, storedRow), 1);
}

TEST_F(StoredSweepTest, DeletedScoresAreRecomputedFromTheRun) {
  const RunScores stored = *RunScores::readFromFile(getSweepPath() / kFirstScores);
  fs::remove(getSweepPath() / kFirstScores);
  RunScores recomputed = resumeWithThreeSeeds().runs.front().scores;
  recomputed.settings.clear();
  EXPECT_EQ(recomputed, stored);
}

TEST_F(StoredSweepTest, EditedSpecIsRejected) {
  const std::vector<std::array<const char*, 3>> edits{
      {"cities = \"6\"", "cities = \"30\"", "cities is 6, expected 30"},
      {"batch-size = \"4\"\n", "", "batch-size is 4, expected 128"},
      {"0.001,0.01", "0.001", "does not define the stored run learning-rate=0.01,seed=1"},
      {"[1, 2]", "[1, 2, 2]", "seeds: contains a duplicate"},
      {"[1, 2]", "[1, \"2\"]", "seeds: has the wrong type"},
      {"halving = 0", "halving = 1", "halving: must be at least 2, got 1"},
      {"random = 0", "random = 0\nstudy = \"other\"", "study: \"other\" is not one of thesis"},
      {"random = 0", "random = 0\nrandum = 3", "unknown key \"randum\""}};
  for (const auto& [oldText, newText, message] : edits) {
    restoreFixture();
    replaceText("sweep.toml", oldText, newText);
    expectRejectedAndUnchanged(message);
    EXPECT_INPUT_ERROR(SweepDirectory::open(getSweepPath()), message);
  }
}

TEST_F(StoredSweepTest, EveryTruncationOfTheSpecIsRejected) {
  fs::remove_all(getSweepPath() / "runs");
  const fs::path path = getSweepPath() / "sweep.toml";
  for (std::uintmax_t length = fs::file_size(path) - 1; length-- > 0;) {
    fs::resize_file(path, length);
    EXPECT_INPUT_ERROR(SweepDirectory::open(getSweepPath()), "sweep.toml") << readFile(path);
  }
}

TEST_F(StoredSweepTest, OldScoresWithoutRunsIdentifyTheirProblemAndBudget) {
  fs::remove_all(getSweepPath() / "runs");
  replaceText("sweep.toml", "cities = \"6\"", "cities = \"7\"");
  expectRejectedAndUnchanged("for cities = 7");
  replaceText("sweep.toml", "cities = \"7\"", "cities = \"6\"");
  replaceText("sweep.toml", "steps = \"8\"", "steps = \"9\"");
  expectRejectedAndUnchanged("steps is 8, expected 9");
  replaceText("sweep.toml", "steps = \"9\"", "steps = \"8\"");
  EXPECT_EQ(resumeWithThreeSeeds().runs.size(), 6);
}

TEST_F(StoredSweepTest, NewScoresWithoutRunsIdentifyEveryParameter) {
  resumeWithThreeSeeds();
  fs::remove_all(getSweepPath() / "runs");
  replaceText("sweep.toml", "width = \"4\"", "width = \"8\"");
  expectRejectedAndUnchanged("width is 4, expected 8");
}

TEST_F(StoredSweepTest, RunTrainedFurtherIsRejectedUntilItIsMovedOut) {
  const fs::path outside = getSweepPath().parent_path() / "run";
  fs::rename(getSweepPath() / kFirstRun, outside);
  trainUntil(RunDirectory::open(outside), -1, {{"steps", "12"}});
  fs::rename(outside, getSweepPath() / kFirstRun);
  expectRejectedAndUnchanged("trained further");
  fs::rename(getSweepPath() / kFirstRun, outside);
  EXPECT_EQ(resumeWithThreeSeeds().runs.front().scores.stepCount, 8);
}

TEST_F(StoredSweepTest, ScoresOfAnotherRunAreRejected) {
  fs::copy_file(getSweepPath() / "scores/learning-rate=0.01,seed=2.json", getSweepPath() / kFirstScores,
                fs::copy_options::overwrite_existing);
  expectRejectedAndUnchanged("but the sweep's scores have");
}

TEST_F(StoredSweepTest, UnscoredRunWithTruncatedMetricsIsRejected) {
  fs::remove(getSweepPath() / kFirstScores);
  fs::resize_file(getSweepPath() / kFirstRun / "metrics.csv", 300);
  expectRejectedAndUnchanged("delete the run's directory");
}

TEST_F(SweepTest, ChangedTrainingDataIsRejected) {
  const testing::TemporaryDirectory directory;
  const auto writeSet = [&](int seed) {
    writeFileAtomically(directory / "set.npz",
                        encodeNpz(generateTestSet({Distribution::Ring, 15, 40 + seed, seed})));
  };
  writeSet(1);
  const SweepDirectory sweep = createSweep(makeTinySpec({}, 2, {{"train-data", directory / "set.npz"}}));
  const auto trainRun = [&](std::size_t runIndex) {
    const SweepSchedule schedule = sweep.readSchedule();
    TrainingControl control;
    trainAndScore(sweep, {schedule, schedule.stages[0], schedule.runs[runIndex]}, control);
  };
  trainRun(0);
  // The scores alone identify the data.
  fs::remove_all(getSweepPath() / SweepDirectory::kRunsDirectory);
  EXPECT_NO_THROW(SweepUpdate(sweep, sweep.getSpec()).commit());

  writeSet(2);
  EXPECT_NO_THROW(SweepDirectory::open(getSweepPath()));
  EXPECT_INPUT_ERROR(runSweep(sweep), "set.npz has changed since the sweep's runs were created");

  // A sweep that is already running does not validate between its runs.
  trainRun(1);
  EXPECT_INPUT_ERROR(collectSweepResults(sweep, {}), "train-data changed during the sweep");
  EXPECT_INPUT_ERROR(SweepDirectory::open(getSweepPath()), "train-data changed during the sweep");
}

}  // namespace
}  // namespace tourlab
