#include "core/formats/tsplib.h"

#include <algorithm>
#include <unordered_map>

#include "core/formats/input_format.h"
#include "core/formats/tour_stops.h"
#include "core/formats/tsplib_sections.h"

namespace tourlab {
namespace {

using Sections = TsplibSections;

void requireSymmetricTsp(const Sections& file) {
  static const std::map<std::string, std::string_view> kOtherProblems = {
      {"ATSP", "an asymmetric problem"},      {"CVRP", "a vehicle-routing problem"},
      {"VRP", "a vehicle-routing problem"},   {"SOP", "a sequential ordering problem"},
      {"HCP", "a Hamiltonian cycle problem"}, {"TOUR", "a tour, which needs its instance"}};
  const std::string type = file.getFirstWord("TYPE");
  if (const auto other = kOtherProblems.find(type); other != kOtherProblems.end()) {
    throw InputError("line {}: TYPE {} is {}; TourLab solves the symmetric TSP", file.getLineNumber("TYPE"),
                     type, other->second);
  }
  if (!type.empty() && type != "TSP" && type != "STSP") {
    throw InputError("line {}: TYPE {} is not the symmetric TSP", file.getLineNumber("TYPE"),
                     quoteForMessage(type));
  }
  if (file.hasKeyword("DEMAND_SECTION"))
    throw InputError("has demands, so it is a vehicle-routing problem; TourLab solves the symmetric TSP");
  if (file.hasKeyword("EDGE_DATA_SECTION"))
    throw InputError("has an EDGE_DATA_SECTION; TourLab requires a complete graph");
}

std::optional<int> parseDimension(const Sections& file) {
  if (!file.hasKeyword("DIMENSION")) return std::nullopt;
  const auto dimension = parseInteger(file.getFirstWord("DIMENSION"));
  if (!dimension || *dimension < 1 || *dimension > kMaxCities) {
    throw InputError("line {}: DIMENSION {} is not an integer from 1 to {}", file.getLineNumber("DIMENSION"),
                     quoteForMessage(file.getValue("DIMENSION")), kMaxCities);
  }
  return static_cast<int>(*dimension);
}

Metric parseMetric(const Sections& file) {
  const std::string type = file.getFirstWord("EDGE_WEIGHT_TYPE");
  if (type.empty())
    throw InputError("has no EDGE_WEIGHT_TYPE; for plane coordinates, add \"EDGE_WEIGHT_TYPE: EUC_2D\"");
  for (auto i = static_cast<int>(Metric::Euc2d); i <= static_cast<int>(Metric::Explicit); ++i) {
    if (type == getMetricName(static_cast<Metric>(i))) return static_cast<Metric>(i);
  }
  throw InputError("line {}: EDGE_WEIGHT_TYPE {} is not a metric that TSPLIB defines",
                   file.getLineNumber("EDGE_WEIGHT_TYPE"), quoteForMessage(type));
}

std::int64_t getNodeNumber(const Instance& instance, int city) {
  return instance.nodeNumbers.empty() ? city + 1 : instance.nodeNumbers[city];
}

// GEO coordinates are DDD.MM. The degrees are truncated: the specification prints `nint`, but the published
// optima do not follow it.
double convertGeoToDegrees(double value) { return std::trunc(value) + 5 * (value - std::trunc(value)) / 3; }

// Prefers the shortest decimal that converts back to exactly `degrees`.
double convertDegreesToGeo(double degrees) {
  constexpr int kMaxDecimals = 12;
  const double value = std::trunc(degrees) + 0.6 * (degrees - std::trunc(degrees));
  for (int decimals = 2; decimals <= kMaxDecimals; ++decimals) {
    const double rounded = parseReal(fmt::format("{:.{}f}", value, decimals)).value_or(value);
    if (convertGeoToDegrees(rounded) == degrees) return rounded;
  }
  return value;
}

// GEO lists the latitude first.
Point convertGeoPoint(const Point& geoPoint, int line) {
  if (std::abs(geoPoint.x) > 90 || std::abs(geoPoint.y) > 180) {
    throw InputError(
        "line {}: GEO coordinates outside latitude/longitude range: {} {}; plane coordinates need EUC_2D",
        line, geoPoint.x, geoPoint.y);
  }
  return {convertGeoToDegrees(geoPoint.y), convertGeoToDegrees(geoPoint.x)};
}

void readPoints(const Sections& file, const std::string& section, Instance& instance) {
  const bool hasThreeAxes =
      hasThreeCoordinates(instance.metric) || file.getFirstWord("NODE_COORD_TYPE") == "THREED_COORDS";
  std::unordered_map<std::int64_t, int> lineByNodeNumber;
  file.forEachLine(section, [&](const LineReader& lines) {
    std::string_view rest = lines.getLine();
    const std::int64_t number = lines.requireInteger(takeWord(rest));
    Point point{lines.requireReal(takeWord(rest)), lines.requireReal(takeWord(rest))};
    if (hasThreeAxes && section == "NODE_COORD_SECTION") point.z = lines.requireReal(takeWord(rest));
    if (!hasThreeCoordinates(instance.metric)) point.z = 0;
    if (parseReal(takeWord(rest))) {
      throw InputError("line {}: there are more coordinates than {} has", lines.getLineNumber(),
                       getMetricName(instance.metric));
    }
    if (const auto [first, isNew] = lineByNodeNumber.try_emplace(number, lines.getLineNumber()); !isNew) {
      throw InputError("line {}: city {} was already listed on line {}", lines.getLineNumber(), number,
                       first->second);
    }
    checkMaxCityCount(instance.points.size() + 1);
    instance.points.push_back(instance.metric == Metric::Geo ? convertGeoPoint(point, lines.getLineNumber())
                                                             : point);
    instance.nodeNumbers.push_back(number);
  });
}

// Row i of a matrix belongs to the i-th node number, in whichever order the display coordinates are listed.
void sortPointsByNodeNumber(Instance& instance) {
  std::vector<std::int64_t>& numbers = instance.nodeNumbers;
  if (std::ranges::is_sorted(numbers)) return;
  const auto [first, last] = std::ranges::minmax(numbers);
  if ((first != 0 && first != 1) || last - first != instance.cityCount - 1) {
    throw InputError("the node numbers run from {} to {}, so they do not identify rows 1..{} of the matrix",
                     first, last, instance.cityCount);
  }
  std::vector<Point> sortedPoints(instance.cityCount);
  for (int i = 0; i < instance.cityCount; ++i) sortedPoints[numbers[i] - first] = instance.points[i];
  instance.points = std::move(sortedPoints);
  std::ranges::sort(numbers);
}

void clearDefaultNodeNumbers(Instance& instance) {
  std::int64_t expected = 0;
  if (std::ranges::all_of(instance.nodeNumbers, [&](std::int64_t number) { return number == ++expected; }))
    instance.nodeNumbers = std::vector<std::int64_t>();
}

// A triangle stored by columns is the other triangle stored by rows.
struct MatrixLayout {
  bool hasLower, hasDiagonal, hasUpper;
};

MatrixLayout parseMatrixLayout(const Sections& file) {
  static const std::map<std::string, MatrixLayout> kLayouts = {
      {"FULL_MATRIX", {true, true, true}},     {"UPPER_ROW", {false, false, true}},
      {"LOWER_COL", {false, false, true}},     {"LOWER_ROW", {true, false, false}},
      {"UPPER_COL", {true, false, false}},     {"UPPER_DIAG_ROW", {false, true, true}},
      {"LOWER_DIAG_COL", {false, true, true}}, {"LOWER_DIAG_ROW", {true, true, false}},
      {"UPPER_DIAG_COL", {true, true, false}}};
  const auto layout = kLayouts.find(file.getFirstWord("EDGE_WEIGHT_FORMAT"));
  if (layout == kLayouts.end()) {
    throw InputError("EDGE_WEIGHT_FORMAT {} is not a matrix layout that TSPLIB defines",
                     quoteForMessage(file.getValue("EDGE_WEIGHT_FORMAT")));
  }
  return layout->second;
}

void readEdgeWeights(const Sections& file, Instance& instance) {
  const MatrixLayout layout = parseMatrixLayout(file);
  const int n = instance.cityCount;
  const std::size_t pairCount = Instance::getWeightIndex(n, 0);
  const std::size_t expectedCount =
      (layout.hasLower ? pairCount : 0) + (layout.hasDiagonal ? n : 0) + (layout.hasUpper ? pairCount : 0);
  // The weights are counted first, so that an incorrect DIMENSION cannot cause a large allocation.
  std::size_t actualCount = 0;
  file.forEachWord("EDGE_WEIGHT_SECTION", [&](const LineReader&, std::string_view) { ++actualCount; });
  if (actualCount != expectedCount) {
    throw InputError("DIMENSION is {}, so a {} has {} weights, but {} are listed", n,
                     file.getFirstWord("EDGE_WEIGHT_FORMAT"), expectedCount, actualCount);
  }

  instance.weights.resize(pairCount);
  const auto getFirstColumn = [&](int row) {
    return layout.hasLower ? 0 : row + (layout.hasDiagonal ? 0 : 1);
  };
  const auto getEndColumn = [&](int row) { return layout.hasUpper ? n : row + (layout.hasDiagonal ? 1 : 0); };
  const bool isFullMatrix = layout.hasLower && layout.hasUpper;
  int row = 0;
  int column = getFirstColumn(0);
  file.forEachWord("EDGE_WEIGHT_SECTION", [&](const LineReader& lines, std::string_view word) {
    while (column >= getEndColumn(row)) column = getFirstColumn(++row);
    const double weight = lines.requireReal(word);
    if (isFullMatrix && column < row && weight != instance.getDistance(row, column)) {
      throw InputError(
          "line {}: TYPE is TSP but d({},{})={} differs from d({},{})={}; the matrix is asymmetric",
          lines.getLineNumber(), column + 1, row + 1, instance.getDistance(row, column), row + 1, column + 1,
          weight);
    }
    if (column != row) instance.weights[Instance::getWeightIndex(row, column)] = weight;
    ++column;
  });
}

// Calls `visit(lines, number)` for each node number in the section, up to the terminating -1.
template <class Visit>
void forEachNodeNumber(const Sections& file, const std::string& section, const Visit& visit) {
  bool isTerminated = false;
  file.forEachWord(section, [&](const LineReader& lines, std::string_view word) {
    isTerminated |= word == "-1";
    if (!isTerminated) visit(lines, lines.requireInteger(word));
  });
}

void readFixedEdges(const Sections& file, Instance& instance) {
  if (!file.hasKeyword("FIXED_EDGES_SECTION")) return;
  std::unordered_map<std::int64_t, int> cityByNumber;
  for (int city = 0; city < instance.cityCount; ++city) cityByNumber[getNodeNumber(instance, city)] = city;
  std::vector<int> endpoints;
  forEachNodeNumber(file, "FIXED_EDGES_SECTION", [&](const LineReader& lines, std::int64_t number) {
    const auto city = cityByNumber.find(number);
    if (city == cityByNumber.end())
      throw InputError("line {}: the instance has no city {}", lines.getLineNumber(), number);
    endpoints.push_back(city->second);
  });
  if (endpoints.size() % 2 != 0)
    throw InputError("line {}: the last fixed edge has no second city",
                     file.getLineNumber("FIXED_EDGES_SECTION"));
  for (std::size_t i = 0; i < endpoints.size(); i += 2)
    instance.fixedEdges.emplace_back(endpoints[i], endpoints[i + 1]);
  checkFixedEdges(instance);
}

// Rounding to integers distorts the lengths if the cities are within a few units of each other.
std::vector<std::string> findRoundingWarnings(const Instance& instance) {
  constexpr double kMinMeanEdge = 5;
  if (instance.metric == Metric::Explicit || instance.cityCount < 4 ||
      computeTourLength(instance, makeIdentityTour(instance.cityCount)) >=
          kMinMeanEdge * instance.cityCount) {
    return {};
  }
  return {fmt::format(
      "{} rounds every edge to an integer, and the mean edge is below {}, so rounding dominates the lengths; "
      "scale the coordinates up, or save them as an x,y table",
      getMetricName(instance.metric), kMinMeanEdge)};
}

// About 40% of decimal degrees have a fraction above 0.6. Published instances have under 1%, from typing
// errors.
bool hasDecimalDegrees(const Sections& file) {
  int coordinateCount = 0;
  int invalidCount = 0;
  file.forEachLine("NODE_COORD_SECTION", [&](const LineReader& lines) {
    std::string_view rest = lines.getLine();
    takeWord(rest);
    for (int axis = 0; axis < 2; ++axis, ++coordinateCount)
      invalidCount += std::fmod(std::abs(lines.requireReal(takeWord(rest))), 1) > 0.605 ? 1 : 0;
  });
  return 10 * invalidCount > coordinateCount;
}

bool isTsplib(const FileContent& content) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"EDGE_WEIGHT_TYPE", "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION",
                                              "TOUR_SECTION", "EDGE_DATA_SECTION"},
      [&](std::string_view keyword) { return Sections::containsKeyword(content.getText(), keyword); });
}

