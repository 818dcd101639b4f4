#include "core/formats/table_layout.h"

#include <algorithm>

#include "core/formats/cell_values.h"
#include "core/formats/table_heading.h"
#include "core/formats/table_rows.h"

namespace tourlab {
namespace {

// Accepts "degrees_north", "[m]", "WGS84" and "float64", but no value, valid or not, and no free text.
bool isUnitCell(std::string_view cell) {
  const TableHeading unit(cell);
  if (unit.hasWord({"wgs", "epsg"})) return true;
  if (unit.hasOnlyWords({"float", "double", "real", "numeric", "number", "int", "integer"})) return true;
  return cell.find_first_of("0123456789") == std::string_view::npos &&
         unit.hasOnlyWords({"deg",     "degree", "degrees",    "grad",       "dd",          "dms",
                            "decimal", "rad",    "radian",     "radians",    "north",       "south",
                            "east",    "west",   "n",          "s",          "e",           "w",
                            "m",       "km",     "cm",         "mm",         "µm",          "um",
                            "ft",      "mi",     "in",         "px",         "metre",       "metres",
                            "meter",   "meters", "kilometres", "kilometers", "millimetres", "millimeters",
                            "feet",    "miles",  "inch",       "inches",     "pixels",      "unit",
                            "units"});
}

}  // namespace

bool TableLayout::hasCoordinate(const TableRow& row) const {
  return std::ranges::any_of(columns, [&](std::size_t column) {
    return isScalarCell(row.getCell(column)) || (hasPointColumn() && isPointCell(row.getCell(column)));
  });
}

bool TableLayout::hasAllCoordinates(const TableRow& row) const {
  return std::ranges::all_of(columns, [&](std::size_t column) {
    return hasPointColumn() ? isPointCell(row.getCell(column)) : isScalarCell(row.getCell(column));
  });
}

TableRow TableLayout::findFirstCityRow() const {
  const auto found = std::ranges::find_if(dataRows, [&](const TableRow& row) { return hasCoordinate(row); });
  return found == dataRows.end() ? TableRow() : *found;
}

void attachHeader(TableLayout& layout, TableRows rows, std::size_t headerIndex) {
  layout.header = &rows[headerIndex];
  layout.dataRows = rows.subspan(headerIndex + 1);
  const auto next = std::ranges::find_if_not(layout.dataRows, isDecorationRow);
  if (next != layout.dataRows.end() && std::ranges::all_of(layout.columns, [&](std::size_t column) {
        return isUnitCell(next->getCell(column));
      })) {
    layout.units = &*next;
    layout.dataRows = {next + 1, layout.dataRows.end()};
  }
  for (const TableRow& row : rows.first(headerIndex)) {
    const bool isCity = !row.getCell(0).starts_with('#') &&
                        row.getCellCount() == layout.header->getCellCount() &&
                        countCoordinateValues(row) == 2 && layout.hasAllCoordinates(row);
    if (isCity)
      throw InputError("line {} holds a city, but the header is below it, on line {}", row.line,
                       layout.header->line);
  }
}

void throwAmbiguousColumns(const TableLayout& layout, std::string_view reason) {
  throw AmbiguousCoordinatesError(
      fmt::format(
          "{}; name the coordinates with --coordinates plane|lat-lon|lon-lat and --coordinate-columns A,B",
          reason),
      makeTablePreview(layout.header, layout.dataRows));
}

}  // namespace tourlab
