#pragma once

#include <array>
#include <optional>

#include "core/formats/angle.h"
#include "core/formats/table_heading.h"
#include "core/formats/table_layout.h"

namespace tourlab {

/// The columns and conventions that together give a latitude or a longitude.
struct AngleColumns {
  bool isLatitude = false;
  std::size_t degrees = 0;
  std::optional<std::size_t> minutes = {};
  std::optional<std::size_t> seconds = {};
  std::optional<std::size_t> hemisphere = {};
  /// Set by a heading such as "Longitude (deg W)".
  bool isNegatedByHeading = false;
  bool isInRadians = false;
};

/// Whether `heading` is like "lat_min" or "Longitude (sec)".
bool isMinutesOrSecondsHeading(const TableHeading& heading);

/// For a geographic `layout`, the columns of both angles in the order of `layout.system`.
std::array<AngleColumns, 2> findAngleColumns(const TableLayout& layout);

/// The order that the first city's hemispheres state, either inside its two coordinates or in the cells after
/// them.
std::optional<CoordinateSystem> findHemisphereOrder(const TableLayout& layout);

/// The signed decimal degrees of `degreesText` combined with the other cells of `row` that `columns` names.
/// Throws InputError, naming the line, if a part is missing or invalid or if the signs conflict.
double readAngle(std::string_view degreesText, const TableRow& row, const AngleColumns& columns);

}  // namespace tourlab
