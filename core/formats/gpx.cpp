// GPX 1.0 and 1.1. The cities are the waypoints or, in a file without any, the route points.

#include "core/formats/input_format.h"
#include "core/formats/point_collector.h"
#include "core/formats/xml_parser.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

Dataset parseGpx(const FileContent& content, const ReadOptions& options) {
  PointCollector waypoints("waypoint");
  PointCollector routePoints("route point");
  PointCollector* current = nullptr;
  int trackCount = 0;

  const auto onStart = [&](const XmlParser& xml) {
    if (xml.isAt({"trk"})) ++trackCount;
    if (!xml.isAt({"wpt"}) && !xml.isAt({"rtept"})) return;
    current = xml.isAt({"wpt"}) ? &waypoints : &routePoints;
    const int number = current->getPointCount() + 1;
    current->addPoint(number, {current->parseCoordinate(number, "lon", xml.getAttribute("lon")),
                               current->parseCoordinate(number, "lat", xml.getAttribute("lat"))});
  };
  const auto onEnd = [&](const XmlParser& xml, std::string_view text) {
    if (xml.isAt({"wpt", "name"}) || xml.isAt({"rtept", "name"}))
      current->setNamesFrom(current->getPointCount() - 1, trimWhitespace(text));
  };
  XmlParser(onStart, onEnd).parseText(content.getText());

  const bool hasWaypoints = waypoints.getPointCount() > 0;
  PointCollector& cities = hasWaypoints ? waypoints : routePoints;
  if (hasWaypoints) cities.reportSkippedRecords(routePoints.getPointCount(), "route points");
  cities.reportSkippedRecords(trackCount, "tracks");
  return std::move(cities).makeDataset(options, CoordinateSystem::LonLat);
}

}  // namespace

extern const InputFormat kGpxFormat{
    .name = "GPX",
    .filePatterns = "*.gpx",
    .isMatch = [](const FileContent& content) { return hasXmlElement(content.getText(), "gpx"); },
    .parse = parseGpx};

}  // namespace tourlab
