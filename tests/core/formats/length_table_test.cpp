#include "core/formats/length_table.h"

#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(LengthTable, MatchesRowsByInstanceIndex) {
  for (const std::string_view text :
       {"instance,length\n1,4.25\n0,3.5\n2,9\n", "Optima\n\nLength;Instance\n3,5;0\n4,25;1\n",
        "0 3.5\n1 4.25\n", "instance,length,seconds\n0,3.5,9\ninstance,seconds,length\n1,9,4.25\n",
        "instance,method,length,tour\n0,greedy x8,3.75,1 2 3 4\n0,lk,3.5,1 3 2 4\n1,lk,4.25,1 4 3 2\n"}) {
    const LengthRows rows = parseLengthRows(text);
    EXPECT_EQ(findLengthRow(rows, 0).length, 3.5) << text;
    EXPECT_EQ(findLengthRow(rows, 1).length, 4.25) << text;
  }
}

TEST(LengthTable, RejectsMissingOrRepeatedInstance) {
  EXPECT_INPUT_ERROR(findLengthRow(parseLengthRows("instance,length\n1,3\n2,4\n"), 0),
                     "no length for instance 0");
  EXPECT_INPUT_ERROR(parseLengthRows("instance,length\n0,3\n0,4\n"), "both line 2 and line 3");
}

}  // namespace
}  // namespace tourlab
