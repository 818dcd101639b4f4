// The commands, tested through the real program.

#include <csignal>
#include <map>
#include <thread>

#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

TEST_F(CommandLine, TrainsSolvesAndTraces) {
  ArgumentList train = makeTrainArguments("run", {{"preset", "thesis-self-attention"}});
  train.insert(train.end(), {"--steps", "4", "--heads", "2"});
  const auto trained = runProgram(train);
  ASSERT_EQ(trained.exitCode, 0) << trained.stderrText;
  EXPECT_EQ(trained.stdoutText, "");
  const std::string metrics = readFile(getPath("run/metrics.csv"));
  EXPECT_TRUE(
      metrics.starts_with("step,seconds,train_length,actor_loss,critic_loss,entropy,gradient_norm,validation_"
                          "length,validation_gap_percent,learning_rate,epsilon\n"));
  EXPECT_EQ(parseCsvRows(metrics).size(), 5);
  EXPECT_EQ(runProgram({"train", "--resume", getPath("run")}).exitCode, 0);

  const auto solved =
      runProgram({"solve", writeRectangleCsv(), "--model", getPath("run"), "--reference", "exact"});
  EXPECT_TRUE(
      solved.stdoutText.starts_with("instance,cities,method,length,reference,gap_percent,seconds,tour,"));
  const auto row = parseCsvRows(solved.stdoutText).at(1);
  EXPECT_EQ((ArgumentList{row[0], row[1], row[2], row[4]}), (ArgumentList{"0", "4", "run greedy", "140"}));

  const auto polished = parseCsvRows(runProgram({"solve", "--uniform", "30", "--model", getPath("run"),
                                                 "--decode", "beam", "--augment", "--polish"})
                                         .stdoutText)
                            .at(1);
  EXPECT_EQ(polished[2], "run beam 16 + 8 symmetries + polish");
  EXPECT_LT(std::stod(polished[5]), 5);
  EXPECT_EQ(polished[8], "heuristic");

  const auto trace = parseCsvRows(
      runProgram({"trace", writeRectangleCsv(), "--model", getPath("run/checkpoints/best.safetensors")})
          .stdoutText);
  EXPECT_EQ(trace.at(0), (ArgumentList{"step", "view", "head", "from", "to", "weight"}));
  ASSERT_EQ(trace.size(), 1 + 2 * 4 * 4 + 3 * 3 * 4);
  EXPECT_EQ(trace[1][0] + trace[1][1], "0encoder1");
  std::string tour;
  for (const auto& cells : trace) {
    if (cells[1] == "pointer" && cells[4] == "1") tour += cells[3] + " ";
  }
  EXPECT_TRUE(row[7].starts_with(tour)) << "`from` follows the tour";
}

TEST_F(CommandLine, SavesAndMeasuresTours) {
  const auto exact = parseCsvRows(runProgram({"solve", writeRectangleCsv(), "--solver", "exact", "--tour-out",
                                              getPath("best.tour")})
                                      .stdoutText)
                         .at(1);
  EXPECT_EQ((ArgumentList{exact[3], exact[5], exact[8], exact[10]}),
            (ArgumentList{"140", "0", "proven", "true"}));
  EXPECT_EQ(
      parseCsvRows(runProgram({"solve", writeRectangleCsv(), "--tour", getPath("best.tour")}).stdoutText)
          .at(1)[7],
      exact[7]);
  runProgram({"solve", writeRectangleCsv(), "--solver", "nearest", "--tour-out", getPath("stops.csv")});
  EXPECT_CONTAINS(readFile(getPath("stops.csv")), "\n2,3,B,30,0,40\n");
}

TEST_F(CommandLine, ComparesOnAConvertedSet) {
  ASSERT_EQ(
      runProgram({"convert", "--clustered", "12", "--count", "30", "--out", getPath("set.npz")}).exitCode, 0);
  const auto table = parseCsvRows(
      runProgram({"compare", getPath("set.npz"), "--solver", "nearest", "--solver", "exact"}).stdoutText);
  ASSERT_EQ(table.size(), 3);
  EXPECT_EQ((ArgumentList{table[2][0], table[2][1], table[2][3], table[2][11]}),
            (ArgumentList{"exact", "30", "0", "the proven optimum"}));
  EXPECT_EQ((ArgumentList{table[1][12], table[1][13], table[1][14]}),
            (ArgumentList{table[1][3], table[1][4], "exact"}));
  EXPECT_GT(std::stod(table[1][3]), std::stod(table[1][4]));
  EXPECT_EQ(
      parseCsvRows(
          runProgram({"compare", "--clustered", "12", "--count", "30", "--solver", "nearest"}).stdoutText)
          .at(1)[2],
      table[1][2]);
}

