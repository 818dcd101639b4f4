#pragma once

#include <vector>

#include "core/formats/table_layout.h"
#include "core/formats/table_rows.h"
#include "core/problem/metric.h"

namespace tourlab {

/// One point for each of `rows`, with x and y in the order of `layout.columns`. An SRID in a WKT column sets
/// `layout.system`. Throws InputError, naming the line, if a coordinate is missing or invalid.
std::vector<Point> readTablePoints(const RowPointers& rows, TableLayout& layout,
                                   std::optional<char> separator);

}  // namespace tourlab
