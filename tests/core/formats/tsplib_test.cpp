#include "core/formats/tsplib.h"

#include "core/formats/tour_file.h"
#include "core/problem/published_optima.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

Instance parseInstance(const std::string& text) { return parseDataset(text, "a.tsp").instances.at(0); }

std::string makeMatrixFile(const std::string& layout, const std::string& weights,
                           const std::string& dimension = "4") {
  return "TYPE: TSP\nDIMENSION: " + dimension +
         "\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " + layout + "\nEDGE_WEIGHT_SECTION\n" + weights;
}

std::string makeRectangleFile() {
  return "NAME: sq\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 30 0\n3 30 40\n4 0 40\n";
}

TEST(Tsplib, EveryMatrixLayoutGivesTheSameDistances) {
  for (const auto& [layout, weights] : std::vector<std::pair<std::string, std::string>>{
           {"FULL_MATRIX", "0 12 13 14 12 0 23 24\n13 23 0 34 14 24 34 0"},
           {"UPPER_ROW", "12 13 14 23 24 34"},
           {"LOWER_COL", "12 13 14 23 24 34"},
           {"LOWER_ROW", "12 13 23 14 24 34"},
           {"UPPER_COL", "12 13 23 14 24 34"},
           {"UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"},
           {"LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"},
           {"LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"},
           {"UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"}}) {
    const Instance instance = parseInstance(makeMatrixFile(layout, weights));
    for (int a = 0; a < 4; ++a) {
      for (int b = 0; b < a; ++b) EXPECT_EQ(instance.getDistance(a, b), 10 * (b + 1) + a + 1) << layout;
    }
  }
}

TEST(Tsplib, ReadsThreeCoordinatesAndLooseHeaders) {
  const Instance instance = parseInstance(
      "name:cube\r\ntype : tsp (by "
      "hand)\r\nDimension\t2\r\nedge_weight_type:euc_3d\r\nNODE_COORD_SECTION:\r\n\r\n1 0 0 0\r\n2 2e1 30 "
      "60");
  EXPECT_EQ(instance.name, "cube");
  EXPECT_EQ(instance.getDistance(0, 1), 70);
}

TEST(Tsplib, InvalidFileIsRejectedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"TYPE: ATSP\nEDGE_WEIGHT_TYPE: EXPLICIT\n", "TYPE ATSP is an asymmetric problem"},
      {"TYPE: CVRP\nEDGE_WEIGHT_TYPE: EUC_2D\n", "vehicle-routing"},
      {"DIMENSION: 5\n" + makeRectangleFile(), "DIMENSION is 5 but 4 cities are listed"},
      {"DIMENSION: 99999999999\n" + makeRectangleFile(), "line 1: DIMENSION"},
      {makeMatrixFile("UPPER_ROW", "1 2 3", "1000000"), "but 3 are listed"},
      {makeMatrixFile("FULL_MATRIX", "0 1 2 0", "2"), "d(1,2)=1 differs from d(2,1)=2"},
      {makeRectangleFile() + "note\n5 1 1", "line 9: numbers follow a line of text"},
      {makeRectangleFile() + "EOF\n" + makeRectangleFile(), "follows EOF"},
      {"EDGE_WEIGHT_TYPE: ATT\n" + makeRectangleFile(), "was already given on line 1"},
      {makeMatrixFile("UPPER_ROW", "1\nDISPLAY_DATA_SECTION\n9 0 0\n4 1 1", "2"), "do not identify rows"},
      {makeRectangleFile() + "5 1", "line 8: a number is missing"},
      {makeRectangleFile() + "4 1 1", "city 4 was already listed on line 7"},
      {makeRectangleFile() + "FIXED_EDGES_SECTION\n1 2\n2 3\n3 1\n-1\n", "fixed edge 3 1 closes a"},
      {makeRectangleFile() + "FIXED_EDGES_SECTION\n1 9\n-1\n", "has no city 9"},
  };
  for (const auto& testCase : cases) EXPECT_INPUT_ERROR(parseInstance(testCase.first), testCase.second);
}

TEST(Tsplib, TourFilesUseNodeNumbers) {
  const Instance instance =
      parseInstance("EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n3 0 0\n0 30 0\n7 30 40\n");
  const std::string text = encodeTsplibTour(instance, {2, 0, 1}, "two\nlines");
  EXPECT_CONTAINS(text, "Length 120, by two lines\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n7\n3\n0\n-1\n");
  EXPECT_EQ(parseTsplibTour(text, instance), (Tour{2, 0, 1}));
  EXPECT_INPUT_ERROR(parseTsplibTour("TOUR_SECTION\n3 3 7 -1", instance), "each of the 3 once");
  EXPECT_INPUT_ERROR(parseTsplibTour(text, parseInstance(makeRectangleFile())),
                     "a tour of 3 cities, but the instance has 4");
}

