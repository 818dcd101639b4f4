#include <algorithm>
#include <array>
#include <functional>

#include "core/formats/geojson.h"
#include "core/formats/input_format.h"
#include "core/formats/json_stream.h"
#include "core/formats/point_collector.h"
#include "core/formats/text_input.h"

namespace tourlab {
namespace {

using nlohmann::json;

// RFC 8142 puts this character before each feature of a sequence.
constexpr char kRecordSeparator = '\x1E';

std::string_view removeRecordSeparator(std::string_view text) {
  return trimWhitespace(text.substr(text.starts_with(kRecordSeparator) ? 1 : 0));
}

// Reports each point of a file, holding one feature in memory at a time.
class FeatureReader {
 public:
  using Visitor = std::function<void(int featureNumber, const Point& position, const json& properties)>;

  FeatureReader(std::string_view text, Visitor visit) : visit_(std::move(visit)) {
    text = trimJsonText(text);
    LineReader lines(text);
    LineReader secondLine = lines;
    secondLine.readNextLine();
    if (secondLine.isAtEnd() || !json::accept(removeRecordSeparator(lines.getLine()))) {
      readDocument(removeRecordSeparator(text));
      return;
    }
    for (; !lines.isAtEnd(); lines.readNextLine()) {
      prefixErrorsWithSource(fmt::format("line {}", lines.getLineNumber()),
                             [&] { readDocument(removeRecordSeparator(lines.getLine())); });
    }
  }

  /// The `crs` member of the 2008 specification, which GDAL and QGIS still write; empty if absent.
  const std::string& getCrsName() const { return crsName_; }
  /// The number of features that are lines or polygons, other than the route in a TourLab tour.
  int getSkippedCount() const { return skippedCount_; }

 private:
  void readDocument(std::string_view text) {
    bool isInFeatures = text.starts_with('[');
    const int featureDepth = isInFeatures ? 1 : 2;
    const json root = parseJsonStream(text, [&](int depth, JsonEvent event, const json& value) {
      if (event == JsonEvent::key && depth == 1) isInFeatures = value == "features";
      if (event != JsonEvent::object_end || depth != featureDepth || !isInFeatures) return true;
      readFeature(value);
      return false;
    });
    if (const json& crs = getMember(root, "crs"); !crs.is_null())
      crsName_ = formatScalar(getMember(getMember(crs, "properties"), "name"));
    if (root.is_object() && !root.contains("features")) readFeature(root);
  }

  void readFeature(const json& feature) {
    ++featureNumber_;
    const json& properties = getMember(feature, "properties");
    const json& geometry = feature.contains("geometry") ? feature["geometry"] : feature;
    if (!readGeometry(geometry, properties) && !properties.contains("length_km")) ++skippedCount_;
  }

  // Returns whether the geometry has a point.
  bool readGeometry(const json& geometry, const json& properties) {
    const std::string type = formatScalar(getMember(geometry, "type"));
    if (type.ends_with("LineString") || type.ends_with("Polygon")) return false;
    const json& members = getMember(geometry, type == "GeometryCollection" ? "geometries" : "coordinates");
    if (!members.is_array() || members.empty())
      throw InputError("feature {} has no position; add one, or remove the feature", featureNumber_);
    if (type == "Point") {
      readPosition(members, properties);
    } else if (type == "MultiPoint") {
      for (const json& position : members) readPosition(position, properties);
    } else if (type == "GeometryCollection") {
      bool hasPoint = false;
      for (const json& member : members) hasPoint |= readGeometry(member, properties);
      return hasPoint;
    } else {
      throw InputError("feature {} has the unknown geometry type {}", featureNumber_, quoteForMessage(type));
    }
    return true;
  }

  void readPosition(const json& position, const json& properties) {
    // Some exporters quote their numbers.
    const auto parseAxis = [&](std::size_t axis) -> std::optional<double> {
      if (!position.is_array() || axis >= position.size()) return std::nullopt;
      const json& value = position[axis];
      return value.is_number() ? value.get<double>() : parseReal(formatScalar(value));
    };
    const std::optional<double> x = parseAxis(0);
    const std::optional<double> y = parseAxis(1);
    if (!x || !y) throw InputError("feature {} has a position that is not a pair of numbers", featureNumber_);
    visit_(featureNumber_, {*x, *y}, properties);
  }

  Visitor visit_;
  std::string crsName_;
  int featureNumber_ = 0;
  int skippedCount_ = 0;
};

std::string findName(const json& properties) {
  for (const std::string_view key : {"name", "Name", "NAME", "title", "label", "city", "id"}) {
    if (std::string name = formatScalar(getMember(properties, key)); !name.empty()) return name;
  }
  return {};
}

// WGS 84, ETRS89 and NAD83 differ by at most a few metres.
bool isLongitudeLatitudeCrs(std::string_view name) {
  return name.empty() || std::ranges::any_of(std::array{"CRS84", "CRS83", ":4326", ":4979", ":4258", ":4269"},
                                             [&](const char* code) { return name.ends_with(code); });
}

Dataset parseGeoJson(const FileContent& content, const ReadOptions& options) {
  PointCollector points("feature");
  const FeatureReader reader(content.getText(),
                             [&](int number, const Point& position, const json& properties) {
                               points.addPoint(number, position, findName(properties));
                             });
  if (!options.coordinateSystem && !isLongitudeLatitudeCrs(reader.getCrsName())) {
    throw AmbiguousCoordinatesError(
        fmt::format(
            "has the coordinate reference system {}; export it in WGS 84, or pass --coordinates plane "
            "for Euclidean distances in its units",
            quoteForMessage(reader.getCrsName())),
        points.makePreview());
  }
  points.reportSkippedRecords(reader.getSkippedCount(), "line or polygon features");
  return std::move(points).makeDataset(options, CoordinateSystem::LonLat);
}

}  // namespace

bool isGeoJson(std::string_view text) {
  text = removeRecordSeparator(trimJsonText(text));
  const auto hasString = [&](std::string_view quoted) { return text.find(quoted) != std::string_view::npos; };
  return (text.starts_with('{') || text.starts_with('[')) &&
         std::ranges::any_of(
             std::array{R"("Feature")", R"("FeatureCollection")", R"("MultiPoint")",
                        R"("GeometryCollection")", R"("Point")", R"("LineString")", R"("Polygon")"},
             hasString) &&
         (hasString(R"("coordinates")") || hasString(R"("features")"));
}

std::vector<TourStop> parseGeoJsonStops(std::string_view text) {
  std::vector<TourStop> stops;
  const FeatureReader reader(text, [&](int /*number*/, const Point& position, const json& properties) {
    checkStopCount(stops.size());
    stops.push_back({parseInteger(formatScalar(getMember(properties, "stop"))),
                     parseInteger(formatScalar(getMember(properties, "city"))), position});
  });
  return stops;
}

extern const InputFormat kGeoJsonFormat{
    .name = "GeoJSON",
    .filePatterns = "*.geojson *.geojsonl",
    .isMatch = [](const FileContent& content) { return isGeoJson(content.getText()); },
    .parse = parseGeoJson,
    .acceptsReadOptions = true};

}  // namespace tourlab
