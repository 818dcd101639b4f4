#include <fmt/format.h>

#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

using namespace testing;

// Formats each fixture city with the arguments name, longitude and latitude.
std::string formatCities(const std::string& pattern, const std::string& separator = "") {
  const Instance cities = parseFirstInstance(readFormatFixture("utf16.txt"));
  std::string text;
  for (int city = 0; city < cities.cityCount; ++city) {
    text += (city > 0 ? separator : "") + fmt::format(fmt::runtime(pattern), cities.cityNames[city],
                                                      cities.points[city].x, cities.points[city].y);
  }
  return text;
}

std::string formatPointFeatures(const std::string& separator = ",") {
  return formatCities(
      R"({{"properties":{{"name":"{}"}},"geometry":{{"coordinates":[{},{},12],"type":"Point"}},"type":"Feature"}})",
      separator);
}

std::string makeCollection(const std::string& features, const std::string& otherMembers = "") {
  return R"({"features":[)" + features + R"(],"type":"FeatureCollection")" + otherMembers + "}";
}

std::string makeFeature(const std::string& type, const std::string& coordinates) {
  return R"({"type":"Feature","properties":null,"geometry":{"type":")" + type + R"(","coordinates":)" +
         coordinates + "}}";
}

std::string makeCrsMember(const std::string& name) {
  return R"(,"crs":{"type":"name","properties":{"name":")" + name + "\"}}";
}

TEST(GeoJson, CollectionsArraysAndSequencesGiveTheSameCities) {
  for (const std::string& text :
       {makeCollection(formatPointFeatures()), "[" + formatPointFeatures(",\n") + "]",
        formatPointFeatures("\n"), "\x1E" + formatPointFeatures("\n\x1E"),
        "```json\n// Stops\n" + makeCollection(formatPointFeatures()) + "\n```\n",
        makeCollection(formatPointFeatures(), makeCrsMember("urn:ogc:def:crs:OGC:1.3:CRS84"))}) {
    expectFixtureCities(parseFirstInstance(text));
  }
}

TEST(GeoJson, MultiPointGivesOneCityForEachPosition) {
  const Instance instance = parseFirstInstance(R"({"type":"MultiPoint","coordinates":[[1,2],["3.5","4"]]})");
  EXPECT_EQ(instance.points, (std::vector<Point>{{1, 2}, {3.5, 4}}));
  EXPECT_TRUE(instance.cityNames.empty());
}

TEST(GeoJson, LinesAndPolygonsAreReportedAndAreNotCities) {
  const std::string line = makeFeature("LineString", "[[1,2],[3,4]]");
  const Dataset dataset = parseDataset(makeCollection(line + "," + formatPointFeatures()), "input");
  expectFixtureCities(dataset.instances.at(0));
  EXPECT_CONTAINS(dataset.warnings.at(0), "line or polygon features (1)");
  EXPECT_INPUT_ERROR(parseFirstInstance(line), "has no points");
}

TEST(GeoJson, ProjectedCoordinatesRequireThePlaneOption) {
  const std::string text = makeCollection(makeFeature("MultiPoint", "[[500000,5600000],[500300,5600400]]"),
                                          makeCrsMember("EPSG:25832"));
  EXPECT_THROW(parseFirstInstance(text), AmbiguousCoordinatesError);
  EXPECT_EQ(parseFirstInstance(text, {CoordinateSystem::Plane}).getDistance(0, 1), 500);
}

TEST(GeoJson, InvalidFeatureIsRejectedByNumber) {
  for (const std::string& feature :
       {makeFeature("Point", "[0,0]"), makeFeature("Point", "[7,95]"), makeFeature("Point", "[null,50]"),
        makeFeature("Point", "[]"), std::string(R"({"type":"Feature","geometry":null})")}) {
    EXPECT_INPUT_ERROR(parseFirstInstance(makeCollection(formatPointFeatures() + "," + feature)),
                       "feature 5");
  }
  EXPECT_INPUT_ERROR(parseFirstInstance(R"({"features":[)" + formatPointFeatures()), "invalid JSON");
}

TEST(Gpx, WaypointsTakePrecedenceOverRoutePoints) {
  const std::string route = "<rte><name>Route</name>" +
                            formatCities(R"(<rtept lon="{1}" lat="{2}"><name>{0}</name></rtept>)") + "</rte>";
  expectFixtureCities(parseFirstInstance("<gpx>" + route + "</gpx>"));
  const Dataset dataset = parseDataset(
      "<?xml version='1.0' encoding='ISO-8859-1'?><!-- export --><g:gpx xmlns:g='x'>" + route +
          formatCities(
              "<g:wpt lat=' {2}' lon='{1}'><g:name><![CDATA[{0}]]></g:name><extensions><name>other</name>"
              "</extensions></g:wpt>") +
          "</g:gpx>",
      "input");
  expectFixtureCities(dataset.instances.at(0));
  EXPECT_CONTAINS(dataset.warnings.at(0), "route points (4)");
}

TEST(Gpx, InvalidFileIsRejectedWithTheCause) {
  EXPECT_INPUT_ERROR(parseFirstInstance("<gpx><wpt lat='1' lon='2'/><wpt lat='1'/></gpx>"),
                     "waypoint 2: lon");
  EXPECT_INPUT_ERROR(parseFirstInstance("<gpx><trk><trkseg><trkpt lat='1' lon='2'/></trkseg></trk></gpx>"),
                     "tracks");
  EXPECT_INPUT_ERROR(parseFirstInstance("<gpx>\n<wpt lat='1' lon='2'/>"), "line 2: invalid XML");
  EXPECT_INPUT_ERROR(parseFirstInstance("<gpx><wpt lat='1' lon='2'/></gpx>", {CoordinateSystem::Plane}),
                     "remove --coordinates");
}

TEST(Kml, PointsOfNestedPlacemarksAreCities) {
  const Dataset dataset = parseDataset(
      "<kml><Document><name>Map</name><Folder><Placemark><LineString><coordinates>1,2 3,4</coordinates>"
      "</LineString></Placemark>" +
          formatCities("<Placemark><MultiGeometry><Point><coordinates>\n {1}, {2}\n</coordinates></Point>"
                       "</MultiGeometry><name>{0}</name></Placemark>") +
          "</Folder></Document></kml>",
      "input");
  expectFixtureCities(dataset.instances.at(0));
  EXPECT_EQ(dataset.warnings.size(), 1);
  expectFixtureCities(parseFirstInstance(readFormatFixture("placemarks.kmz")));
}

TEST(Kml, PlacemarkWithoutValidCoordinatesIsRejected) {
  EXPECT_INPUT_ERROR(
      parseFirstInstance("<kml><Placemark><name>A</name><address>Bonn</address></Placemark></kml>"),
      "placemark 1 (\"A\") has no coordinates");
  EXPECT_INPUT_ERROR(
      parseFirstInstance(
          "<kml><Placemark><Point><coordinates>6,96,50,93</coordinates></Point></Placemark></kml>"),
      "placemark 1: coordinates");
}

}  // namespace
}  // namespace tourlab
