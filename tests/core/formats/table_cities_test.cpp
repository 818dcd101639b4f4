#include "core/formats/city_file.h"
#include "core/formats/tour_table.h"
#include "core/support/random.h"
#include "tests/core/formats/table_fixture.h"

namespace tourlab {
namespace {

using testing::expectPoints;
using testing::expectTableErrors;
using testing::parseTable;
using Names = std::vector<std::string>;

TEST(CityTable, ReadsSamePlanePointsFromEveryDialect) {
  for (const std::string_view text : {
           "x,y\n1.5,-2\n1234.25,4\n5,6.75\n",
           "1.5,-2\n1234.25,4\n5,6.75",
           "x,y\r1.5,-2\r1234.25,4\r5,6.75\r",
           "y\tx\n-2\t1.5\n4\t1234.25\n6.75\t5\n",
           "sep=;\nx;y\n1,5;-2\n1.234,25;4\n5;6,75\n",
           "sep=:\nx:y\n1,5:-2\n1 234,25:4\n5:6,75\n",
           "1,5 -2\n1234,25 4\n5 6,75\n",
           "x,y\n\"1,5\",\"-2\"\n\"1234,25\",4\n5,\"6,75\"\n",
           "x,y\n1.5,−2\n\"1,234.25\",+4\n5e0,6.75\n",
           "3\n  1   1.5  -2\n  2  1234.25  4\n  3  5  6.75\nEOF\n",
           "By x and y, 2026\n,,\nStop , X (m) , Y\nA, 1.5, -2\n,,\nB, 1234.25, 4\nC, 5, 6.75\n\nNote\n",
           ",x_coord,y_coord,demand,z_score\n0,1.5,-2,7,1\n1,1234.25,4,8,2\n2,5,6.75,9,3\n",
           "# made by a script\nNew York 1.5 -2\nRome 1234.25 4\nLa Paz 5 6.75\n",
           "# y x\n-2 1.5\n4 1234.25\n6.75 5\n",
           "# x y\n1 1.5 -2\n2 1234.25 4\n3 5 6.75\n",
           "0,1\n\n1.5,-2.0\n1234.25,4.0\n5.0,6.75\n",
           ",0,1\n0,1.5,-2\n1,1234.25,4\n2,5,6.75\n",
           "name,x,y\n,m,m\nA,1.5,-2\nB,1234.25,4\nC,5,6.75\nTotal,1240.75,8.75\nMean,413.58,2.917\n",
           "name,x,y\nA,1.5,-2\nB,1234.25,4\nTotal,5,6.75\n",
           "name,x,y,load\nA,1.5,-2,1\nB,1234.25,4,2\nSubtotal,,,3\nC,5,6.75,4\n,,,7\n",
           "name,x,y,z\nA,1.5,-2,0\nB,1234.25,4,0\nC,5,6.75,0\n,,\nSource: survey,,\n",
           "```\nx,y\n1.5,-2\n#9,9\n1234.25,4\n5,6.75\n```\n",
           "id|x|y\n#1|1.5|-2\nid|x|y\n#2|1234.25|4\n#3|5|6.75\n",
           "| x | y |\n|---|---|\n| 1.5 | -2 |\n| 1234.25 | 4 |\n| 5 | 6.75 |\n",
           "address,x,y\n\"Elm St 5, 12\nMunich\",1.5,-2\nB,1234.25,4\nC,5,6.75\n",
           "zip,demand,shape\n1,7,POINT (1.5 -2)\n2,8,point(1234.25 4)\n3,9,POINT M (5 6.75 3)\n",
           "name,position,load\nA,\"(1.5, -2)\",1\nB,\"(1234.25, 4)\",2\nC,\"(5, 6.75)\",3\n",
       }) {
    expectPoints(text, Metric::Euclidean, {{1.5, -2}, {1234.25, 4}, {5, 6.75}});
  }
}

TEST(CityTable, ReadsGroupedIntegers) {
  expectPoints("x,y\n\"1,234\",967\n\"12,500\",\"1,000\"\n", Metric::Euclidean,
               {{1234, 967}, {12'500, 1000}});
}

TEST(CityTable, ReadsThreeDimensions) {
  for (const std::string_view text :
       {"z,y,x\n3,2,1\n6,5,4\n", "pos_x,pos_y,pos_z\n1,2,3\n4,5,6\n", "WKT\nPOINT Z (1 2 3)\nPOINT(4 5 6)\n"})
    expectPoints(text, Metric::Euclidean3d, {{1, 2, 3}, {4, 5, 6}});
}

TEST(CityTable, ReadsSameGeographicPointsFromEveryNotation) {
  for (const std::string_view text : {
           "Site Longitude,Site Latitude,z\n11.5,48.2575,500\n-0.25,-12.5,3\n",
           "Latitude (deg S),Longitude (°W)\n-48.2575,-11.5\n12.5,0.25\n",
           "station,latitude,longitude\n,degrees_north,degrees_west\nA,48.2575,-11.5\nB,-12.5,0.25\n",
           "X (longitude),Y (latitude)\n11.5,48.2575\n-0.25,-12.5\n",
           "lat,lon,minutes\n48.2575° N,11.5E,5\nS12.5,W 0.25,7\n",
           "lat;lon\n48°15'27\"N;11°30′E\n12 30 00 S;-0°15'\n",
           "lat,lon\n48:15:27,11d30m00s\n12°30.0'S,W0° 15' 00''\n",
           "lat,N/S,lon,E/W\n48.2575,N,11.5,E\n12.5,S,0.25,W\n",
           "lat,lon,lon_ref,lat_ref\n48.2575,11.5,East,North\n12.5,0.25,west,south\n",
           "lat,region,lon\n48.2575,South,11.5\n-12.5,North,-0.25\n",
           "lat_deg,lat_min,lat_sec,lon_deg,lon_min,lon_sec\n48,15,27,11,30,0\n-12,30,0,-0,15,0\n",
           "LatD,LatM,LatS,NS,LonD,LonM,LonS,EW\n48,15,27,N,11,30,0,E\n12,30,0,S,0,15,0,W\n",
           "Latitude,,,Longitude,,\ndeg,min,sec,deg,min,sec\n48,15,27,11,30,0\n-12,30,0,0,-15,0\n",
           "lat_rad,lon_rad\n0.84225226378116,0.20071286397935\n-0.21816615649929,-0.00436332312999\n",
           "Name;Location (lon, lat)\nA;(11.5, 48.2575)\nB;(-0.25, -12.5)\n",
           "Name\tGPS\tLoad\nA\t48.2575, 11.5\t3\nB\t-12.5, -0.25\t4\n",
           "Name,Location\nA,48°15'27\"N 11°30'E\nB,12°30'S 0°15'W\n",
           "zip;geom\n1;SRID=4326;POINT(11.5 48.2575)\n2;SRID=4326;POINT Z (-0.25 -12.5 9)\n",
           "A,11.5E,48.2575N\nB,0.25W,12.5S\n",
           "Munich 48.2575 N 11.5 E\nOpen Sea 12.5 S 0.25 W\n",
       }) {
    expectPoints(text, Metric::GreatCircle, {{11.5, 48.2575}, {-0.25, -12.5}});
  }
}

TEST(CityTable, InfersPairOrderFromLongitudesBeyond90) {
  for (const std::string_view text :
       {"Location\n\"35.5, 139.5\"\n\"34.5, 135.5\"\n", "Location\n\"139.5, 35.5\"\n\"135.5, 34.5\"\n"})
    expectPoints(text, Metric::GreatCircle, {{139.5, 35.5}, {135.5, 34.5}});
}

TEST(CityTable, ChoosesColumnWithDistinctNames) {
  const Names expected{"1 Elm St", "2 Oak St"};
  EXPECT_EQ(
      parseTable("Address,City,Lat,Lon\n1 Elm St,Munich,48.1,11.5\n2 Oak St,Munich,48.2,11.6\n").cityNames,
      expected);
  EXPECT_EQ(parseTable("City,Name,Lat,Lon\nMunich,1 Elm St,48.1,11.5\nDachau,2 Oak St,48.2,11.6\n").cityNames,
            expected);
}

TEST(CityTable, RejectsInvalidRowsWithTheirLine) {
  expectTableErrors({
      {"", "has no cities"},
      {"x,y\n", "has no cities"},
      {"x,y\n1,2\n,3\n4,5\n", "x is empty on line 3"},
      {"name,x,y\nA,1,2\nB,3,4\nC,,\n", "x is empty on line 4"},
      {"name,x,y\nA,1,2\nB,3,4\n\nE,,\nF,,\n", "x is empty on line 5"},
      {"x,y,z\n1,2,3\n4,5,\n", "z is empty on line 3"},
      {"x,y\n1,2\n3,n/a\n", "y \"n/a\" on line 3 is not a number"},
      {"x,y\nn/a,n/a\n1,2\n", "on line 2 is not a number"},
      {"lat,lon\nnot in map,not in map\n1,2\n", "on line 2 is not a number"},
      {"lat,lon,depot_lat\n,2,3\n4,5,6\n", "latitude is empty on line 2"},
      {"x,y\n#DIV/0!,2\n3,4\n", "on line 2 is not a number"},
      {"1o,2\n3,4\n5,6\n", "on line 1 is not a number"},
      {"1,2\nx,y\n3,4\n", "line 1 holds a city"},
      {"x,y\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cells but line 1 has 2"},
      {"x\ty\n1,234\t5\n2,500\t7\n", "is ambiguous"},
      {"x;y\n1.234;967\n2.500;7\n", "is ambiguous"},
      {"x;y\n1,5;2\n3.5;4\n", "decimal mark"},
      {"name,x,y\nA,1,2\n\"B,3,4\nC,5,6\n", "line 3: a quote is never closed"},
      {"name,x,y\nA,1,2\n\"B,3,4\nC,5,6\n\"D,7,8\nE,9,1\n", "line 3: a quote"},
      {"name,x,y\nA,1,2\n\"B,3,4\nC\",5,6\nE,9,1\n", "line 3: a quote encloses"},
      {"x,y,note\n1,2,\"a\n3,4,b\"\n5,6,c\n", "line 2: a quote encloses"},
      {"lat,lon\n10,20\n141.35,43\n", "latitude 141.35 on line 3 is outside -90..90"},
      {"lat;lon\n48.135.100;11.582.000\n", "line 2 has thousands separators"},
      {"lat,lon\n48.1,11.5\n0.0,0.0\n-33.9,18.4\n", "line 3 has the position 0,0"},
      {"lat,lon\n11.5E,48.1N\n", "must have the hemisphere N or S"},
      {"lat,lon\n-48.1N,11.5E\n", "contradicts its hemisphere"},
      {"lat,lon\n48°75'N,11°30'E\n", "line 2 is not a number or a valid angle"},
      {"lat,NS,lon,EW\n1,N,2,E\n3,,4,E\n5,S,6,E\n", "latitude on line 3 is invalid"},
      {"wkt\nPOINT (100 200)\nPOINT (300)\n", "line 3: invalid WKT"},
      {"wkt\nPOINT (100 200)\nPOINT EMPTY\n", "line 3: the geometry is EMPTY"},
      {"wkt\nSRID=4326;POINT (1 2)\nSRID=3857;POINT (3 4)\n", "line 3: the SRID differs"},
  });
}

TEST(CityTable, RequiresOptionsWhereCoordinatesAreNotStated) {
  for (const std::string_view text : {
           "name,house_number,zip\nA,12,60270\nB,7,60135\n",
           "7,1,2\n3,4,5\n9,1,1\n",
           "1 4 2\n-9223372036854775808 4 3\n",
           "from_lat,from_lon,to_lat,to_lon\n1,2,3,4\n",
           "A,48.1,11.5\nB,52.5,13.4\nC,38.7,-9.1\n",
           "48.1,11.5\n52.5,13.4\n38.7,-9.1\n59.9,10.7\n",
           "48.1,11.5\n48.2,11.6\n0,0\n48.3,11.4\n481.5,11.7\n",
           "name,Coordinates\nA,\"48.1, 11.5\"\nB,\"52.5, 13.4\"\n",
           "name,WKT\nA,POINT (11.5 48.1)\nB,POINT (13.4 52.5)\n",
           "x (deg),y (deg)\n11.5,48.1\n",
           "0,1\n5,7\n2,9\n",
       }) {
    EXPECT_THROW(parseTable(text), AmbiguousCoordinatesError) << text;
    EXPECT_INPUT_ERROR(parseTable(text), "--coordinates ");
    EXPECT_INPUT_ERROR(parseTable(text), "--coordinate-columns");
  }
}

TEST(CityTable, AmbiguityErrorHasPreview) {
  try {
    parseTable("Title\n\nname,a,b\nA,1,2\nB,3\n");
    FAIL() << "expected an error";
  } catch (const AmbiguousCoordinatesError& error) {
    EXPECT_EQ(error.preview.headings, (Names{"name", "a", "b"}));
    EXPECT_EQ(error.preview.rows, (std::vector<Names>{{"A", "1", "2"}, {"B", "3", ""}}));
  }
}

TEST(CityTable, OptionsSelectSystemAndColumns) {
  using enum CoordinateSystem;
  const std::vector<Point> expected{{11.5, 48.1}, {13.4, 52.5}};
  expectPoints("A,48.1,11.5\nB,52.5,13.4\n", Metric::GreatCircle, expected, {LatLon});
  expectPoints("A,11.5,48.1\nB,13.4,52.5\n", Metric::Euclidean, expected, {Plane});
  expectPoints("x,y\n11.5,48.1\n13.4,52.5\n", Metric::GreatCircle, expected, {LonLat});
  expectPoints("wkt\nPOINT (11.5 48.1)\nPOINT (13.4 52.5)\n", Metric::GreatCircle, expected, {LonLat});
  const std::string_view wide =
      "Week 12\nzip,B,a,pair\n1,48.1,11.5,\"48.1, 11.5\"\n2,52.5,13.4,\"52.5, 13.4\"\n";
  expectPoints(wide, Metric::GreatCircle, expected, {LonLat, {"A", "b"}});
  expectPoints(wide, Metric::GreatCircle, expected, {LatLon, {"2", "3"}});
  expectPoints(wide, Metric::GreatCircle, expected, {LatLon, {"pair"}});
  expectPoints(wide, Metric::Euclidean3d, {{11.5, 48.1, 1}, {13.4, 52.5, 2}}, {Plane, {"a", "2", "zip"}});
  expectPoints("0,1\n5,7\n", Metric::Euclidean, {{5, 7}}, {Plane, {"0", "1"}});
  expectPoints("0,1\n5,7\n", Metric::Euclidean, {{0, 1}, {5, 7}}, {Plane, {"1", "2"}});
}

TEST(CityTable, RejectsContradictoryOrInapplicableOptions) {
  using enum CoordinateSystem;
  const std::string labelled = "lat,lon,load\n48.1,11.5,3\n";
  expectTableErrors({{labelled, "contradicts the headings"},
                     {"wkt\nSRID=4326;POINT (1 2)\n", "contradicts SRID 4326"},
                     {",A,B\nA,0,1\nB,1,0\n", "do not apply"},
                     {"from,to,km\nA,B,1\n", "do not apply"}},
                    {Plane});
  expectTableErrors({{labelled, "contradicts the headings"}}, {LonLat});
  expectTableErrors({{labelled, "contradicts its heading"}}, {LonLat, {"lat", "lon"}});
  expectTableErrors({{labelled, "no row has these headings"}}, {Plane, {"lat", "y"}});
  expectTableErrors({{labelled, "has 3 columns"}}, {Plane, {"1", "4"}});
  expectTableErrors({{labelled, "twice"}}, {Plane, {"lat", "1"}});
  expectTableErrors({{labelled, "at most 2"}}, {LatLon, {"1", "2", "3"}});
  expectTableErrors({{"a,b\nn/a,n/a\n1,2\n", "line 2"}}, {Plane, {"1", "2"}});
}

TEST(TourTable, EscapesFormulasAndQuotesSeparators) {
  EXPECT_EQ(formatTourTable(parseTable("name,x,y\n=1+1,0,0\n\"a, b\",3,0\n東京,3,4\n"), {0, 2, 1}),
            "stop,city,name,x,y,distance_to_next\n1,1,'=1+1,0,0,5\n2,3,東京,3,4,4\n3,2,\"a, b\",3,0,3\n");
}

TEST(TourTable, KeepsTheOtherColumnsOfTheInput) {
  const Instance instance = parseTable(
      "Name;Address;City;x;y;Stop;Balance\nA;Main St, "
      "1;Leiden;0;0;9;-5\nB;=cmd;Delft;3;0;8;\nC;;Gouda;3;4;7;2\n");
  const std::string route = formatTourTable(instance, {2, 0, 1});
  EXPECT_EQ(route,
            "stop,city,name,x,y,distance_to_next,Address,input_city,Balance\n"
            "1,3,C,3,4,5,,Gouda,2\n2,1,A,0,0,3,\"Main St, 1\",Leiden,-5\n3,2,B,3,0,4,'=cmd,Delft,\n");
  EXPECT_EQ(parseTable(route).cityNames, (std::vector<std::string>{"C", "A", "B"}));
}

Instance generateNamedInstance(Random& random, Metric metric) {
  const Names fragments{"A", "é", "'", "=",   "-", "@",   "\"", ",",     ";",   "|",   "\t",         "\n",
                        " ", "#", "7", "1.5", "x", "lat", "N",  "Total", "EOF", "```", "POINT (1 2)"};
  Instance instance{.cityCount = 1 + random.nextIndex(8), .metric = metric};
  for (int city = 0; city < instance.cityCount; ++city) {
    instance.points.push_back({random.nextUniform(-180, 180), random.nextUniform(-90, 90),
                               metric == Metric::Euclidean3d ? random.nextUniform() : 0});
    std::string& name = instance.cityNames.emplace_back();
    for (int i = random.nextIndex(4); i >= 0; --i)
      name += fragments[random.nextIndex(static_cast<int>(fragments.size()))];
  }
  return instance;
}

TEST(TourTable, WrittenTablesReadBackWithSameNamesAndCoordinates) {
  for (int seed = 0; seed < 600; ++seed) {
    Random random(seed, RandomStream::Test);
    const Metric metric = std::array{Metric::Euclidean, Metric::GreatCircle, Metric::Euclidean3d}[seed % 3];
    const Instance expected = generateNamedInstance(random, metric);
    std::vector<std::string> tables{formatTourTable(expected, makeIdentityTour(expected.cityCount))};
    if (metric != Metric::Euclidean3d) {
      const auto [extension, csv] = encodeCities(expected);
      tables.push_back(csv);
    }
    for (const std::string& csv : tables) {
      SCOPED_TRACE(csv);
      Instance actual;
      ASSERT_EQ(testing::captureInputError([&] { actual = parseTable(csv); }), "");
      EXPECT_EQ(actual.metric, expected.metric);
      EXPECT_EQ(actual.points, expected.points);
      EXPECT_EQ(actual.cityNames, expected.cityNames);
    }
  }
}

}  // namespace
}  // namespace tourlab
