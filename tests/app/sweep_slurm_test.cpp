#include "tests/app/command_line_fixture.h"
#include "tests/core/sweep/directory_snapshot.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// Replaces Slurm's commands by scripts that log their arguments. tests/outside/slurm uses a real cluster.
class SweepSlurm : public CommandLine {
 protected:
  // Job IDs count from 1.
  static constexpr const char* kPrintJobId = R"(printf %s $(wc -l < "$0.log"))";

  void SetUp() override {
    createDirectories(getPath("bin"));
    writeMock("sbatch", kPrintJobId);
    for (const char* command : {"squeue", "scancel", "scontrol"}) writeMock(command, "");
  }

  void writeMock(const std::string& command, const std::string& body) const {
    const std::string script =
        writeFile("bin/" + command, "#!/bin/bash\necho \"$*\" >> \"$0.log\"\n" + body + "\n");
    fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
  }

  std::vector<std::string> readCalls(const std::string& command) const {
    const std::string logPath = getPath("bin/" + command + ".log");
    const std::string log = fs::exists(logPath) ? readFile(logPath) : "";
    std::vector<std::string> calls;
    for (std::string_view remainder = log; !remainder.empty();) calls.emplace_back(takeLine(remainder));
    return calls;
  }

  // `command` may start with NAME=VALUE assignments.
  Process::Result runWithMocks(ArgumentList command) const {
    command.insert(command.begin(), {"env", "PATH=" + getPath("bin") + ":/usr/bin:/bin"});
    return Process(std::move(command)).waitForExit();
  }

  Process::Result submitSweep(const ArgumentList& options) const {
    ArgumentList command{
        testing::getProgramPath(), "sweep", "--out", getPath("sweep"), "--seeds", "10", "--slurm"};
    command.insert(command.end(), options.begin(), options.end());
    return runWithMocks(command);
  }

  void expectResumeRejected(const std::string& message) const {
    const auto filesBefore = readSweepFiles(getPath("sweep"));
    const auto result = runWithMocks({"SQUEUE_PARTITION=other", testing::getProgramPath(), "sweep",
                                      "--resume", getPath("sweep"), "--seeds", "11", "--slurm"});
    EXPECT_NE(result.exitCode, 0);
    EXPECT_CONTAINS(result.stderrText, message);
    EXPECT_TRUE(readSweepFiles(getPath("sweep")) == filesBefore);
  }
};

TEST_F(SweepSlurm, UserOptionsOverrideTheDefaults) {
  ASSERT_EQ(submitSweep({"--sbatch=-HQ --quiet --array=0-3%2", "--sbatch=--mem-per-cpu=1G -J name"}).exitCode,
            0);
  const std::vector<std::string> calls = readCalls("sbatch");
  ASSERT_EQ(calls.size(), 2);
  EXPECT_CONTAINS(calls[0], "--cpus-per-task=1 -H --mem-per-cpu=1G -J name --array=0-3%2 /");
  EXPECT_TRUE(calls[0].ends_with(" 0 4")) << calls[0];
  EXPECT_CONTAINS(calls[1], "-J name --dependency=afterany:1 /");
  EXPECT_CONTAINS(submitSweep({"--overwrite", "--sbatch=-a 1,5"}).stderrText, "--array must be");
}

TEST_F(SweepSlurm, ArrayShrinksToMaxArraySize) {
  writeMock(
      "sbatch",
      std::string("[[ $* == *--array=0-[3-9]* ]] && echo 'Invalid job array specification' >&2 && exit 1\n") +
          kPrintJobId);
  ASSERT_EQ(submitSweep({}).exitCode, 0);
  EXPECT_TRUE(readCalls("sbatch").at(2).ends_with(" 0 2"));
  EXPECT_EQ(readFile(getPath("sweep/slurm/jobs.txt")), "3 4\n");
}

