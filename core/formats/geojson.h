#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/formats/tour_stops.h"

/// RFC 7946 GeoJSON, as one document or as one feature per line.
namespace tourlab {

bool isGeoJson(std::string_view text);

/// The points of a GeoJSON file, with their `stop` and `city` properties.
std::vector<TourStop> parseGeoJsonStops(std::string_view text);

/// The route as a line, followed by one point for each stop. The instance must be geographic.
std::string encodeGeoJsonTour(const Instance& instance, const Tour& tour, std::string_view method);

}  // namespace tourlab