TEST_F(CommandLine, BadUsageExitsWithStatusTwoAndOneLine) {
  const std::vector<std::pair<ArgumentList, std::string>> cases{
      {{"train", "--out", getPath("bad"), "--preset", "pomo", "--heads", "7"}, "heads: 7 does not divide"},
      {{"train", "--out", getPath("bad"), "--colour", "red"}, "--colour"},
      {{"train"}, "--out is required"},
      {{"train", "--resume", getPath("none")}, "is not a run directory"},
      {{"solve", writeFile("bad.csv", "x,y\n1,2\n3,\n"), "--solver", "lk"}, "bad.csv: y is empty on line 3"},
      {{"solve", getPath("none.tsp"), "--solver", "lk"}, "none.tsp: cannot open"},
      {{"train", "--resume", getPath("none"), "--width", "8"}, "--width cannot change"},
      {{"train", "--out", getPath("bad"), "--from", "tsp20", "--width", "8"},
       "width: the checkpoint's weights are for 64"},
      {{"solve", "--uniform", "5", "--model", "tsp30"}, "is not one of general, tsp20, tsp50"},
      {{"solve", "--uniform", "5"}, "give one --solver"},
      {{"solve", "--uniform", "5", "--model", writeRectangleCsv()}, "is not a usable checkpoint"},
      {{"solve", writeRectangleCsv(), "--solver", "lk", "--tour-out", writeRectangleCsv(), "--overwrite"},
       "is the input file"},
  };
  for (const auto& [arguments, cause] : cases) {
    const auto result = runProgram(arguments);
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_CONTAINS(result.stderrText, cause);
    EXPECT_EQ(std::ranges::count(result.stderrText, '\n'), 1) << result.stderrText;
  }
  EXPECT_FALSE(std::filesystem::exists(getPath("bad")));
}

TEST_F(CommandLine, DivergedRunExitsWithStatusOne) {
  const auto result = runProgram(makeTrainArguments("run", {{"learning-rate", "1e30"}}));
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_CONTAINS(result.stderrText, "no longer finite");
  EXPECT_EQ(runProgram({"solve", "--uniform", "5", "--model", getPath("run")}).exitCode, 0);
}

TEST_F(CommandLine, RunResumesExactlyAfterSignal) {
  // The signal follows step 1, so the other steps only have to outlast its delivery.
  const Settings settings{
      {"steps", "250"}, {"checkpoint-steps", "100"}, {"validation-steps", "70"}, {"threads", "1"}};
  ASSERT_EQ(runProgram(makeTrainArguments("alone", settings)).exitCode, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const std::string name = "signal" + std::to_string(signal);
    Process process = startProgram(makeTrainArguments(name, settings));
    while (!std::filesystem::exists(getPath(name + "/checkpoints/last.safetensors")))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    process.sendSignal(signal);
    EXPECT_EQ(process.waitForExit().exitCode, signal == SIGKILL ? 128 + SIGKILL : 1);
    ASSERT_EQ(runProgram({"train", "--resume", getPath(name)}).exitCode, 0);
    EXPECT_TRUE(readMetricsWithoutSeconds(name) == readMetricsWithoutSeconds("alone"));
  }
}

TEST_F(CommandLine, RunResumesExactlyAfterKillDuringWriteOrFullDisk) {
  // With this width, 300 rows of metrics are larger than the last checkpoint.
  const Settings settings{{"width", "4"},
                          {"steps", "300"},
                          {"checkpoint-steps", "100"},
                          {"validation-steps", "70"},
                          {"threads", "1"}};
  ASSERT_EQ(runProgram(makeTrainArguments("alone", settings)).exitCode, 0);
  const auto countBlocks = [&](const std::string& name) {
    return static_cast<int>(std::filesystem::file_size(getPath(name)) / 512);
  };
  // Each limit lets the run get further: into its config, first checkpoint, full checkpoint and metrics.
  const std::array limits{1, countBlocks("alone/checkpoints/best.safetensors") - 1,
                          countBlocks("alone/checkpoints/last.safetensors") - 1,
                          countBlocks("alone/metrics.csv") - 8};
  ASSERT_TRUE(std::ranges::is_sorted(limits));
  for (const bool kills : {true, false}) {
    const std::string name = kills ? "killed" : "full";
    for (const int blocks : limits) {
      const bool exists = std::filesystem::exists(getPath(name + "/config.toml"));
      const auto result = runWithFileLimit(
          blocks, kills,
          exists ? ArgumentList{"train", "--resume", getPath(name)} : makeTrainArguments(name, settings));
      ASSERT_EQ(result.exitCode, kills ? 128 + SIGXFSZ : 1) << blocks << result.stderrText;
      if (!kills) {
        EXPECT_CONTAINS(result.stderrText, "cannot write: File too large");
      }
    }
    ASSERT_EQ(runProgram({"train", "--resume", getPath(name)}).exitCode, 0);
    EXPECT_TRUE(readMetricsWithoutSeconds(name) == readMetricsWithoutSeconds("alone"));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(getPath(name)))
      EXPECT_FALSE(isPartialFile(entry.path())) << entry;
  }
}

