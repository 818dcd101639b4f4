#include "core/formats/cell_values.h"

#include <algorithm>

#include "core/formats/angle.h"
#include "core/formats/number_reader.h"
#include "core/formats/wkt.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kMaxPairLength = 100;

bool hasHemisphere(std::string_view text) {
  return parseAngle(text).value_or(Angle()).hemisphere.has_value();
}

}  // namespace

bool isScalarCell(std::string_view cell) { return isNumericCell(cell) || parseAngle(cell); }

std::optional<std::array<std::string_view, 2>> splitCoordinatePair(std::string_view cell) {
  if (cell.size() > kMaxPairLength) return std::nullopt;
  if ((cell.starts_with('(') && cell.ends_with(')')) || (cell.starts_with('[') && cell.ends_with(']')))
    cell = trimWhitespace(cell.substr(1, cell.size() - 2));
  for (const std::string_view delimiter : {";", "/", ", ", " ", ","}) {
    const bool isUnique = cell.find(delimiter) == cell.rfind(delimiter);
    for (auto at = cell.find(delimiter); at != std::string_view::npos; at = cell.find(delimiter, at + 1)) {
      const std::array parts{trimWhitespace(cell.substr(0, at)),
                             trimWhitespace(cell.substr(at + delimiter.size()))};
      // Where the delimiter also occurs inside the angles, only their hemispheres show the boundary.
      if (std::ranges::all_of(parts, isUnique ? isScalarCell : hasHemisphere)) return parts;
    }
  }
  return std::nullopt;
}

bool isPointCell(std::string_view cell) {
  return startsWithWktGeometry(cell) || (splitCoordinatePair(cell) && !isScalarCell(cell));
}

int countCoordinateValues(const TableRow& row) {
  int count = 0;
  for (std::size_t column = 0; column < row.getCellCount() && count < 2; ++column) {
    const std::string_view cell = row.getCell(column);
    if (isScalarCell(cell)) {
      ++count;
    } else if (isPointCell(cell)) {
      count = 2;
    }
  }
  return count;
}

}  // namespace tourlab
