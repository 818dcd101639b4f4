#pragma once

#include <string>
#include <vector>

#include "core/formats/table_layout.h"
#include "core/formats/table_rows.h"
#include "core/problem/instance.h"

namespace tourlab {

/// The data rows without decoration, comments, repeated headers, totals and footnotes. A row that may be a
/// city with missing coordinates is kept, so that reading it fails. Throws InputError if there is no row or
/// too many, or if an unquoted separator has shifted a row's cells.
RowPointers selectCityRows(const TableLayout& layout);

/// The index of the column that holds the cities' names, if any.
std::optional<std::size_t> findNameColumn(const RowPointers& rows, const TableLayout& layout);

/// One name for each row, or none without `nameColumn`.
std::vector<std::string> readCityNames(const RowPointers& rows, std::optional<std::size_t> nameColumn);

/// The columns that have a heading and hold neither coordinates nor names; none if they exceed 2,000,000
/// cells.
std::vector<ExtraColumn> readExtraColumns(const RowPointers& rows, const TableLayout& layout,
                                          std::optional<std::size_t> nameColumn);

}  // namespace tourlab
