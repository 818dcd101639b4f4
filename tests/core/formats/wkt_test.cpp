#include "core/formats/wkt.h"

#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(Wkt, ReadsVerticesOfEveryGeometryType) {
  for (const std::string_view text : {
           "POINT (100 200)\nPOINT (300.5 400)\nPOINT(500 600)\n",
           "MULTIPOINT (100 200, 300.5 400, 500 600)",
           "multipoint((100 200),\n(300.5 400),\n(500 600))",
           "SRID=25832;LINESTRING (100 200, 300.5 400, 500 600, 100 200)",
           "POLYGON ((100 200, 300.5 400, 500 600, 100 200))",
           "GEOMETRYCOLLECTION (POINT M (100 200 7), LINESTRING (300.5 400, 500 600))",
       }) {
    ASSERT_TRUE(isWkt(text)) << text;
    const Instance instance = parseWkt(text).instances.at(0);
    EXPECT_EQ(instance.metric, Metric::Euclidean);
    EXPECT_EQ(instance.points, (std::vector<Point>{{100, 200}, {300.5, 400}, {500, 600}})) << text;
  }
}

TEST(Wkt, DegreesRequireSridOrOption) {
  const std::string text = "MULTIPOINT (11.5 48.1, 13.4 52.5)";
  EXPECT_THROW(parseWkt(text), AmbiguousCoordinatesError);
  EXPECT_EQ(parseWkt("SRID=4326;" + text).instances.at(0).metric, Metric::GreatCircle);
  EXPECT_EQ(parseWkt(text, {CoordinateSystem::LatLon}).instances.at(0).points.at(0), (Point{48.1, 11.5}));
}

TEST(Wkt, TablesAreNotWkt) {
  for (const std::string_view text : {"POINT (1 2),Ulm\n", "Point Pleasant,1,2\n", "point (id),x,y\n", ""})
    EXPECT_FALSE(isWkt(text)) << text;
}

TEST(Wkt, RejectsInvalidSyntaxWithItsLine) {
  EXPECT_INPUT_ERROR(parseWkt("POINT (1 2)\nPOINT (3)"), "line 2: invalid WKT: expected a number");
  EXPECT_INPUT_ERROR(parseWkt("LINESTRING (1 2, 3 4"), "got the end of the text");
  EXPECT_INPUT_ERROR(parseWkt("MULTIPOINT " + std::string(100, '(')), "nested");
}

}  // namespace
}  // namespace tourlab
