#include "core/formats/table_points.h"

#include <array>

#include "core/formats/cell_values.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_angles.h"
#include "core/formats/wkt.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

std::vector<Point> readWktPoints(const RowPointers& rows, TableLayout& layout) {
  std::vector<Point> points;
  points.reserve(rows.size());
  std::optional<std::int64_t> firstSrid;
  for (const TableRow* row : rows) {
    const std::string_view cell = row->getCell(layout.columns[0]);
    if (cell.empty()) throw InputError("the geometry is empty on line {}", row->line);
    const WktGeometry geometry = parseWktGeometry(cell, row->line);
    if (geometry.points.size() != 1)
      throw InputError("the geometry {} on line {} is not a point", quoteForMessage(cell), row->line);
    if (points.empty()) firstSrid = geometry.srid;
    if (geometry.srid != firstSrid)
      throw InputError("line {}: the SRID differs from that on line {}", row->line, rows.front()->line);
    points.push_back(geometry.points.front());
  }
  layout.system = resolveWktSystem(firstSrid, layout.system);
  return points;
}

// The third text is empty unless there is a z column.
std::array<std::string_view, 3> getCoordinateTexts(const TableRow& row, const TableLayout& layout) {
  const std::string_view first = row.getCell(layout.columns[0]);
  if (!layout.hasPointColumn())
    return {first, row.getCell(layout.columns[1]),
            layout.columns.size() == 3 ? row.getCell(layout.columns[2]) : ""};
  const auto pair = splitCoordinatePair(first);
  if (!pair) throw InputError("{} on line {} is not a pair of coordinates", quoteForMessage(first), row.line);
  return {(*pair)[0], (*pair)[1], ""};
}

}  // namespace

std::vector<Point> readTablePoints(const RowPointers& rows, TableLayout& layout,
                                   std::optional<char> separator) {
  if (layout.hasPointColumn() && startsWithWktGeometry(layout.findFirstCityRow().getCell(layout.columns[0])))
    return readWktPoints(rows, layout);
  std::vector<Point> points;
  points.reserve(rows.size());
  if (layout.isGeographic()) {
    const std::array angles = findAngleColumns(layout);
    for (const TableRow* row : rows) {
      const std::array texts = getCoordinateTexts(*row, layout);
      points.push_back({readAngle(texts[0], *row, angles[0]), readAngle(texts[1], *row, angles[1])});
    }
    return points;
  }
  NumberReader reader(layout.hasPointColumn() ? std::nullopt : separator);
  for (const TableRow* row : rows) {
    for (const std::string_view text : getCoordinateTexts(*row, layout)) reader.addSample(text);
  }
  for (const TableRow* row : rows) {
    const std::array texts = getCoordinateTexts(*row, layout);
    points.push_back({reader.readNumber(texts[0], "x", row->line),
                      reader.readNumber(texts[1], "y", row->line),
                      layout.columns.size() == 3 ? reader.readNumber(texts[2], "z", row->line) : 0});
  }
  return points;
}

}  // namespace tourlab
