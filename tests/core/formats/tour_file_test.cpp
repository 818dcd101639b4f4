#include "core/formats/tour_file.h"

#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

Instance makePentagon() { return Instance::fromPoints({{0, 0}, {4, 0}, {5, 3}, {2, 5}, {-1, 3}}); }

Tour parseTourText(const std::string& text, const Instance& instance = makePentagon()) {
  return parseTour(FileContent(text), instance);
}

TEST(TourFile, EveryNotationGivesTheSameTour) {
  for (const char* text : {
           "5\n4 0 2\n1 3 \n",
           "5\n4\n0\n2\n1\n3\n",
           "5 5\n4 0 3\n0 2 6\n2 1 3\n1 3 5\n3 4 4\n",
           "4 0 2 1 3",
           "4\n0\n2\n1\n3\n",
           "5\n1\n3\n2\n4\n",
           "[\n5, 1, 3, 2, 4, 5\n]",
           "4.0e+00\n0.0e+00\n2.0e+00\n1.0e+00\n3.0e+00\n",
           "TYPE: TOUR\nTOUR_SECTION\n4 0 2 1 3 -1\nEOF\n",
           "TYPE: TOUR\nTOUR_SECTION\n5 1 3 2 4 5 -1\nEOF\n",
           "stop;city\n2;1\n1;5\n3;3\n4;2\n5;4\n",
           "x,y\n-1,3\n0,0\n5,3\n4,0\n2,5\n",
           "instance,length,tour\n1,20,0 1 2 3 4\n0,21,4 0 2 1 3\n",
       }) {
    EXPECT_EQ(parseTourText(text), (Tour{4, 0, 2, 1, 3})) << text;
  }
}

TEST(TourFile, TourOfAnotherInstanceIsRejected) {
  EXPECT_INPUT_ERROR(parseTourText("4\n0 1 2 3\n"), "a tour of 4 cities, but the instance has 5");
  EXPECT_INPUT_ERROR(parseTourText("0 1 2 3 5"), "city 5, which is outside 0..4");
  EXPECT_INPUT_ERROR(parseTourText("1 2 2 3 4"), "repeats a city");
  EXPECT_INPUT_ERROR(parseTourText("city,x,y\n1,0,0\n2,4,0\n3,5,3\n4,2,5\n5,-1,9\n"), "another instance");
  EXPECT_INPUT_ERROR(parseTourText("name\nBonn\n"), "is not a tour");
}

TEST(TourFile, PositionsOverrideCityNumbersOfAReorderedInstance) {
  EXPECT_EQ(parseTourText("city,x,y\n1,4,0\n2,0,0\n3,5,3\n4,2,5\n5,-1,3\n"), (Tour{1, 0, 2, 3, 4}));
}

TEST(TourFile, ConcordeSolutionUsesIndicesAndOtherListsUseNodeNumbers) {
  Instance instance = makePentagon();
  instance.nodeNumbers = {0, 2, 1, 3, 4};
  EXPECT_EQ(parseTourText("5\n0 1 2 3 4\n", instance), (Tour{0, 1, 2, 3, 4}));
  EXPECT_EQ(parseTourText("0 1 2 3 4\n", instance), (Tour{0, 2, 1, 3, 4}));
  EXPECT_INPUT_ERROR(parseTourText("1 2 3 4 5\n", instance), "node numbers");
}

TEST(TourFile, TourWithoutAFixedEdgeIsRejected) {
  Instance instance = makePentagon();
  instance.fixedEdges = {{0, 2}};
  EXPECT_INPUT_ERROR(parseTourText("0 1 2 3 4", instance), "fixed edges");
}

}  // namespace
}  // namespace tourlab
