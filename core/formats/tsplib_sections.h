#pragma once

#include <map>
#include <string>

#include "core/formats/text_input.h"

namespace tourlab {

/// An index of a TSPLIB file's keywords. It does not interpret their values.
class TsplibSections {
 public:
  explicit TsplibSections(std::string_view text);

  /// Whether one of the text's first lines starts with the keyword.
  static bool containsKeyword(std::string_view text, std::string_view keyword);

  bool hasKeyword(const std::string& keyword) const { return entries_.contains(keyword); }
  /// The rest of the keyword's line; empty if the keyword is absent.
  std::string_view getValue(const std::string& keyword) const;
  /// The first word of the value, in upper case. Some files put a comment after the value of TYPE.
  std::string getFirstWord(const std::string& keyword) const;
  int getLineNumber(const std::string& keyword) const { return entries_.at(keyword).lines.getLineNumber(); }

  /// Calls `visit(lines)` with `lines` at each line of numbers under the keyword, if it is present.
  template <class Visit>
  void forEachLine(const std::string& keyword, const Visit& visit) const {
    if (!hasKeyword(keyword)) return;
    LineReader lines = entries_.at(keyword).lines;
    for (lines.readNextLine(); !lines.isAtEnd() && !startsWithKeyword(lines.getLine()); lines.readNextLine())
      visit(lines);
  }

  /// Calls `visit(lines, word)` for each number in the section.
  template <class Visit>
  void forEachWord(const std::string& keyword, const Visit& visit) const {
    forEachLine(keyword, [&](const LineReader& lines) {
      for (std::string_view rest = lines.getLine(); !rest.empty();) visit(lines, takeWord(rest));
    });
  }

 private:
  struct Entry {
    LineReader lines;
    std::string_view value;
  };
  static bool startsWithKeyword(std::string_view line);

  std::map<std::string, Entry> entries_;
};

}  // namespace tourlab
