#include "core/formats/table_rows.h"

#include <algorithm>

#include "core/formats/cell_values.h"
#include "core/formats/coordinate_checks.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_heading.h"
#include "core/support/text.h"

namespace tourlab {

bool isDecorationRow(const TableRow& row) {
  if (row.getCell(0).starts_with("```") && countCoordinateValues(row) == 0) return true;
  // A lone "-" or "--" is a missing value instead.
  bool hasRule = false;
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    if (row.getCell(column).find_first_not_of("-=+:| ") != std::string_view::npos) return false;
    hasRule |= row.getCell(column).size() >= 3;
  }
  return hasRule || row.isEmpty();
}

bool isSummaryLabel(std::string_view cell) {
  const TableHeading label(cell);
  return label.hasOnlyWords({"total", "totals", "totale", "totaal",  "subtotal", "sum",    "summe",
                             "somme", "suma",   "gesamt", "mean",    "average",  "avg",    "grand",
                             "sub",   "of",     "all",    "overall", "stops",    "cities", "rows"}) &&
         !label.hasOnlyWords({"grand", "sub", "of", "stops", "cities", "rows"});
}

bool isNoteRow(const TableRow& row) {
  const std::string_view text = row.getCell(0);
  const TableHeading note(text);
  if (note.words.empty()) return false;
  const TableHeading firstWord(note.words.front());
  return text.find_first_of("(*") == 0 || text.starts_with("©") ||
         firstWord.hasWord({"note", "notes", "source", "sources", "quelle", "generated", "exported",
                            "created", "printed", "updated", "last", "data", "copyright", "page", "end",
                            "eof", "report", "confidential"});
}

bool isIndexHeader(const TableRow& row) {
  const std::size_t firstColumn = row.getCell(0).empty() ? 1 : 0;
  for (std::size_t column = firstColumn; column < row.getCellCount(); ++column) {
    if (row.getCell(column) != std::to_string(column - firstColumn)) return false;
  }
  return row.getCellCount() >= firstColumn + 2;
}

RowPointers selectContentRows(TableRows rows) {
  RowPointers selected;
  for (const TableRow& row : rows) {
    const bool isComment = row.getCell(0).starts_with('#') && countCoordinateValues(row) == 0;
    if (!isComment && !isDecorationRow(row)) selected.push_back(&row);
  }
  return selected;
}

std::size_t findFirstValueRow(TableRows rows) {
  const auto found =
      std::ranges::find_if(rows, [](const TableRow& row) { return countCoordinateValues(row) == 2; });
  return static_cast<std::size_t>(found - rows.begin());
}

void checkCellCount(const TableRow& row, const TableRow& reference) {
  if (!isNumericCell(row.getCell(reference.getCellCount()))) return;
  throw InputError("line {} has {} cells but line {} has {}; quote any cell that contains the separator",
                   row.line, row.getCellCount(), reference.line, reference.getCellCount());
}

TablePreview makeTablePreview(const TableRow* header, TableRows dataRows) {
  constexpr std::size_t kMaxPreviewColumnCount = 200;
  RowPointers rows;
  std::size_t columnCount = header != nullptr ? header->getCellCount() : 0;
  for (const TableRow& row : dataRows) {
    if (rows.size() == kPreviewRowCount) break;
    if (isDecorationRow(row)) continue;
    rows.push_back(&row);
    columnCount = std::max(columnCount, row.getCellCount());
  }
  const auto copyCells = [&](const TableRow& row) {
    std::vector<std::string> cells(std::min(columnCount, kMaxPreviewColumnCount));
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = row.getCell(column);
    return cells;
  };
  TablePreview preview{copyCells(header != nullptr ? *header : TableRow())};
  for (const TableRow* row : rows) preview.rows.push_back(copyCells(*row));
  return preview;
}

}  // namespace tourlab
