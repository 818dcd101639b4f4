#include <map>

#include "core/formats/safetensors.h"
#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

class TrainCommand : public CommandLine {
 protected:
  std::map<fs::path, std::string> readRunFiles() const {
    std::map<fs::path, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(getPath("run")))
      contents[entry.path()] = entry.is_directory() ? "" : readFile(entry.path());
    return contents;
  }
  void copyFixture() const {
    fs::copy(testing::getSourceDirectory() / "tests/data/format-2-run", getPath("run"),
             fs::copy_options::recursive);
  }
};

TEST_F(TrainCommand, FullDiskLeavesTheRunUnchanged) {
  copyFixture();
  const auto before = readRunFiles();
  // The limits make the writes of the config, the metrics and the last checkpoint fail.
  for (const int blockCount : {1, 3, 12}) {
    const auto result =
        runWithFileLimit(blockCount, /*kills=*/false, {"train", "--resume", getPath("run"), "--steps", "30"});
    EXPECT_CONTAINS(result.stderrText, "cannot write");
    EXPECT_TRUE(readRunFiles() == before) << blockCount;
  }
  const auto result = runWithFileLimit(
      12, /*kills=*/false, {"train", "--out", getPath("run"), "--from", getPath("run"), "--overwrite"});
  EXPECT_CONTAINS(result.stderrText, "cannot write");
  EXPECT_TRUE(readRunFiles() == before);
}

TEST_F(TrainCommand, OverwriteReplacesARunByItsOwnForkAndKeepsOtherFiles) {
  copyFixture();
  writeFile("run/notes.txt", "text");
  const auto oldBest = readSafetensors(getPath("run/checkpoints/best.safetensors")).tensors;
  EXPECT_CONTAINS(runProgram({"train", "--out", getPath("run"), "--from", getPath("run")}).stderrText,
                  "add --overwrite");
  ASSERT_EQ(runProgram({"train", "--out", getPath("fork"), "--from", getPath("run"), "--steps", "3",
                        "--threads", "1"})
                .exitCode,
            0);
  ASSERT_EQ(runProgram({"train", "--out", getPath("run"), "--from", getPath("run"), "--steps", "3",
                        "--threads", "1", "--overwrite"})
                .exitCode,
            0);
  EXPECT_EQ(readMetricsWithoutSeconds("run"), readMetricsWithoutSeconds("fork"));
  EXPECT_TRUE(readSafetensors(getPath("run/checkpoints/origin.safetensors")).tensors == oldBest);
  EXPECT_EQ(readFile(getPath("run/notes.txt")), "text");
  EXPECT_FALSE(fs::exists(getPath("run/edits.csv")));
  EXPECT_FALSE(fs::exists(getPath("run/checkpoints/best-until-000000010.safetensors")));
}

TEST_F(TrainCommand, OverwriteRejectsADirectoryThatIsNotARun) {
  fs::create_directory(getPath("run"));
  for (const char* name : {"run/metrics.csv", "run/config.toml"}) {
    writeFile(name, "title = 'another program'\n");
    const auto before = readRunFiles();
    const auto result = runProgram({"train", "--out", getPath("run"), "--overwrite"});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_CONTAINS(result.stderrText, "a run directory");
    EXPECT_TRUE(readRunFiles() == before);
  }
}

}  // namespace
}  // namespace tourlab
