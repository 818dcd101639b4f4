#include "core/formats/table_cities.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/formats/angle.h"
#include "core/formats/cell_values.h"
#include "core/formats/csv_cells.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_heading.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

// "#1" may name a city, and "#N/A" may stand for a coordinate; "#1.5" there is a city that is commented out.
bool isComment(const TableRow& row, const TableLayout& layout) {
  const std::string_view first = row.getCell(0);
  if (!first.starts_with('#')) return false;
  const bool isSpreadsheetError = first == "#N/A" || first.ends_with('!') || first.ends_with('?');
  return std::ranges::min(layout.columns) == 0 ? !isSpreadsheetError : !layout.hasCoordinate(row);
}

bool hasSummaryLabel(const TableRow& row) {
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    if (isSummaryLabel(row.getCell(column))) return true;
  }
  return false;
}

// "Total" may name a city, such as a filling station, but these labels do not.
bool isSubtotalLabel(std::string_view cell) {
  return std::ranges::count(WordList{"subtotal", "sub-total", "sub total", "grand total"},
                            toLowerCase(cell)) > 0;
}

// Whether `row` holds the sum of `column` over `cities` or, if `acceptsMean`, the mean.
bool holdsAggregate(const TableRow& row, RowSpan cities, std::size_t column, bool acceptsMean) {
  if (cities.size() < 2 || !isNumericCell(row.getCell(column))) return false;
  for (const char decimalMark : {'.', ','}) {
    const auto value = parseWithDecimalMark(row.getCell(column), decimalMark);
    if (!value) continue;
    double sum = 0;
    for (const TableRow* city : cities)
      sum += parseWithDecimalMark(city->getCell(column), decimalMark).value_or(0);
    const auto isClose = [&](double expected) {
      return std::abs(*value - expected) <= 1e-3 * std::abs(expected);
    };
    if (isClose(sum) || (acceptsMean && isClose(sum / static_cast<double>(cities.size())))) return true;
  }
  return false;
}

bool isCoordinateColumn(std::size_t column, const TableLayout& layout) {
  return std::ranges::find(layout.columns, column) != layout.columns.end();
}

// For a row after `cities`. Anything that may be a city with missing coordinates is no footer.
bool isFooter(const TableRow& row, RowSpan cities, const TableLayout& layout) {
  const TableRow& firstCity = *cities.front();
  const bool startsWithName = !isCoordinateColumn(0, layout) && !isNumericCell(firstCity.getCell(0));
  if (layout.hasCoordinate(row)) {
    const bool isUnnamed = startsWithName && row.getCell(0).empty() && !firstCity.getCell(0).empty();
    return (isUnnamed || hasSummaryLabel(row)) &&
           std::ranges::all_of(layout.columns, [&](std::size_t column) {
             return holdsAggregate(row, cities, column, !isUnnamed);
           });
  }
  // A note is separated from the cities by an empty row, or occupies the first cell only.
  const bool followsEmptyRow = (&row - 1)->isEmpty();
  if (isNoteRow(row) && (followsEmptyRow || row.getCellCount() == 1)) return true;
  if (!startsWithName && followsEmptyRow && row.getCellCount() == 1 && !isScalarCell(row.getCell(0)))
    return true;
  if (!row.getCell(0).empty() && !TableHeading(row.getCell(0)).hasWord({"total", "sum"})) return false;
  constexpr std::size_t kMaxTestedColumnCount = 50;
  for (std::size_t column = 0; column < std::min(row.getCellCount(), kMaxTestedColumnCount); ++column) {
    if (holdsAggregate(row, cities, column, false)) return true;
  }
  return false;
}

// Footers are tested against the rows before them, so the first of several, such as a total before a mean, is
// found first.
void removeFooters(RowPointers& rows, const TableLayout& layout) {
  constexpr std::size_t kMaxFooterRowCount = 20;
  std::size_t cityCount = rows.size();
  while (cityCount > 1 && rows.size() - cityCount < kMaxFooterRowCount) {
    const TableRow& row = *rows[cityCount - 1];
    if (layout.hasCoordinate(row) && !row.getCell(0).empty() && !hasSummaryLabel(row)) break;
    --cityCount;
  }
  const RowPointers candidates(rows.begin() + static_cast<std::ptrdiff_t>(cityCount), rows.end());
  rows.resize(cityCount);
  for (const TableRow* row : candidates) {
    if (!isFooter(*row, rows, layout)) rows.push_back(row);
  }
}

