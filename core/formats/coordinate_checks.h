#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/formats/read_options.h"
#include "core/problem/instance.h"

namespace tourlab {

/// Names the record that holds the point at an index, for error messages: "line 5", "feature 3".
using RecordDescriber = std::function<std::string(std::size_t)>;

inline constexpr std::size_t kPreviewRowCount = 50;

/// Throws InputError if a longitude (x) or latitude (y) is out of range, or if an isolated point is exactly
/// 0,0, which geocoders write when they fail.
void checkGeographicPoints(std::span<const Point> points, const RecordDescriber& describeRecord);

/// Whether `points` may be latitudes and longitudes, in either order. Some coordinate must have a fraction.
/// Bare numbers must also lie in a region away from the origin. With `isLikelyGeographic`, which suits named
/// cities and GIS formats, it suffices that they are in range and leave the square from -1 to 1.
bool mayBeDegrees(std::span<const Point> points, bool isLikelyGeographic);

/// Makes an instance from `points`, whose x and y are in the order of `system`. A plane instance is
/// three-dimensional if any z is nonzero. Geographic points are checked, and lose their altitude.
Instance makeInstance(std::vector<Point> points, CoordinateSystem system,
                      const RecordDescriber& describeRecord);

/// For a format without columns that does not state its coordinate system. Uses `options.coordinateSystem`,
/// or else the plane. Throws AmbiguousCoordinatesError if there is no option and mayBeDegrees holds.
Instance interpretUnlabelledPoints(std::vector<Point> points, const ReadOptions& options,
                                   const RecordDescriber& describeRecord, bool isLikelyGeographic = false);

TablePreview makePointPreview(std::span<const Point> points);

/// The error for numbers that may be either degrees or plane coordinates.
AmbiguousCoordinatesError makePossibleDegreesError(TablePreview preview);

}  // namespace tourlab
