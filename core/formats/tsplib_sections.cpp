#include "core/formats/tsplib_sections.h"

namespace tourlab {
namespace {

// Splits "KEYWORD : value", with any spacing and with or without the colon.
std::pair<std::string, std::string_view> splitKeyword(std::string_view line) {
  const std::size_t end = std::min(line.find_first_of(": \t"), line.size());
  std::string_view value = trimWhitespace(line.substr(end));
  if (value.starts_with(':')) value = trimWhitespace(value.substr(1));
  return {toUpperCase(line.substr(0, end)), value};
}

}  // namespace

bool TsplibSections::startsWithKeyword(std::string_view line) {
  const char first = toUpperCase(line.substr(0, 1)).front();
  return first >= 'A' && first <= 'Z';
}

TsplibSections::TsplibSections(std::string_view text) {
  bool hasSeenSection = false;
  bool isInSection = false;
  bool isAfterEof = false;
  for (LineReader lines(text); !lines.isAtEnd(); lines.readNextLine()) {
    if (!startsWithKeyword(lines.getLine())) {
      // A stray line of text ends a section, which would otherwise lose the rest of its numbers.
      if (hasSeenSection && !isInSection && !isAfterEof)
        throw InputError("line {}: numbers follow a line of text, outside any section",
                         lines.getLineNumber());
      continue;
    }
    const auto [keyword, value] = splitKeyword(lines.getLine());
    isInSection = keyword.ends_with("_SECTION");
    hasSeenSection |= isInSection;
    isAfterEof |= keyword == "EOF";
    if (isAfterEof && isInSection)
      throw InputError("line {}: {} follows EOF; save each instance in its own file", lines.getLineNumber(),
                       quoteForMessage(keyword));
    if (isAfterEof) continue;
    const auto [entry, isNew] = entries_.try_emplace(keyword, Entry{lines, value});
    const bool mustBeUnique = isInSection || keyword == "DIMENSION" ||
                              (keyword.starts_with("EDGE_WEIGHT_") && value != entry->second.value);
    if (!isNew && mustBeUnique) {
      throw InputError("line {}: {} was already given on line {}", lines.getLineNumber(),
                       quoteForMessage(keyword), entry->second.lines.getLineNumber());
    }
  }
}

bool TsplibSections::containsKeyword(std::string_view text, std::string_view keyword) {
  constexpr int kMaxSearchedLines = 200;
  LineReader lines(text);
  for (int i = 0; i < kMaxSearchedLines && !lines.isAtEnd(); ++i, lines.readNextLine()) {
    if (splitKeyword(lines.getLine().substr(0, 100)).first == keyword) return true;
  }
  return false;
}

std::string_view TsplibSections::getValue(const std::string& keyword) const {
  return hasKeyword(keyword) ? entries_.at(keyword).value : std::string_view();
}

std::string TsplibSections::getFirstWord(const std::string& keyword) const {
  std::string_view rest = getValue(keyword);
  return toUpperCase(takeWord(rest));
}

}  // namespace tourlab
