#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/formats/angle.h"
#include "core/formats/cell_values.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_heading.h"
#include "core/formats/table_layout.h"
#include "core/formats/table_rows.h"
#include "core/formats/wkt.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

template <class Predicate>
ColumnList findColumns(const TableRow& row, const Predicate& isMatch) {
  ColumnList columns;
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    if (isMatch(row.getCell(column))) columns.push_back(column);
  }
  return columns;
}

// Excludes names such as "S1" and times such as "10:30".
bool isMarkedAngle(std::string_view cell) {
  const auto angle = parseAngle(cell);
  return angle && !isNumericCell(cell) &&
         (cell.find("°") != std::string_view::npos ||
          (angle->hemisphere && cell.find_first_of(".,': ") != std::string_view::npos));
}

// Ids are distinct integers that either count up or stand beside two columns with fractions.
bool startsWithIdColumn(TableRows rows, const ColumnList& columns) {
  std::vector<std::int64_t> ids;
  bool countsUp = true;
  std::array hasFraction{false, false};
  for (const TableRow& row : rows) {
    if (countCoordinateValues(row) < 2 || isSummaryLabel(row.getCell(0))) continue;
    const auto id = parseInteger(row.getCell(columns[0]));
    if (!id) return false;
    countsUp &= ids.empty() || (*id > ids.back() && *id - 1 == ids.back());
    for (const std::size_t i : {0U, 1U}) hasFraction[i] |= !parseInteger(row.getCell(columns[i + 1]));
    ids.push_back(*id);
  }
  if (countsUp) return true;
  std::ranges::sort(ids);
  return hasFraction[0] && hasFraction[1] && std::ranges::adjacent_find(ids) == ids.end();
}

ColumnList findValueColumns(TableRows rows) {
  if (ColumnList points = findColumns(rows.front(), isPointCell); !points.empty()) {
    if (findColumns(rows.front(), isNumericCell).size() < 2 ||
        startsWithWktGeometry(rows.front().getCell(points[0])))
      return points.size() == 1 ? points : ColumnList();
  }
  if (ColumnList angles = findColumns(rows.front(), isMarkedAngle); angles.size() == 2) return angles;
  ColumnList columns = findColumns(rows.front(), isNumericCell);
  if (columns.size() == 3 && startsWithIdColumn(rows, columns)) columns.erase(columns.begin());
  return columns.size() == 2 ? columns : ColumnList();
}

TableRows skipToValues(TableRows rows) { return rows.subspan(findFirstValueRow(rows)); }

// pandas writes every value of a floating-point column with a decimal mark.
bool hasDecimalColumn(TableRows rows, std::size_t columnCount) {
  for (std::size_t column = 0; column < columnCount && !rows.empty(); ++column) {
    if (std::ranges::none_of(
            rows, [&](const TableRow& row) { return parseInteger(row.getCell(column)).has_value(); }) &&
        isNumericCell(rows.front().getCell(column)))
      return true;
  }
  return false;
}

// "0,1" is either the default header of pandas or a city. "0,1,2" above "1,…" is the city with id 0.
bool isCertainIndexHeader(TableRows rows, std::size_t index) {
  const TableRow& row = rows[index];
  if (!isIndexHeader(row)) return false;
  const TableRows rest = skipToValues(rows.subspan(index + 1));
  if (rest.empty()) return false;
  if (row.getCell(0).empty() || !isScalarCell(rest.front().getCell(0))) return true;
  return (row.getCellCount() == 2 || rest.front().getCell(0) != "1") &&
         hasDecimalColumn(rest, row.getCellCount());
}

bool isHeaderOverColumns(const Table& table, const TableRow& row, const TableRow& firstCity,
                         const ColumnList& columns) {
  if (isDecorationRow(row) || row.getCell(0).starts_with('#') || countCoordinateValues(row) == 2)
    return false;
  if (table.separator == ' ' && row.getCellCount() != firstCity.getCellCount()) return false;
  if (columns.empty()) return row.getCellCount() > 1;
  return std::ranges::all_of(columns, [&](std::size_t column) {
    return !row.getCell(column).empty() && !isScalarCell(row.getCell(column));
  });
}