Dataset parseTsplib(const FileContent& content, const ReadOptions& /*options*/) {
  const Sections file(content.getText());
  requireSymmetricTsp(file);
  const std::optional<int> dimension = parseDimension(file);
  Instance instance{.name = std::string(file.getValue("NAME")), .metric = parseMetric(file)};
  const bool isMatrix = instance.metric == Metric::Explicit;
  readPoints(
      file,
      isMatrix && file.hasKeyword("DISPLAY_DATA_SECTION") ? "DISPLAY_DATA_SECTION" : "NODE_COORD_SECTION",
      instance);
  const auto listedCount = static_cast<int>(instance.points.size());
  instance.cityCount = dimension.value_or(listedCount);
  if (instance.cityCount == 0) throw InputError("has no DIMENSION and no cities");
  if (listedCount != instance.cityCount && (listedCount > 0 || !isMatrix)) {
    throw InputError("DIMENSION is {} but {} cities are listed", instance.cityCount, listedCount);
  }
  if (isMatrix) {
    sortPointsByNodeNumber(instance);
    readEdgeWeights(file, instance);
  }
  clearDefaultNodeNumbers(instance);
  readFixedEdges(file, instance);
  Dataset dataset{.warnings = findRoundingWarnings(instance)};
  if (instance.metric == Metric::Geo && hasDecimalDegrees(file)) {
    dataset.warnings.emplace_back(
        "GEO coordinates are DDD.MM, but many of these have over 60 minutes; if they are decimal degrees, "
        "save them as a table with lat and lon columns");
  }
  dataset.instances.push_back(std::move(instance));
  return dataset;
}

}  // namespace

