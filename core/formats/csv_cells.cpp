#include "core/formats/csv_cells.h"

#include <fmt/format.h>

#include "core/support/text.h"

namespace tourlab {
namespace {

// Leading apostrophes are skipped, so that "'=1" is escaped too and escaping is reversible.
bool needsFormulaEscape(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r") == first;
}

}  // namespace

std::string formatCsvText(std::string_view text) {
  std::string cell = needsFormulaEscape(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool needsQuotes =
      text.find_first_of(",;\"\t\r\n") != std::string_view::npos || trimWhitespace(text) != text;
  return needsQuotes ? '"' + cell + '"' : cell;
}

std::string_view parseCsvText(std::string_view cell) {
  return cell.starts_with('\'') && needsFormulaEscape(cell) ? cell.substr(1) : cell;
}

std::string formatCsvNumber(std::optional<double> value) { return value ? fmt::to_string(*value) : ""; }

}  // namespace tourlab
