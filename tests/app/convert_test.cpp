#include "core/formats/dataset.h"
#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

using ConvertCommand = CommandLine;

TEST_F(ConvertCommand, MetricChangeRequiresCoordinatesOnly) {
  const std::string input =
      writeFile("a.tsp", "EDGE_WEIGHT_TYPE: ATT\nNODE_COORD_SECTION\n1 0 0\n2 300 400\n");
  const auto rejected = runProgram({"convert", input, "--out", getPath("a.npz")});
  EXPECT_EQ(rejected.exitCode, 2);
  EXPECT_CONTAINS(rejected.stderrText, "Euclidean, not ATT; pass --coordinates-only");
  EXPECT_FALSE(std::filesystem::exists(getPath("a.npz")));

  ASSERT_EQ(runProgram({"convert", input, "--out", getPath("a.npz"), "--coordinates-only"}).exitCode, 0);
  EXPECT_EQ(readDataset(getPath("a.npz")).instances.at(0).getDistance(0, 1), 500);
}

TEST_F(ConvertCommand, ExistingFileIsReplacedOnlyWithOverwrite) {
  const std::string output = writeFile("a.npz", "old");
  EXPECT_EQ(runProgram({"convert", "--uniform", "5", "--out", output, "--overwrite=false"}).exitCode, 2);
  EXPECT_EQ(readFile(output), "old");
  ASSERT_EQ(runProgram({"convert", "--uniform", "5", "--out", output, "--overwrite"}).exitCode, 0);
  EXPECT_EQ(readDataset(output).instances.at(0).cityCount, 5);
}

}  // namespace
}  // namespace tourlab