TEST_F(SweepSlurm, SweepQueuedOnAnotherClusterIsNotStartedAgain) {
  writeMock("sbatch", std::string(kPrintJobId) + "; echo ';remote'");
  writeMock("squeue", "[[ $1 == --clusters=remote && -z $SQUEUE_PARTITION ]] && echo 2; true");
  ASSERT_EQ(submitSweep({"--sbatch=-M remote,other"}).exitCode, 0);
  EXPECT_CONTAINS(readCalls("sbatch").at(1), "--clusters=remote ");
  expectResumeRejected("scancel --clusters=remote 2");
  EXPECT_CONTAINS(submitSweep({"--overwrite"}).stderrText, "is in Slurm's queue");
}

TEST_F(SweepSlurm, SqueueFailureIsNotTakenForAnEmptyQueue) {
  ASSERT_EQ(submitSweep({}).exitCode, 0);
  writeMock("squeue", "echo 'Socket timed out' >&2; exit 1");
  expectResumeRejected("squeue failed: Socket timed out");
}

TEST_F(SweepSlurm, FailedSubmissionCancelsItsJobsAndChangesNoFile) {
  ASSERT_EQ(submitSweep({}).exitCode, 0);
  writeMock("sbatch",
            std::string("[[ $* == *--dependency* ]] && echo 'QOS limit' >&2 && exit 1\n") + kPrintJobId);
  expectResumeRejected("QOS limit");
  EXPECT_EQ(readCalls("scancel"), std::vector<std::string>{"3"});

  const auto filesBefore = readSweepFiles(getPath("sweep"));
  EXPECT_EQ(submitSweep({"--overwrite", "--cities", "9"}).exitCode, 1);
  EXPECT_TRUE(readSweepFiles(getPath("sweep")) == filesBefore);
  fs::remove_all(getPath("sweep"));
  EXPECT_EQ(submitSweep({}).exitCode, 1);
  EXPECT_FALSE(fs::exists(getPath("sweep")));
}

TEST_F(SweepSlurm, JobScriptTrainsItsRunAndCollectsTheResults) {
  ASSERT_EQ(
      runWithMocks({testing::getProgramPath(), "sweep", "--out", getPath("sweep"), "--seeds", "1", "--slurm",
                    "--config", writeFile("tiny.toml", formatPlan(testing::makeTinyConfig()))})
          .exitCode,
      0);
  const ArgumentList finalJob{"SLURM_JOB_ID=7", "bash", getPath("sweep/slurm/job.sh"),
                              testing::getProgramPath(), getPath("sweep")};
  ArgumentList arrayTask = finalJob;
  arrayTask.insert(arrayTask.end(), {"0", "1"});
  EXPECT_EQ(runWithMocks(arrayTask).exitCode, 0);
  EXPECT_EQ(runWithMocks(finalJob).exitCode, 0);
  EXPECT_EQ(parseCsvRows(readFile(getPath("sweep/results.csv"))).at(1).at(1), "finished");
}

TEST_F(SweepSlurm, JobIsRequeuedOnlyWhileItsProgressKeyAdvances) {
  ASSERT_EQ(submitSweep({}).exitCode, 0);
  // It stands in for a task that receives the warning of the time limit.
  writeMock("task", R"(trap 'echo $KEY; exit 1' TERM; kill -USR1 $PPID; while true; do sleep 0.01; done)");
  const auto isRequeued = [&](const std::string& progressKey) {
    const std::size_t callCount = readCalls("scontrol").size();
    runWithMocks({"KEY=" + progressKey, "SLURM_JOB_ID=7", "bash", getPath("sweep/slurm/job.sh"),
                  getPath("bin/task"), getPath("sweep")});
    return readCalls("scontrol").size() > callCount;
  };
  for (const char* key : {"01", "01", "", "02", "03", "04", "05", "05", "04"})
    EXPECT_TRUE(isRequeued(key)) << key;
  EXPECT_FALSE(isRequeued("05"));
  EXPECT_EQ(readCalls("scontrol").front(), "requeue 7");
}

}  // namespace
}  // namespace tourlab
