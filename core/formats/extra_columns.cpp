#include "core/formats/extra_columns.h"

#include <algorithm>
#include <array>
#include "core/formats/csv_cells.h"
#include "core/support/text.h"

namespace tourlab {

ExtraColumnWriter::ExtraColumnWriter(const Instance& instance) {
  // A reader would take these for the file's own columns.
  constexpr auto kOmittedHeadings =
      std::to_array<std::string_view>({"x", "y", "z", "longitude", "latitude", "stop", "distance_to_next"});
  constexpr auto kRenamedHeadings = std::to_array<std::string_view>({"city", "name"});
  for (const ExtraColumn& column : instance.extraColumns) {
    const std::string key = toLowerCase(column.heading);
    if (std::ranges::count(kOmittedHeadings, key) > 0) continue;
    headings_ +=
        ',' + formatCsvText(std::ranges::count(kRenamedHeadings, key) > 0 ? "input_" + key : column.heading);
    columns_.push_back(&column);
  }
}

std::string ExtraColumnWriter::formatCells(int city) const {
  std::string cells;
  for (const ExtraColumn* column : columns_) {
    const std::string& cell = column->cells[city];
    cells += ',' + (parseReal(cell) && !cell.starts_with('+') ? cell : formatCsvText(cell));
  }
  return cells;
}

}  // namespace tourlab
