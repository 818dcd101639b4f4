#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/problem/instance.h"

/// Matches the entries of a tour file with the cities of an instance.
namespace tourlab {

/// One row of a tour table or one point of a GeoJSON tour.
struct TourStop {
  std::optional<std::int64_t> stopNumber = {};
  std::optional<std::int64_t> cityNumber = {};  ///< the city's 1-based index
  std::optional<Point> position = {};
};

/// The point with its longitude in -180..180.
inline Point wrapLongitude(const Point& point) { return {std::remainder(point.x, 360), point.y}; }

/// Throws InputError if `stopCount` is more than any tour has.
void checkStopCount(std::size_t stopCount);

// Both functions accept a tour that repeats its first city at the end. They throw InputError unless the
// result visits each city of `instance` once and uses its fixed edges.

/// Orders the stops by `stopNumber`, if all have one. Uses the city numbers if the positions agree with them,
/// and otherwise finds each city by its position.
Tour resolveTourStops(std::vector<TourStop> stops, const Instance& instance);

enum class CityNumbering : std::uint8_t {
  /// The instance's node numbers or, if the values are not these, indices from 0 or from 1.
  NodeNumbers,
  /// Indices from 0 or from 1, in file order, as Concorde writes them.
  Indices,
};
Tour resolveCityNumbers(std::span<const std::int64_t> numbers, CityNumbering numbering,
                        const Instance& instance);

}  // namespace tourlab
