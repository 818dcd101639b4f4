#include "tests/core/formats/table_fixture.h"

namespace tourlab {
namespace {

using testing::expectTableErrors;
using testing::parseTable;

TEST(DistanceTable, ReadsSameWeightsFromEveryLayout) {
  for (const std::string_view text : {
           ",A,B,C,D\nA,0,1.5,2,4\nB,1.5,0,3,5\nC,2,3,0,6\nD,4,5,6,0\n",
           "Distances\n\nkm;A;B;C;D\nA;-;1,5;2;4\nC;2;3;-;6\nB;1,5;-;3;5\nD;4;5;6;-\nTotal;7,5;9,5;11;15\n",
           "A B C D\nA 0 1.5 2 4\nB 1.5 0 3 5\nC 2 3 0 6\nD 4 5 6 0\n",
           ",0,1,2,3\n0,0,1.5,2,4\n1,1.5,0,3,5\n2,2,3,0,6\n3,4,5,6,0\n",
           ",A,B,C,D\nA,,,,\nB,1.5,,,\nC,2,3,,\nD,4,5,6,\n",
           ",A,B,C,D\nA,0,1.5,2,4\nB,,0,3,5\nC,,,0,6\nD,,,,0\n",
           "W,X,Y,Z\n0,1.5,2,4\n1.5,0,3,5\n2,3,0,6\n4,5,6,0\n",
           "0,1,2,3\n0,1.5,2,4\n1.5,0,3,5\n2,3,0,6\n4,5,6,0\n",
           "A,0,1.5,2,4\nB,1.5,0,3,5\nC,2,3,0,6\nD,4,5,6,0\n",
           "4\n9999 1.5 2 4\n1.5 9999 3 5\n2 3 9999 6\n4 5 6 9999\n",
           ",1.5,2,4\n1.5,,3,5\n2,3,,6\n4,5,6,\n",
           ",80,10,30,20\n80,0,1.5,2,4\n10,1.5,0,3,5\n30,2,3,0,6\n20,4,5,6,0\n",
           "0,0,0,0\n1.5,0,0,0\n2,3,0,0\n4,5,6,0\n",
           "0\n1.5,0\n2,3,0\n4,5,6,0\n",
           "1.5\n2 3\n4 5 6\n",
           "0 1.5 2 4\n0 3 5\n0 6\n0\n",
           "1.5 2 4\n3 5\n6\n",
           "from,to,distance\nA,B,1.5\nA,C,2\nB,C,3\nA,D,4\nB,D,5\nC,D,6\nB,A,1.5\nA,A,0\n",
           "minutes;km;Target;Source\n9;6;4;3\n9;1,5;2;1\n9;2;3;1\n9;3;3;2\n9;4;4;1\n9;5;4;2\n",
           "city1,city2,value\nA,B,1.5\nA,C,2\nB,C,3\nA,D,4\nB,D,5\nC,D,6\n",
           "0 1 1.5\n0 2 2\n0 3 4\n1 2 3\n1 3 5\n2 3 6\n",
       }) {
    SCOPED_TRACE(text);
    Instance instance;
    EXPECT_EQ(testing::captureInputError([&] { instance = parseTable(text); }), "");
    EXPECT_EQ(instance.metric, Metric::Explicit);
    EXPECT_EQ(instance.cityCount, 4);
    EXPECT_EQ(instance.weights, (std::vector<double>{1.5, 2, 3, 4, 5, 6}));
  }
}

TEST(DistanceTable, LabelsBecomeCityNames) {
  for (const std::string_view text :
       {",Ulm,New York\nUlm,0,1\nNew York,1,0\n", "origin,destination,km\nUlm,New York,1\n"})
    EXPECT_EQ(parseTable(text).cityNames, (std::vector<std::string>{"Ulm", "New York"}));
}

TEST(DistanceTable, CoordinatesWithZerosAreNoMatrix) {
  for (const std::string_view text :
       {"0,0\n3,0\n3,4\n", "x,y,z\n0,1,1\n1,0,1\n1,1,0\n", "0 0 0\n1 0 5\n2 3 0\n3 4 4\n"})
    EXPECT_NE(parseTable(text).metric, Metric::Explicit) << text;
}

TEST(DistanceTable, RejectsAsymmetricIncompleteOrInvalidDistances) {
  expectTableErrors({
      {",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,4,0\n", R"(line 4: the distance between "C" and "B" is both 3 and 4)"},
      {"0,1,2,3\n1,0,3,4\n2,9,0,5\n3,4,5,0\n", "symmetric"},
      {",A,B,C\nA,0,1,\nB,1,0,3\nC,,3,0\n", R"(no distance between "A" and "C")"},
      {",A,B,C\nA,0,1,-1\nB,1,0,3\nC,-1,3,0\n", "is negative"},
      {",A,B,C\nA,0,1,far\nB,1,0,3\nC,2,3,0\n", "on line 2 is not a number"},
      {",A,B,C,D\nA,0,1,2,4\nBx,1,0,3,5\nC,2,3,0,6\nD,4,5,6,0\n", "line 3: the row label \"Bx\""},
      {",7,2,4\n7,,3,5\n2,3,,6\n4,5,6,\n", "either ids or distances"},
      {"from,to,km\nA,B,1\nB,A,2\n", "symmetric"},
      {"from,to,km,minutes\nA,B,1,2\nB,C,2,3\nC,D,2,3\nD,E,1,1\n", R"(no distance between "A" and "C")"},
      {"from,to,km\nA,B,\n", "distance is empty on line 2"},
      {"from,to,km,miles\nA,B,8,5\n", "could be the distance"},
  });
}

}  // namespace
}  // namespace tourlab
