// Option parsing and output files, through the real program.

#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

ArgumentList concatenate(ArgumentList first, const ArgumentList& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

ArgumentList getMethodColumn(const Process::Result& result) {
  EXPECT_EQ(result.exitCode, 0) << result.stderrText;
  ArgumentList names;
  for (const auto& row : parseCsvRows(result.stdoutText)) names.push_back(row.at(0));
  return names;
}

TEST_F(CommandLine, ExistingOutputIsReplacedOnlyIfOverwriteIsOn) {
  const std::vector<ArgumentList> commands{
      {"solve", "--uniform", "5", "--solver", "nearest", "--tour-out", getPath("out.tour")},
      {"compare", "--uniform", "5", "--solver", "nearest", "--table-out", getPath("out.md")},
      {"convert", "--uniform", "5", "--out", getPath("out.npz")}};
  for (const ArgumentList& command : commands) {
    writeFileAtomically(command.back(), "original");
    std::vector<ArgumentList> rejectedFlags{{}, {"--overwrite=false"}};
    // All commands share the parser of flag values.
    if (&command == &commands.front())
      rejectedFlags.insert(rejectedFlags.end(),
                           {ArgumentList{"--overwrite=0"}, ArgumentList{"--overwrite=maybe"},
                            ArgumentList{"--overwrite", "--overwrite=false"}});
    for (const ArgumentList& flags : rejectedFlags) {
      const auto result = runProgram(concatenate(command, flags));
      EXPECT_EQ(result.exitCode, 2);
      EXPECT_CONTAINS(result.stderrText, "--overwrite");
      EXPECT_EQ(readFile(command.back()), "original");
    }
    EXPECT_EQ(runProgram(concatenate(command, {"--overwrite"})).exitCode, 0);
    EXPECT_NE(readFile(command.back()), "original");
  }
}

TEST_F(CommandLine, FlagValuesSwitchFlagsOnAndOff) {
  EXPECT_EQ(getMethodColumn(runProgram({"compare", "--uniform", "6", "--model", "thesis-pointer",
                                        "--augment=False", "--polish=true"})),
            (ArgumentList{"method", "thesis-pointer greedy + polish"}));
}

TEST_F(CommandLine, RepeatedOptionIsUsedOrRejected) {
  const ArgumentList compare{"compare", "--uniform", "6", "--model", "thesis-pointer"};
  EXPECT_EQ(getMethodColumn(
                runProgram(concatenate(compare, {"--decode", "greedy", "--decode", "beam", "--beam-width",
                                                 "3", "--solver", "lk", "--solver", "lk"}))),
            (ArgumentList{"method", "lk", "lk #2", "thesis-pointer greedy", "thesis-pointer beam 3"}));
  const std::vector<ArgumentList> rejectedCommands{
      concatenate(compare, {"--uniform", "7"}),
      concatenate(compare, {"--reference", "lk", "--reference", "none"}),
      {"solve", "--uniform", "6", "--model", "tsp20", "--decode", "greedy", "--decode", "beam"},
      {"trace", "--uniform", "6", "--model", "tsp20", "--model", "tsp50"},
      {"train", "--out", getPath("run"), "--steps", "1", "--steps", "2"}};
  for (const ArgumentList& command : rejectedCommands) {
    const auto result = runProgram(command);
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_CONTAINS(result.stderrText, command[command.size() - 2]);
  }
  EXPECT_FALSE(std::filesystem::exists(getPath("run")));
}

TEST_F(CommandLine, ModelsWithEqualNamesGetDistinctRows) {
  ASSERT_EQ(runProgram(makeTrainArguments("run")).exitCode, 0);
  for (const std::string parent : {"a", "b"}) {
    std::filesystem::create_directory(getPath(parent));
    std::filesystem::copy(getPath("run"), getPath(parent + "/run"), std::filesystem::copy_options::recursive);
  }
  EXPECT_EQ(getMethodColumn(runProgram(
                {"compare", "--uniform", "6", "--model", getPath("a/run"), "--model", getPath("b/run/")})),
            (ArgumentList{"method", "a/run greedy", "b/run greedy"}));
}

}  // namespace
}  // namespace tourlab
