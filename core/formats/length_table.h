#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tourlab {

/// One instance's row of a table of tour lengths.
struct LengthRow {
  double length = 0;
  int line = 0;
  std::string tour = {};  ///< 1-based cities separated by spaces; empty without a `tour` column
};

/// Keyed by the 0-based instance index.
using LengthRows = std::map<int, LengthRow>;

/// Parses a table with the columns `instance` and `length`, or exactly those two without a header. If a
/// `method` column gives an instance several rows, the shortest is kept; any other repeat is an InputError.
LengthRows parseLengthRows(std::string_view bytes);

/// Throws InputError if `rows` lacks `instanceIndex`.
const LengthRow& findLengthRow(const LengthRows& rows, int instanceIndex);

}  // namespace tourlab