TEST(Tsplib, WarnsWhenRoundingDominatesTheLengths) {
  EXPECT_TRUE(parseDataset(makeRectangleFile(), "a.tsp").warnings.empty());
  const auto warnings =
      parseDataset("EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 .3 0\n3 .3 .4\n4 0 .4\n", "a.tsp")
          .warnings;
  EXPECT_CONTAINS(warnings.at(0), "rounds every edge");
}

TEST(Tsplib, DiagonalOfAMatrixIsIgnored) {
  const Instance instance = parseInstance(makeMatrixFile("FULL_MATRIX", "9999 7\n7 1e30", "2"));
  EXPECT_EQ(computeTourLength(instance, {0, 1}), 14);
  EXPECT_EQ(instance.getDistance(1, 1), 0);
}

TEST(Tsplib, DisplayCoordinatesAreMatchedByNodeNumber) {
  const Instance instance = parseInstance(makeMatrixFile(
      "UPPER_ROW", "10 14 10 10 14 10\nDISPLAY_DATA_SECTION\n1 0 0\n3 10 10\n2 10 0\n4 0 10\n"));
  EXPECT_EQ(instance.points, (std::vector<Point>{{0, 0}, {10, 0}, {10, 10}, {0, 10}}));
  EXPECT_CONTAINS(encodeTsplibTour(instance, {0, 1, 2, 3}, ""), "TOUR_SECTION\n1\n2\n3\n4\n");
  EXPECT_EQ(computeTourLength(instance, parseTsplibTour("TOUR_SECTION\n1 2 3 4 -1", instance)), 40);
}

TEST(Tsplib, GeoWithDecimalDegreesGivesAWarning) {
  const std::string header = "EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n";
  EXPECT_TRUE(parseDataset(header + "1 48.51 2.21\n2 50.56 6.57\n", "a.tsp").warnings.empty());
  EXPECT_CONTAINS(parseDataset(header + "1 48.85 2.35\n2 50.94 6.96\n", "a.tsp").warnings.at(0), "DDD.MM");
}

// The expected lengths come from a separate implementation of the formulas in the TSPLIB95 specification.
TEST(Tsplib, FixtureHasTheSpecifiedLengthUnderEachMetric) {
  const auto directory = testing::getSourceDirectory() / "tests/data/formats";
  const std::string nodes = readFile(directory / "five_nodes.tsp");
  for (const auto& [metric, expectedLength] : std::vector<std::pair<std::string, double>>{{"EUC_2D", 484},
                                                                                          {"CEIL_2D", 489},
                                                                                          {"MAN_2D", 574},
                                                                                          {"MAX_2D", 458},
                                                                                          {"ATT", 156},
                                                                                          {"GEO", 45972}}) {
    const Instance instance =
        parseInstance("EDGE_WEIGHT_TYPE : " + metric + "\n" + nodes.substr(nodes.find("DIMENSION")));
    EXPECT_EQ(computeTourLength(instance, readTour(directory / "five_nodes.tour", instance)), expectedLength)
        << metric;
  }
}

TEST(Tsplib, EveryPublicInstanceGivesItsPublishedLengths) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto directory = testing::getSharedDataDirectory() / "tsplib";
  int tourCount = 0;
  for (const auto& row : testing::parseCsvRows(readFile(directory / "optima.csv"))) {
    if (!std::filesystem::exists(directory / (row[0] + ".tsp"))) continue;
    Instance instance = readDataset(directory / (row[0] + ".tsp")).instances.at(0);
    const double optimum = row[0] == "linhp318" ? 45214 : std::stod(row[3]);
    EXPECT_EQ(computeTourLength(instance, makeIdentityTour(instance.cityCount)), std::stod(row[4])) << row[0];
    EXPECT_EQ(findPublishedOptimum(instance), optimum) << row[0];
    if (const auto tour = directory / (row[0] + ".opt.tour"); std::filesystem::exists(tour)) {
      EXPECT_EQ(computeTourLength(instance, readTour(tour, instance)), optimum) << row[0];
      ++tourCount;
    }
    if (instance.metric != Metric::Euc2d) continue;
    instance.points[3].x += 1e6;
    EXPECT_FALSE(findPublishedOptimum(instance)) << "a modified instance must not match by name";
  }
  EXPECT_GT(tourCount, 25);
}

}  // namespace
}  // namespace tourlab
