#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

/// Admits an edge list with both directions of every pair of 2,000 cities, plus titles and notes.
inline constexpr std::size_t kMaxTableRowCount = 4'001'000;
inline constexpr std::size_t kMaxTableCellCount = 100'000'000;
/// The number of leading rows that are searched for the header of a distance matrix or an edge list.
inline constexpr std::size_t kMaxTitleRowCount = 20;

/// The cells of all rows in one buffer, which avoids an allocation per cell.
struct CellStorage {
  std::string text;
  /// Cell `i` is `text[offsets[i], offsets[i + 1])`.
  std::vector<std::uint32_t> offsets{0};
};

/// One row of a Table, without its trailing empty cells. It shares ownership of the cell storage, so it may
/// outlive the table. Views of its cells are invalidated by Table::addRow.
struct TableRow {
  std::shared_ptr<const CellStorage> storage = {};
  std::uint32_t firstCellIndex = 0;
  std::uint32_t cellCount = 0;
  int line = 0;  ///< 1-based line or worksheet row

  std::size_t getCellCount() const { return cellCount; }
  bool isEmpty() const { return cellCount == 0; }

  /// The trimmed text; empty if `column` is past the end of the row.
  std::string_view getCell(std::size_t column) const;
  /// Keeps the white space that the cell had inside its quotes.
  std::string_view getRawCell(std::size_t column) const;
  /// The first column whose text equals `lowerCaseText`, ignoring ASCII case.
  std::optional<std::size_t> findCell(std::string_view lowerCaseText) const;
  bool hasSameCells(const TableRow& other) const;
};

using ColumnList = std::vector<std::size_t>;
using TableRows = std::span<const TableRow>;
using RowSpan = std::span<const TableRow* const>;

/// Rows of text cells, from a delimited file or a worksheet.
class Table {
 public:
  /// Consecutive empty rows are stored as one, and leading ones are dropped. Throws InputError beyond
  /// `maxRowCount` non-empty rows or kMaxTableCellCount cells.
  void addRow(int line, std::span<const std::string_view> cells, std::size_t maxRowCount = kMaxTableRowCount);

  /// A space stands for any run of spaces and tabs. Empty if the cells do not come from delimited text.
  std::optional<char> separator;
  std::vector<TableRow> rows;

 private:
  std::shared_ptr<CellStorage> storage_ = std::make_shared<CellStorage>();
  std::size_t nonEmptyRowCount_ = 0;
};

}  // namespace tourlab