TEST_F(CommandLine, EditsAndForksReplayFromTheConfigFile) {
  ASSERT_EQ(runProgram({"train", "--out", getPath("fork"), "--from", "tsp20", "--taught-share", "0",
                        "--cities", "8", "--steps", "3", "--test-size", "0", "--validation-size", "4"})
                .exitCode,
            0);
  const auto resumed = runProgram(
      {"train", "--resume", getPath("fork"), "--steps", "6", "--cities", "9", "--muon-rate", "0.001"});
  EXPECT_CONTAINS(resumed.stderrText, "fork (taught): Finished after 6 steps");
  ASSERT_EQ(
      runProgram({"train", "--out", getPath("again"), "--config", getPath("fork/config.toml")}).exitCode, 0);
  EXPECT_EQ(readMetricsWithoutSeconds("again"), readMetricsWithoutSeconds("fork"));
  EXPECT_LT(std::stod(readMetricsWithoutSeconds("again").at(1).at(8)), 10) << "it starts as a trained policy";
}

TEST_F(CommandLine, BundledModelsMeetSizeAndGapLimits) {
  const std::map<std::string, std::vector<std::pair<std::string, double>>> maxGapsByCityCount{
      {"20",
       {{"tsp20", 0.8},
        {"thesis-pointer", 4.2},
        {"thesis-self-attention", 4.2},
        {"pointer-linear", 7},
        {"pointer-deep-conv", 7}}},
      {"50", {{"tsp50", 2.4}}},
      {"100", {{"general", 2.5}, {"tsp100", 4.6}}}};
  for (const auto& [cityCount, maxGaps] : maxGapsByCityCount) {
    ArgumentList arguments{"compare", "--uniform", cityCount, "--count", "100"};
    for (const auto& [name, maxGap] : maxGaps) arguments.insert(arguments.end(), {"--model", name});
    const auto rows = parseCsvRows(runProgram(arguments).stdoutText);
    std::size_t rowIndex = 0;
    for (const auto& [name, maxGap] : maxGaps) {
      EXPECT_LT(std::filesystem::file_size(testing::getSourceDirectory() / "resources/models" /
                                           (name + ".safetensors")),
                2'000'000);
      const auto& row = rows.at(++rowIndex);
      EXPECT_EQ(row[0],
                name + (name.starts_with("thesis") || name.starts_with("pointer") ? " greedy"
                                                                                  : " (taught) greedy"));
      EXPECT_LT(std::stod(row[3]), maxGap) << name;
    }
  }
}

TEST_F(CommandLine, OmpThreadLimitDoesNotChangeTours) {
  const auto computeMeanLength = [](const std::string& limit) {
    Process process({"env", "OMP_THREAD_LIMIT=" + limit, testing::getProgramPath(), "compare", "--uniform",
                     "20", "--count", "64", "--model", "thesis-self-attention", "--threads", "2"});
    return parseCsvRows(process.waitForExit().stdoutText).at(1).at(2);
  };
  EXPECT_EQ(computeMeanLength("1"), computeMeanLength("64"));
}

// Released runs must keep opening: never regenerate the fixture, add one for each new format.
TEST_F(CommandLine, RunOfEachFormatOpensAndResumes) {
  for (int format = 1; format <= kFormatVersion; ++format) {
    const std::string name = fmt::format("format-{}-run", format);
    std::filesystem::copy(testing::getSourceDirectory().string() + "/tests/data/" + name, getPath(name),
                          std::filesystem::copy_options::recursive);
    const auto solved = parseCsvRows(
        runProgram({"compare", "--uniform", "8", "--count", "50", "--model", getPath(name)}).stdoutText);
    EXPECT_CONTAINS(readFile(getPath(name + "/result.toml")), "length = " + solved.at(1)[2].substr(0, 6));
    ASSERT_EQ(runProgram({"train", "--resume", getPath(name), "--steps", "30"}).exitCode, 0);
    EXPECT_EQ(readMetricsWithoutSeconds(name).size(), 31);
  }
}

TEST_F(CommandLine, Format1RunWithExtendedBudgetKeepsEdits) {
  std::filesystem::copy(testing::getSourceDirectory().string() + "/tests/data/format-1-run", getPath("run"),
                        std::filesystem::copy_options::recursive);
  const std::string logged = "after_step,key,old_value,new_value\n5,steps,0,20\n5,seconds,1.5,0\n";
  writeFile("run/edits.csv", logged);
  ASSERT_EQ(runProgram({"train", "--resume", getPath("run"), "--steps", "30"}).exitCode, 0);
  EXPECT_EQ(readFile(getPath("run/edits.csv")), logged + "20,steps,20,30\n");
}

TEST_F(CommandLine, ParameterPageMatchesCommandOutput) {
  EXPECT_EQ(runProgram({"parameters"}).stdoutText,
            readFile(testing::getSourceDirectory().string() + "/docs/parameters.md"))
      << "run: tourlab parameters > docs/parameters.md";
}

}  // namespace
}  // namespace tourlab
