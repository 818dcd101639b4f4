// KML, and KMZ, which is a zip archive around it. The cities are the placemarks' points.

#include <algorithm>

#include "core/formats/input_format.h"
#include "core/formats/point_collector.h"
#include "core/formats/xml_parser.h"
#include "core/formats/zip_archive.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

class PlacemarkReader {
 public:
  Dataset parse(std::string_view text) && {
    XmlParser(
        [this](const XmlParser& xml) { handleStart(xml); },
        [this](const XmlParser& xml, std::string_view content) { handleEnd(xml, trimWhitespace(content)); })
        .parseText(text);
    points_.reportSkippedRecords(shapeCount_, "line or polygon placemarks");
    points_.reportSkippedRecords(linkCount_, "network links");
    return std::move(points_).makeDataset({}, CoordinateSystem::LonLat);
  }

 private:
  void handleStart(const XmlParser& xml) {
    if (xml.isAt({"NetworkLink"})) ++linkCount_;
    if (xml.isAt({"LineString"}) || xml.isAt({"LinearRing"}) || xml.isAt({"Track"}) || xml.isAt({"Model"}))
      hasShape_ = true;
    if (!xml.isAt({"Placemark"})) return;
    ++placemarkNumber_;
    firstPointIndex_ = points_.getPointCount();
    name_.clear();
    hasShape_ = false;
  }

  void handleEnd(const XmlParser& xml, std::string_view text) {
    if (xml.isAt({"Placemark", "name"})) name_ = text;
    // A photo overlay has a Point too, which positions its icon.
    if (xml.isAt({"Placemark", "Point", "coordinates"}) ||
        xml.isAt({"MultiGeometry", "Point", "coordinates"}))
      addPoint(text);
    if (!xml.isAt({"Placemark"})) return;
    if (points_.getPointCount() > firstPointIndex_) {
      points_.setNamesFrom(firstPointIndex_, name_);
    } else if (hasShape_) {
      ++shapeCount_;
    } else {
      throw InputError("placemark {} ({}) has no coordinates; add a position, or remove the placemark",
                       placemarkNumber_, quoteForMessage(name_));
    }
  }

  // `text` is "longitude,latitude" with an optional ",altitude".
  void addPoint(std::string_view text) {
    if (const auto commaCount = std::ranges::count(text, ','); commaCount < 1 || commaCount > 2) {
      throw InputError("placemark {}: coordinates {} are not longitude,latitude[,altitude]", placemarkNumber_,
                       quoteForMessage(text));
    }
    const std::string_view longitude = text.substr(0, text.find(','));
    text.remove_prefix(longitude.size() + 1);
    points_.addPoint(placemarkNumber_,
                     {points_.parseCoordinate(placemarkNumber_, "longitude", longitude),
                      points_.parseCoordinate(placemarkNumber_, "latitude", text.substr(0, text.find(',')))});
  }

  PointCollector points_{"placemark"};
  int placemarkNumber_ = 0;
  int firstPointIndex_ = 0;
  std::string name_;
  bool hasShape_ = false;
  int shapeCount_ = 0;
  int linkCount_ = 0;
};

// The KMZ specification makes the first .kml member the document.
Dataset parseKmz(const FileContent& content, const ReadOptions& /*options*/) {
  const ZipArchive archive(content.getBytes());
  const std::vector<std::string> names = archive.listMembers();
  const std::string document = archive.readMember(
      *std::ranges::find_if(names, [](const std::string& name) { return name.ends_with(".kml"); }));
  return PlacemarkReader().parse(FileContent(document).getText());
}

}  // namespace

extern const InputFormat kKmlFormat{
    .name = "KML",
    .filePatterns = "*.kml",
    .isMatch =
        [](const FileContent& content) {
          return hasXmlElement(content.getText(), "kml") || hasXmlElement(content.getText(), "Placemark");
        },
    .parse = [](const FileContent& content,
                const ReadOptions& /*options*/) { return PlacemarkReader().parse(content.getText()); }};

extern const InputFormat kKmzFormat{
    .name = "KMZ",
    .filePatterns = "*.kmz",
    .isMatch = [](const FileContent& content) { return hasZipMember(content.getBytes(), ".kml"); },
    .parse = parseKmz};

}  // namespace tourlab
