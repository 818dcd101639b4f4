#include <set>

#include "core/support/directory_lock.h"
#include "core/sweep/estimate.h"
#include "core/sweep/slurm_task.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

TEST_F(SweepTest, EachRunEqualsAStandaloneRun) {
  const SweepDirectory sweep = createSweep(makeTinySpec({Axis::parse("embedding", "linear,deep-conv")}, 2));
  const SweepSchedule schedule = runSweep(sweep);
  ASSERT_EQ(schedule.runs.size(), 4);
  for (const SweepRun& run : schedule.runs) {
    const RunDirectory inSweep = RunDirectory::open(sweep.getRunDirectory(run));
    const RunDirectory standalone =
        createRun(makeTinyConfig({{"threads", "1"},
                                  {"embedding", schedule.points[run.pointIndex].values[0]},
                                  {"seed", std::to_string(run.seed)}}));
    EXPECT_EQ(run.scores.testLength, trainUntil(standalone).test->length);
    EXPECT_EQ(readMetricsWithoutTimes(inSweep), readMetricsWithoutTimes(standalone));
  }
}

TEST_F(SweepTest, FailedRunIsMarkedAndOtherRunsFinish) {
  const SweepDirectory sweep =
      createSweep(makeTinySpec({Axis::parse("heads", "3,2")}, 1, {{"decoder", "self-attention"}}));
  EXPECT_CONTAINS(estimateSweep(sweep.readScheduleWithProgress(), 2).formatSummary(),
                  "1 of the runs will fail");
  runSweep(sweep);
  const auto rows = testing::parseCsvRows(readFile(sweep.getPath() / "results.csv"));
  EXPECT_EQ(rows.at(1).at(2), "failed");
  EXPECT_CONTAINS(rows.at(1).back(), "does not divide");
  EXPECT_EQ(rows.at(2).at(2), "finished");
}

TEST_F(SweepTest, AddedSeedsLeaveFinishedRunsUntouched) {
  const SweepDirectory sweep = createSweep(makeTinySpec({Axis::parse("width", "8,16")}, 1));
  const SweepSchedule before = runSweep(sweep);
  const auto file = RunDirectory::getResultPath(sweep.getRunDirectory(before.runs.front()));
  const auto written = std::filesystem::last_write_time(file);
  SweepSpec spec = sweep.getSpec();
  spec.extendSeeds(3);
  SweepUpdate update(sweep, spec);
  EXPECT_EQ(estimateSweep(update.getSweep().readScheduleWithProgress(), 2).pendingRunCount, 4);
  EXPECT_EQ(
      std::ranges::count(SweepRunner(2).runAll(update).runs, SweepRun::Status::Finished, &SweepRun::status),
      6);
  EXPECT_EQ(std::filesystem::last_write_time(file), written);
}

TEST_F(SweepTest, HalvingPrunesWorsePointsAndBestEqualsAStandaloneRun) {
  SweepSpec spec =
      makeTinySpec({Axis::parse("learning-rate", "0.0001,0.001,0.01,0.03")}, 1, {{"steps", "16"}});
  spec.halvingFactor = 2;
  const SweepDirectory sweep = createSweep(spec);
  const SweepSchedule schedule = runSweep(sweep);
  std::multiset<std::int64_t> steps;
  for (const SweepRun& run : schedule.runs) steps.insert(run.scores.stepCount);
  EXPECT_EQ(steps, (std::multiset<std::int64_t>{4, 4, 8, 16}));
  const SweepRun& best = *std::ranges::find(schedule.runs, SweepRun::Status::Finished, &SweepRun::status);
  for (const SweepRun& run : schedule.runs) {
    const std::size_t round = std::min<std::size_t>(1, run.scores.roundGaps.size() - 1);
    EXPECT_LE(best.scores.roundGaps[round], run.scores.roundGaps[round]);
  }
  const RunDirectory standalone = createRun(schedule.getConfig(best));
  trainUntil(standalone);
  EXPECT_EQ(readMetricsWithoutTimes(RunDirectory::open(sweep.getRunDirectory(best))),
            readMetricsWithoutTimes(standalone));
}

TEST_F(SweepTest, ArrayTaskAccessesOnlyItsOwnRuns) {
  const SweepDirectory sweep = createSweep(makeTinySpec({}, 4));
  // Reading these as files would throw.
  for (const char* name : {"seed=1", "seed=3"}) createDirectories(sweep.getScoresPath(name));
  const SlurmTask task = SlurmTask::parse("0:1:2");
  const std::string initialKey = computeProgressKey(sweep, task);
  runArrayTask(sweep, task, {});
  for (const char* name : {"seed=2", "seed=4"}) EXPECT_TRUE(sweep.readScores(name).isComplete());
  EXPECT_FALSE(std::filesystem::exists(sweep.getPath() / "runs/seed=1"));
  EXPECT_FALSE(std::filesystem::exists(sweep.getPath() / "results.csv"));
  EXPECT_GT(computeProgressKey(sweep, task), initialKey);
}

TEST_F(SweepTest, RunLockedByAnotherProcessIsNeitherTrainedNorMarkedFailed) {
  const SweepDirectory sweep = createSweep(makeTinySpec({}, 1));
  const SweepSchedule schedule = sweep.readScheduleWithProgress();
  const SweepTask task(schedule, schedule.stages[0], schedule.runs[0]);
  const DirectoryLock otherProcess(
      RunDirectory::create(sweep.getRunDirectory(task.run), task.config).getPath());
  const auto filesBefore = readSweepFiles(sweep.getPath());
  TrainingControl control;
  trainAndScore(sweep, task, control);
  EXPECT_INPUT_ERROR(runSweep(sweep), "another process is training this run");
  EXPECT_EQ(readSweepFiles(sweep.getPath()), filesBefore);
}

}  // namespace
}  // namespace tourlab
