#include <csignal>
#include <thread>

#include "tests/app/command_line_fixture.h"
#include "tests/core/sweep/directory_snapshot.h"

namespace tourlab {
namespace {

class SweepCommand : public CommandLine {
 protected:
  ArgumentList makeSweepArguments(const std::string& name, const ArgumentList& extraArguments) const {
    ArgumentList arguments{
        "sweep", "--out",       getPath(name), "--cities",  "6", "--width", "8", "--validation-size",
        "4",     "--test-size", "4",           "--threads", "1"};
    arguments.insert(arguments.end(), extraArguments.begin(), extraArguments.end());
    return arguments;
  }
  static auto parseRowsWithoutSeconds(const std::string& csv) {
    auto rows = parseCsvRows(csv);
    const auto seconds = std::ranges::find(rows.at(0), "seconds") - rows.at(0).begin();
    for (auto& row : rows) row.at(seconds).clear();
    return rows;
  }
};

TEST_F(SweepCommand, ResumesAfterAKillWithTheSameResults) {
  const ArgumentList axes{"--vary", "batch-size=4,8",     "--seeds", "2", "--steps",
                          "100",    "--checkpoint-steps", "20"};
  const auto uninterrupted = runProgram(makeSweepArguments("whole", axes));
  ASSERT_EQ(uninterrupted.exitCode, 0) << uninterrupted.stderrText;
  EXPECT_TRUE(uninterrupted.stdoutText.starts_with(
      "batch-size,seed,status,steps,seconds,train_length,validation_length,test_length,test_gap_percent"));
  EXPECT_EQ(uninterrupted.stdoutText, readFile(getPath("whole/results.csv")));

  Process killedProcess = startProgram(makeSweepArguments("killed", axes));
  for (int elapsedMs = 0;
       elapsedMs < 30'000 &&
       !std::filesystem::exists(getPath("killed/runs/batch-size=4,seed=2/checkpoints/last.safetensors"));
       ++elapsedMs)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  killedProcess.sendSignal(SIGKILL);
  killedProcess.waitForExit();
  const auto resumed = runProgram({"sweep", "--resume", getPath("killed")});
  ASSERT_EQ(resumed.exitCode, 0) << resumed.stderrText;
  EXPECT_EQ(parseRowsWithoutSeconds(resumed.stdoutText), parseRowsWithoutSeconds(uninterrupted.stdoutText));
}

TEST_F(SweepCommand, ReportsAndScoresAStoredSweep) {
  const auto trained =
      runProgram(makeSweepArguments("sweep", {"--steps", "2", "--vary", "batch-size=2,4", "--seeds", "2"}));
  const auto report = runProgram({"sweep", "--report", getPath("sweep")});
  ASSERT_EQ(report.exitCode, 0) << report.stderrText;
  EXPECT_TRUE(report.stderrText.starts_with("batch-size: "));
  EXPECT_CONTAINS(trained.stderrText, report.stderrText);
  const auto runs = parseCsvRows(trained.stdoutText);
  const auto getTestGap = [&](int row) { return std::stod(runs.at(row).at(8)); };
  EXPECT_NEAR(std::stod(parseCsvRows(report.stdoutText).at(1).at(6)),
              std::abs(getTestGap(1) + getTestGap(2) - getTestGap(3) - getTestGap(4)) / 2, 1e-9);

  const auto scored = runProgram({"sweep", "--score", getPath("sweep"), "--test-cities", "5,8",
                                  "--test-count", "3", "--only", "batch-size=4"});
  ASSERT_EQ(scored.exitCode, 0) << scored.stderrText;
  EXPECT_EQ(parseCsvRows(scored.stdoutText).size(), 5);
  EXPECT_CONTAINS(scored.stdoutText, "\n4,clustered,8,3,2,");
  EXPECT_EQ(runProgram({"sweep", "--report", getPath("sweep"), "--only", "width=8"}).exitCode, 2);
}

TEST_F(SweepCommand, OverwriteReplacesOnlyASweepAndOnlyWithAValidSpec) {
  ASSERT_EQ(runProgram(makeSweepArguments("old", {"--steps", "2", "--vary", "batch-size=2,4"})).exitCode, 0);
  writeFile("old/notes.txt", "the user's");
  const auto filesBefore = readSweepFiles(getPath("old"));
  EXPECT_CONTAINS(runProgram(makeSweepArguments("old", {"--seeds", "1"})).stderrText, "add --overwrite");
  EXPECT_EQ(runProgram(makeSweepArguments("old", {"--seeds", "1", "--overwrite=false"})).exitCode, 2);
  EXPECT_EQ(runProgram(makeSweepArguments("old", {"--vary", "kernel-size=2", "--overwrite"})).exitCode, 2);
  EXPECT_EQ(runProgram(makeSweepArguments("old", {"--seeds", "1", "--overwrite", "--dry-run"})).exitCode, 0);
  EXPECT_EQ(runProgram({"sweep", "--resume", getPath("old"), "--overwrite"}).exitCode, 2);
  EXPECT_CONTAINS(runProgram(makeSweepArguments("old/runs", {"--seeds", "1", "--overwrite"})).stderrText,
                  "is not a sweep directory");
  EXPECT_TRUE(readSweepFiles(getPath("old")) == filesBefore);

  const auto result = runProgram(makeSweepArguments("old", {"--steps", "3", "--seeds", "1", "--overwrite"}));
  EXPECT_EQ(parseCsvRows(result.stdoutText).at(1).at(2), "3") << result.stderrText;
  EXPECT_EQ(readFile(getPath("old/notes.txt")), "the user's");
  for (const auto& [name, content] : readSweepFiles(getPath("old")))
    EXPECT_EQ(name.find("batch-size"), std::string::npos) << name;
}

TEST_F(SweepCommand, ConflictingOptionsAreRejected) {
  const auto expectRejected = [&](const ArgumentList& options, const std::string& message) {
    const auto result = runProgram(makeSweepArguments("conflict", options));
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_CONTAINS(result.stderrText, message);
    EXPECT_FALSE(std::filesystem::exists(getPath("conflict")));
  };
  expectRejected({"--vary", "glimpses=0", "--vary", "Glimpses=1"}, "varied twice");
  expectRejected({"--vary", "seed=1,2", "--vary", "seed=3"}, "varied twice");
  expectRejected({"--vary", "seed=1,2", "--seed", "3"}, "both fixed and varied");
  expectRejected({"--vary", "width=4,16", "--config", writeFile("empty.toml", "steps = 2\n")},
                 "both fixed and varied");
  expectRejected({"--study", "thesis", "--halving", "2"}, "halving");
  expectRejected({"--study", "thesis", "--random", "2"}, "random");
}

TEST_F(SweepCommand, DryRunListsTheRunsAndCreatesNoFile) {
  const auto result = runProgram(
      makeSweepArguments("dry", {"--vary", "preset=pomo,thesis-pointer", "--seeds", "3", "--dry-run"}));
  EXPECT_EQ(parseCsvRows(result.stdoutText).size(), 1 + 6);
  EXPECT_CONTAINS(result.stderrText, "6 runs");
  EXPECT_FALSE(std::filesystem::exists(getPath("dry")));
}

TEST_F(SweepCommand, FinishedStudyWritesItsTables) {
  const auto result =
      runProgram(makeSweepArguments("study", {"--study", "thesis", "--steps", "1", "--seeds", "1"}));
  ASSERT_EQ(result.exitCode, 0) << result.stderrText;
  const auto rows = parseCsvRows(result.stdoutText);
  EXPECT_EQ(rows.size(), 1 + 64);
  EXPECT_EQ(rows[0].at(18), "test_length_epsilon_0.3");
  const auto exact =
      parseCsvRows(runProgram({"compare", "--uniform", "6", "--count", "4", "--solver", "exact"}).stdoutText);
  const auto length = std::ranges::find(exact[0], "mean_length") - exact[0].begin();
  EXPECT_CONTAINS(readFile(getPath("study/tables.md")),
                  fmt::format("| exact | {:.3f} |", parseReal(exact.at(1).at(length)).value_or(0)));
}

}  // namespace
}  // namespace tourlab
