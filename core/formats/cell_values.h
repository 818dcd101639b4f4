#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/formats/table.h"

namespace tourlab {

/// Whether `cell` is a number or an angle.
bool isScalarCell(std::string_view cell);

/// Splits two coordinates that share a cell: `48.1, 11.5`, `(48,1; 11,5)`, `48°06'N 11°30'E`.
std::optional<std::array<std::string_view, 2>> splitCoordinatePair(std::string_view cell);

/// Whether `cell` is a WKT geometry, or a coordinate pair that cannot be read as one number.
bool isPointCell(std::string_view cell);

/// The number of coordinates that `row` could supply, counted up to 2.
int countCoordinateValues(const TableRow& row);

}  // namespace tourlab
