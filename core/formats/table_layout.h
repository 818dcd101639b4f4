#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/formats/read_options.h"
#include "core/formats/table.h"

namespace tourlab {

/// Where a table's coordinates are. It refers to the table's rows.
struct TableLayout {
  const TableRow* header = nullptr;
  const TableRow* units = nullptr;
  /// All rows after the header and the units, including footers.
  TableRows dataRows = {};
  /// Two or three columns of scalars, or one whose cells are points; in the order of `system`.
  ColumnList columns = {};
  /// Empty if neither the headings nor the options state it.
  std::optional<CoordinateSystem> system = {};
  /// If not empty, the headings are ambiguous for this reason, and `columns` is invalid.
  std::string ambiguity = {};

  bool hasPointColumn() const { return columns.size() == 1; }
  bool isGeographic() const { return system && system != CoordinateSystem::Plane; }
  /// The first row that has a value in one of `columns`, or else an empty row.
  TableRow findFirstCityRow() const;
  bool hasCoordinate(const TableRow& row) const;
  bool hasAllCoordinates(const TableRow& row) const;
};

/// The layout that the headings or a column of points state; empty if there is none. Throws InputError if
/// `requestedSystem` contradicts the headings.
std::optional<TableLayout> findLabelledLayout(const Table& table,
                                              std::optional<CoordinateSystem> requestedSystem);

/// The layout of a table whose only numbers, apart from an id, are two columns. Throws
/// AmbiguousCoordinatesError if there are more, or if they have other headings and `requestedSystem` is
/// empty.
TableLayout findUnlabelledLayout(const Table& table, std::optional<CoordinateSystem> requestedSystem);

/// The layout for `options.coordinateColumns`. Throws InputError if a column does not exist, is repeated or
/// contradicts its heading.
TableLayout findRequestedLayout(const Table& table, const ReadOptions& options);

/// Sets `layout.header`, `units` and `dataRows` for the header at `headerIndex`. `layout.columns` must be
/// set. Throws InputError if cities precede the header.
void attachHeader(TableLayout& layout, TableRows rows, std::size_t headerIndex);

/// Throws AmbiguousCoordinatesError with `reason`, the flags that resolve it, and a preview.
[[noreturn]] void throwAmbiguousColumns(const TableLayout& layout, std::string_view reason);

}  // namespace tourlab