// Finds the header above `firstValueIndex`, if any. A row between them, or a row above with one coordinate,
// is a city with missing values, which must be reported rather than skipped.
void locateRows(TableLayout& layout, const Table& table, std::size_t firstValueIndex) {
  const TableRows rows = table.rows;
  const auto isHeader = [&](std::size_t i) {
    return isHeaderOverColumns(table, rows[i], rows[firstValueIndex], layout.columns);
  };
  for (std::size_t index = firstValueIndex; index-- > 0;) {
    if (!isHeader(index)) continue;
    // The nearest candidate may be a row of units, or a city whose coordinates are text such as "n/a".
    const bool isSecondRow =
        index > 0 && isHeader(index - 1) && rows[index - 1].getCellCount() == rows[index].getCellCount();
    attachHeader(layout, rows, isSecondRow ? index - 1 : index);
    return;
  }
  std::size_t firstIndex = firstValueIndex;
  for (; firstIndex > 0; --firstIndex) {
    const TableRow& above = rows[firstIndex - 1];
    const bool isCityCount = above.getCellCount() == 1 && parseInteger(above.getCell(0));
    if (isCityCount || above.getCell(0).starts_with('#') || !layout.hasCoordinate(above)) break;
  }
  layout.dataRows = rows.subspan(firstIndex);
}

// Skips comments such as "# 8 cities, seed 3".
std::size_t findFirstCityIndex(const Table& table) {
  const TableRows rows = table.rows;
  std::size_t index = findFirstValueRow(rows);
  while (index < rows.size() && rows[index].getCell(0) == "#")
    index += 1 + findFirstValueRow(rows.subspan(index + 1));
  return index;
}

std::optional<ColumnList> parseColumnIndices(const std::vector<std::string>& names) {
  ColumnList columns;
  for (const std::string& name : names) {
    const std::int64_t number = parseInteger(trimWhitespace(name)).value_or(0);
    if (number < 1) return std::nullopt;
    columns.push_back(static_cast<std::size_t>(number - 1));
  }
  return columns;
}

TableLayout findLayoutByIndices(const Table& table, const ColumnList& columns) {
  const TableRows rows = table.rows;
  std::size_t columnCount = 0;
  for (const TableRow& row : rows) columnCount = std::max(columnCount, row.getCellCount());
  if (const std::size_t column = std::ranges::max(columns); column >= columnCount)
    throw InputError("--coordinate-columns names column {}, but the table has {} columns", column + 1,
                     columnCount);
  TableLayout layout{.columns = columns};
  const auto firstCity = std::ranges::find_if(
      rows, [&](const TableRow& row) { return row.getCell(0) != "#" && layout.hasAllCoordinates(row); });
  if (firstCity == rows.end())
    throw InputError("no row has coordinates in the columns of --coordinate-columns");
  const auto index = static_cast<std::size_t>(firstCity - rows.begin());
  if (isCertainIndexHeader(rows, index)) {
    attachHeader(layout, rows, index);
  } else {
    locateRows(layout, table, index);
  }
  return layout;
}

// A name that is no heading of `row` may be an index, as in "lat,3".
std::optional<ColumnList> findHeadingColumns(const TableRow& row, const std::vector<std::string>& names) {
  ColumnList columns;
  bool hasHeading = false;
  for (const std::string& name : names) {
    ColumnList matches =
        findColumns(row, [&](std::string_view cell) { return cell == trimWhitespace(name); });
    if (matches.empty())
      matches = findColumns(
          row, [&](std::string_view cell) { return toLowerCase(cell) == toLowerCase(trimWhitespace(name)); });
    if (matches.size() > 1)
      throw InputError("line {} has the heading {} twice; pass column indices to --coordinate-columns",
                       row.line, quoteForMessage(name));
    hasHeading |= !matches.empty();
    if (matches.empty()) matches = parseColumnIndices({name}).value_or(ColumnList());
    if (matches.empty()) return std::nullopt;
    columns.push_back(matches[0]);
  }
  return hasHeading ? std::optional(columns) : std::nullopt;
}

