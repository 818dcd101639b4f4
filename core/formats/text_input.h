#pragma once

#include <string_view>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

/// Removes a UTF-8 byte-order mark. Throws InputError if `bytes` contains NUL. For users' files, which may
/// have any encoding, use FileContent.
inline std::string_view removeByteOrderMark(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError("is not UTF-8 text: it contains NUL bytes");
  }
  return bytes.starts_with(kByteOrderMark) ? bytes.substr(kByteOrderMark.size()) : bytes;
}

/// Iterates over the non-empty lines and tracks the line number for error messages. Copy it to look ahead.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) { readNextLine(); }

  bool isAtEnd() const { return line_.empty(); }
  std::string_view getLine() const { return line_; }  ///< trimmed
  int getLineNumber() const { return lineNumber_; }

  /// Skips empty lines, and comments that start with #.
  void readNextLine() {
    for (line_ = {}; line_.empty() && !rest_.empty(); ++lineNumber_) {
      line_ = trimWhitespace(takeLine(rest_));
      if (line_.starts_with('#')) line_ = {};
    }
  }

  /// Throws InputError, naming the current line, unless `word` is a number.
  double requireReal(std::string_view word) const { return requireValue(parseReal(word), word, "a number"); }
  std::int64_t requireInteger(std::string_view word) const {
    return requireValue(parseInteger(word), word, "an integer");
  }

 private:
  template <class Number>
  Number requireValue(std::optional<Number> value, std::string_view word, std::string_view kind) const {
    if (word.empty()) throw InputError("line {}: {} is missing", lineNumber_, kind);
    if (!value) throw InputError("line {}: {} is not {}", lineNumber_, quoteForMessage(word), kind);
    return *value;
  }

  std::string_view rest_;
  std::string_view line_;
  int lineNumber_ = 0;
};

}  // namespace tourlab
