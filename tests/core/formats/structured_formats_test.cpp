// Workbooks, JSON arrays and Concorde's .qs files.

#include "core/formats/zip_archive.h"
#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

using namespace testing;

// A workbook with one sheet for each element of `sheetRows`, which are <row> elements.
std::string makeWorkbook(const std::vector<std::string>& sheetRows, const std::string& sharedStrings = "") {
  std::string sheets;
  std::string relationships = R"(<Relationship Id="s" Type="x/sharedStrings" Target="/xl/strings.xml"/>)";
  std::vector<std::string> documents;
  for (const std::string& rows : sheetRows) {
    sheets += fmt::format(R"(<sheet name="S{0}" r:id="{0}"/>)", documents.size());
    relationships +=
        fmt::format(R"(<Relationship Id="{0}" Type="x/worksheet" Target="{0}.xml"/>)", documents.size());
    documents.push_back("<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>");
  }
  sheets = "<workbook><sheets>" + sheets + "</sheets></workbook>";
  relationships = "<Relationships>" + relationships + "</Relationships>";
  const std::string strings = "<sst><si><t>x</t></si><si><t>y</t></si>" + sharedStrings + "</sst>";
  std::vector<ZipMember> members{{"xl/workbook.xml", sheets},
                                 {"xl/_rels/workbook.xml.rels", relationships},
                                 {"xl/strings.xml", strings}};
  for (int index = 0; const std::string& document : documents)
    members.push_back({fmt::format("xl/{}.xml", index++), document});
  return encodeZip(members);
}

const std::string kHeaderRow = R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>)";
const std::string kNumberRow = "<row><c><v>1.234</v></c><c><v>5E-2</v></c></row>";

TEST(Xlsx, ReadsSparseCellsRichTextAndFormulasOfTheVisibleCitySheet) {
  const Dataset dataset = parseDataset(readFormatFixture("shared_strings.xlsx"), "stops.xlsx");
  ASSERT_EQ(dataset.instances.size(), 1);
  expectFixtureCities(dataset.instances[0]);
  EXPECT_EQ(dataset.instances[0].name, "stops");
  EXPECT_CONTAINS(dataset.warnings.at(0), "sheet \"Notes\"");
}

TEST(Xlsx, EachCitySheetIsANamedInstance) {
  const auto instances = parseDataset(readFormatFixture("inline_strings.xlsx"), "week.xlsx").instances;
  expectFixtureCities(instances.at(0));
  EXPECT_EQ(instances.at(1).name, "Tuesday");
  EXPECT_EQ(instances.at(1).cityCount, 3);
  EXPECT_EQ(instances.at(1).sourceIndex, 1);
}

TEST(Xlsx, DecodesEscapesAndSkipsPhoneticText) {
  const Instance instance = parseFirstInstance(
      makeWorkbook({R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>name</v></c></row>)"
                    R"(<row><c><v>1.234</v></c><c><v>5E-2</v></c><c t="s"><v>2</v></c></row>)"},
                   "<si><t>東京_x0009_A</t><rPh><t>トウキョウ</t></rPh></si>"));
  EXPECT_EQ(instance.points, (std::vector<Point>{{1.234, 0.05}}));
  EXPECT_EQ(instance.getCityLabel(0), "東京\tA");
}

TEST(Xlsx, InvalidSheetIsRejectedEvenBesideAValidOne) {
  const std::string errorRow = R"(<row r="3"><c t="e"><v>#N/A</v></c><c><v>2</v></c></row>)";
  const std::string bytes = makeWorkbook({kHeaderRow + kNumberRow, kHeaderRow + kNumberRow + errorRow});
  EXPECT_INPUT_ERROR(parseFirstInstance(bytes), "sheet \"S1\"");
  EXPECT_INPUT_ERROR(parseFirstInstance(bytes), "line 3");
  EXPECT_INPUT_ERROR(parseFirstInstance(makeWorkbook({R"(<row><c t="s"><v>9</v></c></row>)"})),
                     "missing shared string");
  EXPECT_INPUT_ERROR(parseFirstInstance(makeWorkbook({R"(<row><c r="ZZZZ1"><v>9</v></c></row>)"})),
                     "columns");
}

