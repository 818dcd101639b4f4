#pragma once

#include <vector>

#include "core/formats/read_options.h"
#include "core/formats/table.h"

namespace tourlab {

/// The number of rows at the top of a table that are searched for a header.
inline constexpr std::size_t kMaxPreambleRowCount = 1000;

using RowPointers = std::vector<const TableRow*>;

/// Whether `row` is empty, a horizontal rule such as "---|---", or a Markdown code fence.
bool isDecorationRow(const TableRow& row);

/// Whether `cell` labels an aggregate: "Total", "Grand total", "Mean" and the like.
bool isSummaryLabel(std::string_view cell);

/// Whether `row` starts like a footnote: "Source: …", "Exported on …", "(8 rows)", "EOF".
bool isNoteRow(const TableRow& row);

/// Whether `row` holds the default column labels of pandas: 0, 1, 2…, after an optional empty cell.
bool isIndexHeader(const TableRow& row);

/// The rows that are neither decoration nor a "#" comment without a numeric cell.
RowPointers selectContentRows(TableRows rows);

/// The index of the first row with two coordinate values, or `rows.size()`.
std::size_t findFirstValueRow(TableRows rows);

/// Throws InputError if `row` has a number after the last column of `reference`, as an unquoted separator
/// causes.
void checkCellCount(const TableRow& row, const TableRow& reference);

/// `header` may be null.
TablePreview makeTablePreview(const TableRow* header, TableRows dataRows);

}  // namespace tourlab
