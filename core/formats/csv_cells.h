#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tourlab {

/// Formats `text` as a CSV cell. Text that a spreadsheet would evaluate as a formula is prefixed with an
/// apostrophe.
std::string formatCsvText(std::string_view text);

/// The text of an unquoted cell, without the apostrophe that formatCsvText adds.
std::string_view parseCsvText(std::string_view cell);

/// Formats `value` at full precision; an absent value gives an empty cell.
std::string formatCsvNumber(std::optional<double> value);

}  // namespace tourlab