TEST(Xlsx, SheetWithoutHeadingsIsReadOnlyIfItIsTheOnlyOne) {
  EXPECT_EQ(parseFirstInstance(makeWorkbook({"", kNumberRow + kNumberRow})).cityCount, 2);
  EXPECT_INPUT_ERROR(parseFirstInstance(makeWorkbook({kNumberRow, kNumberRow})), "add the headings");
}

TEST(JsonArray, PairsArePlaneCoordinatesUnlessTheyMayBeDegrees) {
  const std::vector<Point> expected{{0, 1}, {0.5, 0.25}, {1e-7, 0.75}};
  EXPECT_EQ(parseFirstInstance("[[0,1],[0.5,0.25],[1e-7,0.75]]").points, expected);
  EXPECT_EQ(parseFirstInstance(R"({"n":3,"ids":[1,2,3],"locs":[[0,1],[0.5,0.25],[1e-7,0.75]]})").points,
            expected);

  const std::string degrees = "[[50.94,6.96],[50.73,7.1],[51.22,6.77],[50.78,6.08]]";
  EXPECT_THROW(parseFirstInstance(degrees), AmbiguousCoordinatesError);
  for (const ReadOptions& options :
       {ReadOptions{CoordinateSystem::LatLon}, ReadOptions{CoordinateSystem::LonLat, {"2", "1"}}}) {
    const Instance instance = parseFirstInstance(degrees, options);
    EXPECT_EQ(instance.metric, Metric::GreatCircle);
    EXPECT_EQ(instance.points.at(0), (Point{6.96, 50.94}));
  }
}

TEST(JsonArray, ObjectKeysAreHeadings) {
  expectFixtureCities(parseFirstInstance(R"([
      {"name": "Köln", "demand": 3, "location": {"lat": 50.9375, "lng": 6.9603}},
      {"location": {"lng": 8.5417, "lat": 47.3769}, "name": "Z\u00fcrich"},
      {"name": "Besançon", "demand": 4, "location": {"lat": "47.2378", "lng": "6.0241"}},
      {"name": "Liège", "demand": null, "location": {"lat": 50.6326, "lng": 5.5797}}])"));
}

TEST(JsonArray, SquareArrayIsADistanceMatrix) {
  EXPECT_EQ(parseFirstInstance("[[0,5,7,2],[5,0,3,8],[7,3,0,4],[2,8,4,0]]").getDistance(1, 3), 8);
}

TEST(JsonArray, ElementThatIsNotACityIsRejected) {
  EXPECT_INPUT_ERROR(parseFirstInstance("[[1,2],null,[3,4]]"), "not an array or an object");
  EXPECT_INPUT_ERROR(parseFirstInstance("[[1,2],[null,null],[3,4]]"), "element 2");
  EXPECT_INPUT_ERROR(parseFirstInstance("[[1,2],[5,null],[3,4]]"), "line 2");
  EXPECT_INPUT_ERROR(parseFirstInstance(R"({"depots":[[1,2]],"stops":[[3,4]]})"), "several arrays");
  EXPECT_INPUT_ERROR(parseFirstInstance(std::string(1000, '[')), "nested");
}

TEST(ConcordeQs, CountsAndEdgesAreNotCities) {
  const std::vector<Point> expected{{0, 0}, {30, 0}, {30, 40}};
  EXPECT_EQ(parseFirstInstance("3 0\n0.000000 0.000000\n30.000000 0.000000\n30.000000 40.000000\n").points,
            expected);
  EXPECT_EQ(parseFirstInstance("3 2\n0 0\n30 0\n30 40\n0 1 30\n1 2 40\n").points, expected);
}

TEST(ConcordeQs, ExtensionDistinguishesIntegerNodesFromATable) {
  const std::string text = "3 0\n0 0\n30 0\n30 40\n";
  EXPECT_EQ(parseDataset(text, "a.qs").instances.at(0).cityCount, 3);
  EXPECT_EQ(parseDataset(text, "a.txt").instances.at(0).cityCount, 4);
  EXPECT_INPUT_ERROR(parseDataset("4 0\n0 0\n30 0\n", "a.qs"), "declares 4 nodes and 0 edges");
}

}  // namespace
}  // namespace tourlab