TableLayout findLayoutByHeadings(const Table& table, const std::vector<std::string>& names) {
  const TableRows rows = table.rows;
  for (std::size_t index = 0; index < std::min(rows.size(), kMaxPreambleRowCount); ++index) {
    if (countCoordinateValues(rows[index]) == 2 && !isIndexHeader(rows[index])) continue;
    if (const auto columns = findHeadingColumns(rows[index], names)) {
      TableLayout layout{.columns = *columns};
      attachHeader(layout, rows, index);
      return layout;
    }
  }
  throw InputError("--coordinate-columns {}: no row has these headings; column indices count from 1",
                   fmt::join(names, ","));
}

void checkAxisHeadings(const TableLayout& layout) {
  if (!layout.isGeographic() || layout.hasPointColumn()) return;
  const std::vector<TableHeading> headings = parseHeadings(layout.header);
  for (const std::size_t i : {0U, 1U}) {
    if (layout.columns[i] >= headings.size()) continue;
    const TableHeading& heading = headings[layout.columns[i]];
    const bool isLatitude = (i == 0) == (layout.system == CoordinateSystem::LatLon);
    if (heading.hasAxisWord(CoordinateAxis::Latitude) != isLatitude &&
        heading.hasAxisWord(CoordinateAxis::Longitude) == isLatitude) {
      throw InputError("--coordinates makes the column {} the {}, which contradicts its heading",
                       quoteForMessage(layout.header->getCell(layout.columns[i])),
                       isLatitude ? "latitude" : "longitude");
    }
  }
}

}  // namespace

TableLayout findUnlabelledLayout(const Table& table, std::optional<CoordinateSystem> requestedSystem) {
  const TableRows rows = table.rows;
  const std::size_t index = findFirstCityIndex(table);
  if (index == rows.size()) {
    throw InputError(
        "has no cities{}",
        rows.size() > 1 ? ": no coordinates, since no row holds two numbers; addresses must be geocoded first"
                        : "");
  }
  TableLayout layout{.system = requestedSystem};
  if (isCertainIndexHeader(rows, index)) {
    layout.columns = findValueColumns(skipToValues(rows.subspan(index + 1)));
    layout.header = &rows[index];
    layout.dataRows = rows.subspan(index + 1);
  } else {
    layout.columns = findValueColumns(rows.subspan(index));
    locateRows(layout, table, index);
  }
  const bool hasHeadings = layout.header != nullptr && !isIndexHeader(*layout.header);
  const bool isSelfDescribing =
      !layout.columns.empty() && isMarkedAngle(rows[index].getCell(layout.columns[0]));
  if (hasHeadings && (layout.columns.empty() || (!requestedSystem && !isSelfDescribing)))
    throwAmbiguousColumns(
        layout, fmt::format("has no coordinates under headings such as x and y or lat and lon (line {})",
                            layout.header->line));
  if (layout.columns.empty())
    throwAmbiguousColumns(
        layout, fmt::format("line {}: no header states which cells are the coordinates", rows[index].line));
  if (layout.header == nullptr && table.separator != ' ' && isIndexHeader(rows[index]) &&
      rows[index].getCellCount() == 2) {
    throw AmbiguousCoordinatesError(fmt::format("line {} may be a city or the column labels 0 and 1; pass "
                                                "--coordinates with --coordinate-columns 1,2 if it "
                                                "is a city, or 0,1 if it is a header",
                                                rows[index].line),
                                    makeTablePreview(nullptr, layout.dataRows));
  }
  return layout;
}

TableLayout findRequestedLayout(const Table& table, const ReadOptions& options) {
  const std::vector<std::string>& names = options.coordinateColumns;
  if (!options.coordinateSystem) throw InputError("--coordinate-columns requires --coordinates");
  const std::size_t maxColumnCount = options.coordinateSystem == CoordinateSystem::Plane ? 3 : 2;
  if (names.size() > maxColumnCount)
    throw InputError("--coordinate-columns names {} columns, but these coordinates have at most {}",
                     names.size(), maxColumnCount);
  const auto indices = parseColumnIndices(names);
  TableLayout layout = indices ? findLayoutByIndices(table, *indices) : findLayoutByHeadings(table, names);
  layout.system = options.coordinateSystem;
  for (const std::size_t column : layout.columns) {
    if (std::ranges::count(layout.columns, column) > 1)
      throw InputError("--coordinate-columns names column {} twice", column + 1);
  }
  checkAxisHeadings(layout);
  return layout;
}

}  // namespace tourlab
