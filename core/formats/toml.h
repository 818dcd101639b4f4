#pragma once

// toml++ 3.3 asserts that a table name starts with a valid character before it reports an invalid one.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <string>

#include "core/formats/text_input.h"
#include "core/formats/toml_checks.h"

namespace tourlab {

/// Parses TourLab's own TOML files, in which only quoted text may be other than ASCII. Throws InputError
/// naming `source` and the line.
inline toml::table parseToml(std::string_view bytes, const std::string& source) {
  return prefixErrorsWithSource(source, [&] {
    const std::string text = replaceUnquotedNonAscii(removeByteOrderMark(bytes));
    checkKeyDepth(text);
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError("line {}: {}", error.source().begin.line, error.description());
    }
  });
}

}  // namespace tourlab
