#include <nlohmann/json.hpp>

#include <cmath>

#include "core/formats/geojson.h"

namespace tourlab {
namespace {

using Json = nlohmann::ordered_json;

std::string encodeFeature(const char* type, Json coordinates, Json properties) {
  Json feature{{"type", "Feature"}, {"geometry", {{"type", type}}}, {"properties", std::move(properties)}};
  feature["geometry"]["coordinates"] = std::move(coordinates);
  return feature.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// RFC 7946 splits a line at the antimeridian; a map would otherwise draw the edge around the globe.
Json computeRouteLines(const Instance& instance, const Tour& tour) {
  Point from;
  Json lines = Json::array({Json::array()});
  for (std::size_t stop = 0; stop <= tour.size(); ++stop) {
    const Point to = wrapLongitude(instance.points[tour[stop % tour.size()]]);
    if (stop > 0 && std::abs(to.x - from.x) > 180) {
      const double antimeridian = std::copysign(180, from.x);
      const double span = to.x + 2 * antimeridian - from.x;
      const double latitude = std::lerp(from.y, to.y, span == 0 ? 0 : (antimeridian - from.x) / span);
      lines.back().push_back({antimeridian, latitude});
      lines.push_back(Json::array({{-antimeridian, latitude}}));
    }
    lines.back().push_back({to.x, to.y});
    from = to;
  }
  return lines;
}

}  // namespace

std::string encodeGeoJsonTour(const Instance& instance, const Tour& tour, std::string_view method) {
  Json lines = computeRouteLines(instance, tour);
  const bool isSplit = lines.size() > 1;
  std::string text = R"({"type":"FeatureCollection","features":[)";
  text += encodeFeature(
      isSplit ? "MultiLineString" : "LineString", std::move(isSplit ? lines : lines.front()),
      {{"name", instance.name}, {"method", method}, {"length_km", computeTourLength(instance, tour)}});
  for (int stop = 0; const int city : tour) {
    const Point point = wrapLongitude(instance.points[city]);
    text +=
        ',' + encodeFeature("Point", {point.x, point.y},
                            {{"stop", ++stop}, {"city", city + 1}, {"name", instance.getCityLabel(city)}});
  }
  text += "]}\n";
  return text;
}

}  // namespace tourlab
