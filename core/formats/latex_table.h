#pragma once

#include <string>

#include "core/formats/result_table.h"

namespace tourlab {

/// A table that fits the text width of an article. It needs booktabs, and longtable for more than one page.
/// If the columns are too wide, long text wraps, leading label columns become headings of row groups, and
/// the other columns continue in further blocks, in that order.
std::string formatLatexTable(const ResultTable& table);

}  // namespace tourlab
