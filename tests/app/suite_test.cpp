#include <fmt/format.h>
#include <filesystem>
#include <map>
#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

class Suite : public CommandLine {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(getPath("suite/more"));
    writeFile("suite/square.csv", "x;y\n0;0\n10;10\n10;0\n0;10\n");
    writeFile("suite/more/strip.tsp",
              "NAME: strip\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 "
              "30 0\n3 10 0\n4 40 0\n5 20 0\nEOF\n");
    writeFile("suite/matrix.tsp",
              "NAME: matrix\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: "
              "UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 9 1 1 9 1\nEOF\n");
    writeFile("suite/notes.md", "These are the instances of the paper.\n");
  }
  // The cells of a CSV, by the value in `keyColumn` and by column name.
  static auto indexCsv(const std::string& csv, const std::string& keyColumn) {
    const auto rows = parseCsvRows(csv);
    std::map<std::string, std::map<std::string, std::string>> table;
    for (const auto& row : std::span(rows).subspan(1)) {
      std::map<std::string, std::string> cells;
      for (std::size_t i = 0; i < row.size(); ++i) cells[rows[0].at(i)] = row[i];
      table[cells.at(keyColumn)] = cells;
    }
    return table;
  }
};

TEST_F(Suite, DirectoryOfMixedFormatsIsSolvedByName) {
  const auto result = runProgram({"solve", getPath("suite"), "--solver", "exact"});
  auto rows = indexCsv(result.stdoutText, "name");
  ASSERT_EQ(rows.size(), 3) << result.stderrText;
  for (const auto& [name, optimum] : {std::pair("square", 40), {"strip", 80}, {"matrix", 4}})
    EXPECT_EQ(std::stod(rows[name]["length"]), optimum);
  EXPECT_CONTAINS(result.stderrText, "notes.md");
}

TEST_F(Suite, MeansCoverOnlyTheInstancesThatEveryMethodSolved) {
  const auto result =
      runProgram({"compare", getPath("suite"), "--model", "tsp20", "--solver", "lk", "--instances-out",
                  getPath("instances.csv"), "--sizes-out", getPath("sizes.tex")});
  EXPECT_EQ(std::stod(indexCsv(result.stdoutText, "method")["lk"]["mean_length"]), 60) << result.stdoutText;
  EXPECT_CONTAINS(result.stderrText, "matrix");
  const std::string instances = readFile(getPath("instances.csv"));
  EXPECT_TRUE(instances.starts_with("method,instance,name,cities,length,reference,gap_percent,seconds"));
  EXPECT_CONTAINS(instances, "lk,0,matrix,4,4,4,0,");
  EXPECT_CONTAINS(readFile(getPath("sizes.tex")), "\\toprule");
}

TEST_F(Suite, ImportedToursAreCheckedAndMeasuredAgain) {
  const auto compareTours = [&](const std::string& path) {
    return runProgram({"compare", getPath("suite"), "--solver", "lk", "--tours", "theirs=" + path});
  };
  const std::string table = writeFile(
      "tours.csv", "Results\n\nName;Length;Tour\nstrip;1;1 2 3 4 5\nmatrix;1;0 2 1 3\nsquare;1;1 3 2 4 1\n");
  std::filesystem::create_directory(getPath("tours"));
  for (const auto& [name, tour] :
       {std::pair("strip", "1 2 3 4 5"), {"matrix", "1 3 2 4"}, {"square", "1 3 2 4"}})
    writeFile(fmt::format("tours/{}.tour", name), fmt::format("TYPE: TOUR\nTOUR_SECTION\n{} -1\n", tour));
  for (const std::string& path : {table, getPath("tours")}) {
    const auto result = compareTours(path);
    ASSERT_EQ(result.exitCode, 0) << result.stderrText;
    EXPECT_NEAR(std::stod(indexCsv(result.stdoutText, "method")["theirs"]["mean_length"]),
                (120 + 20 + 40) / 3.0, 1e-9);
  }
  const auto invalid = compareTours(writeFile("invalid.csv", "name,tour\nsquare,1 2 3 4\nstrip,1 2 2 4 5\n"));
  EXPECT_EQ(invalid.exitCode, 2);
  EXPECT_CONTAINS(invalid.stderrText, "invalid.csv");
  EXPECT_CONTAINS(invalid.stderrText, "line 3");
}

TEST_F(Suite, AblationEqualsSolvingWithTheComponentDisabled) {
  const auto runOnSet = [](ArgumentList arguments) {
    arguments.insert(arguments.end(),
                     {"--uniform", "20", "--count", "12", "--model", "tsp20", "--reference", "lk"});
    return runProgram(arguments).stdoutText;
  };
  const std::string csv = runOnSet({"analyse", "ablation"});
  EXPECT_EQ(parseCsvRows(csv).at(1).at(0), "none");
  auto rows = indexCsv(csv, "component");
  for (const char* component : {"encoder2", "decoder.1"}) {
    double gapSum = 0;
    for (const auto& [index, cells] : indexCsv(runOnSet({"solve", "--ablate", component}), "instance"))
      gapSum += std::stod(cells.at("gap_percent"));
    EXPECT_NEAR(std::stod(rows[component]["gap_percent"]), gapSum / 12, 1e-4);
    EXPECT_NE(rows[component]["gap_percent"], rows["none"]["gap_percent"]);
  }
}

TEST_F(Suite, ImportedModelCanBeFineTuned) {
  const std::string model = getPath("model.safetensors");
  EXPECT_EQ(runProgram({"import", testing::getSourceDirectory() / "tests/data/checkpoints/pomo.pt", "--heads",
                        "2", "--cities", "9", "--out", model})
                .exitCode,
            0);
  const auto result = runProgram({"train", "--from", model, "--out", getPath("run"), "--steps", "2",
                                  "--test-size", "0", "--validation-size", "8"});
  EXPECT_EQ(result.exitCode, 0) << result.stderrText;
  auto metrics = indexCsv(readFile(getPath("run/metrics.csv")), "step");
  EXPECT_GT(std::stod(metrics["1"]["learning_rate"]), 0);
  EXPECT_LE(std::stod(metrics["1"]["learning_rate"]), 1e-4);
}

}  // namespace

}  // namespace tourlab
