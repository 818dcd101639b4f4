#pragma once

#include <string_view>

#include "core/formats/table.h"

namespace tourlab {

/// Splits UTF-8 `text` at the separator that a first line such as "sep=;" names, or else at whichever of tab,
/// semicolon, vertical bar, comma and spaces fits the first rows best. Throws InputError beyond `maxRowCount`
/// non-empty rows, or if a quote is unclosed or encloses other rows.
Table splitTable(std::string_view text, std::size_t maxRowCount = kMaxTableRowCount);

}  // namespace tourlab
