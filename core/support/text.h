#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

/// Whether `c` is ASCII white space, independently of the locale.
inline bool isAsciiSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Removes leading and trailing white space, including no-break spaces.
std::string_view trimWhitespace(std::string_view text);

/// Convert ASCII letters only, independently of the locale.
std::string toLowerCase(std::string_view text);
std::string toUpperCase(std::string_view text);

/// Remove and return the first line (ended by LF, CRLF or CR) or the first word of `text`.
std::string_view takeLine(std::string_view& text);
std::string_view takeWord(std::string_view& text);

/// Parse all of `text`, independently of the locale. Return nullopt for invalid text, infinities and NaN.
std::optional<double> parseReal(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);

/// Replaces each control character by a space.
std::string replaceControlCharacters(std::string_view text);

/// Quotes `text`, if necessary, so that a POSIX shell reads it as one argument.
std::string quoteForShell(std::string_view text);

/// Such as "1 step" or "10 or 20 steps". The plural of `unit` must be `unit` followed by "s".
std::string appendUnit(const std::string& numbers, std::string_view unit);
std::string formatQuantity(std::integral auto count, std::string_view unit) {
  return appendUnit(std::to_string(count), unit);
}

/// Rounds to the precision of an estimate, such as "12 min".
std::string formatDuration(double seconds);

/// Quotes user text for an error message: on one line, and truncated to 40 bytes.
std::string quoteForMessage(std::string_view text);

}  // namespace tourlab