extern const InputFormat kTsplibFormat{
    .name = "TSPLIB", .filePatterns = "*.tsp", .isMatch = isTsplib, .parse = parseTsplib};

bool hasTsplibTourSection(std::string_view text) { return Sections::containsKeyword(text, "TOUR_SECTION"); }

bool isTsplibTour(std::string_view text) {
  return hasTsplibTourSection(text) && !Sections::containsKeyword(text, "EDGE_WEIGHT_TYPE");
}

Tour parseTsplibTour(std::string_view text, const Instance& instance) {
  const Sections file(text);
  if (!file.hasKeyword("TOUR_SECTION")) throw InputError("has no TOUR_SECTION");
  if (const auto dimension = parseDimension(file); dimension && *dimension != instance.cityCount) {
    throw InputError("is a tour of {} cities, but the instance has {}", *dimension, instance.cityCount);
  }
  std::vector<std::int64_t> numbers;
  forEachNodeNumber(file, "TOUR_SECTION", [&](const LineReader& /*lines*/, std::int64_t number) {
    checkStopCount(numbers.size());
    numbers.push_back(number);
  });
  return resolveCityNumbers(numbers, CityNumbering::NodeNumbers, instance);
}

std::string encodeTsplibTour(const Instance& instance, const Tour& tour, std::string_view comment) {
  std::string text =
      fmt::format("NAME : {}.tour\nCOMMENT : Length {}, by {}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n",
                  replaceControlCharacters(instance.name), computeTourLength(instance, tour),
                  replaceControlCharacters(comment), instance.cityCount);
  for (const int city : tour) text += fmt::format("{}\n", getNodeNumber(instance, city));
  return text + "-1\nEOF\n";
}

std::string encodeTsplib(const Instance& instance) {
  std::string text =
      fmt::format("NAME : {}\nTYPE : TSP\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : {}\nNODE_COORD_SECTION\n",
                  instance.name.empty() ? "cities" : replaceControlCharacters(instance.name),
                  instance.cityCount, getMetricName(instance.metric));
  for (int city = 0; city < instance.cityCount; ++city) {
    Point point = instance.points[city];
    if (instance.metric == Metric::Geo) point = {convertDegreesToGeo(point.y), convertDegreesToGeo(point.x)};
    text += fmt::format("{} {} {}\n", getNodeNumber(instance, city), point.x, point.y);
  }
  return text + "EOF\n";
}

}  // namespace tourlab