void checkCellCounts(const RowPointers& rows, const TableLayout& layout) {
  const TableRow* widest = layout.header != nullptr ? layout.header : rows.front();
  if (layout.units != nullptr && layout.units->getCellCount() > widest->getCellCount()) widest = layout.units;
  for (const TableRow* row : rows) checkCellCount(*row, *widest);
}

// Names are mostly distinct, unlike a status, a category or the town of many addresses.
bool holdsNames(const RowPointers& rows, std::size_t column) {
  constexpr std::size_t kSampleRowCount = 1000;
  const std::string_view first = rows.front()->getCell(column);
  if (isNumericCell(first) || isPointCell(first)) return false;
  const RowSpan sample = RowSpan(rows).first(std::min(rows.size(), kSampleRowCount));
  std::set<std::string_view> texts;
  for (const TableRow* row : sample) texts.insert(row->getCell(column));
  texts.erase("");
  return 2 * texts.size() > sample.size() &&
         !std::ranges::all_of(texts, [](std::string_view text) { return parseHemisphere(text).has_value(); });
}

}  // namespace

std::optional<std::size_t> findNameColumn(const RowPointers& rows, const TableLayout& layout) {
  const std::vector<TableHeading> headings = parseHeadings(layout.header);
  const auto findHeadedColumns = [&](WordList words) {
    ColumnList columns;
    for (std::size_t column = 0; column < headings.size(); ++column) {
      if (headings[column].hasWord(words) && !isCoordinateColumn(column, layout)) columns.push_back(column);
    }
    std::stable_partition(columns.begin(), columns.end(),
                          [&](std::size_t column) { return headings[column].mainWordCount == 1; });
    return columns;
  };
  if (const auto columns = findHeadedColumns({"name", "label"}); !columns.empty()) return columns.front();
  const auto townColumns = findHeadedColumns({"city", "place", "town", "capital"});
  for (const std::size_t column : townColumns) {
    if (holdsNames(rows, column)) return column;
  }
  for (std::size_t column = 0; column < rows.front()->getCellCount(); ++column) {
    if (!isCoordinateColumn(column, layout) && holdsNames(rows, column)) return column;
  }
  const auto fallbacks = townColumns.empty() ? findHeadedColumns({"id"}) : townColumns;
  return fallbacks.empty() ? std::nullopt : std::optional(fallbacks.front());
}

RowPointers selectCityRows(const TableLayout& layout) {
  RowPointers rows;
  for (const TableRow& row : layout.dataRows) {
    // The labels of pandas are not skipped again, because a city may be at 0,1.
    const bool isRepeatedHeader =
        (layout.header != nullptr && row.hasSameCells(*layout.header) && !isIndexHeader(row)) ||
        (layout.units != nullptr && row.hasSameCells(*layout.units));
    if (isRepeatedHeader || isDecorationRow(row) || isComment(row, layout)) continue;
    if (layout.hasCoordinate(row) ? !isSubtotalLabel(row.getCell(0)) : !hasSummaryLabel(row))
      rows.push_back(&row);
  }
  if (rows.empty()) throw InputError("has no cities");
  removeFooters(rows, layout);
  checkMaxCityCount(rows.size());
  checkCellCounts(rows, layout);
  return rows;
}

std::vector<std::string> readCityNames(const RowPointers& rows, std::optional<std::size_t> nameColumn) {
  std::vector<std::string> names;
  if (nameColumn) {
    names.reserve(rows.size());
    for (const TableRow* row : rows) names.emplace_back(parseCsvText(row->getRawCell(*nameColumn)));
  }
  return names;
}

std::vector<ExtraColumn> readExtraColumns(const RowPointers& rows, const TableLayout& layout,
                                          std::optional<std::size_t> nameColumn) {
  constexpr std::size_t kMaxCellCount = 2'000'000;
  if (layout.header == nullptr) return {};
  ColumnList columns;
  for (std::size_t column = 0; column < layout.header->getCellCount(); ++column) {
    if (column != nameColumn && !isCoordinateColumn(column, layout) &&
        !layout.header->getCell(column).empty())
      columns.push_back(column);
  }
  if (columns.size() * rows.size() > kMaxCellCount) return {};
  std::vector<ExtraColumn> extraColumns;
  for (const std::size_t column : columns) {
    ExtraColumn& extra =
        extraColumns.emplace_back(ExtraColumn{std::string(parseCsvText(layout.header->getCell(column))), {}});
    for (const TableRow* row : rows) extra.cells.emplace_back(parseCsvText(row->getCell(column)));
  }
  return extraColumns;
}

}  // namespace tourlab
