#include "core/formats/table_heading.h"

#include <algorithm>
#include <utility>

#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kMaxHeadingLength = 200;

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isWordCharacter(char c) { return isUpper(c) || isLower(c) || static_cast<unsigned char>(c) > 127; }

bool isListed(std::string_view word, WordList candidates) {
  return std::ranges::find(candidates, word) != candidates.end();
}

std::string spellOutSymbols(std::string_view heading) {
  std::string text(heading.substr(0, kMaxHeadingLength));
  using Replacement = std::pair<std::string_view, std::string_view>;
  for (const auto& [symbol, word] : {Replacement{"°", " deg "},
                                     {"º", " deg "},
                                     {"′", " min "},
                                     {"″", " sec "},
                                     {"(')", "(min)"},
                                     {"(\")", "(sec)"},
                                     {"\u00a0", " "}}) {
    for (auto at = text.find(symbol); at != std::string::npos; at = text.find(symbol, at))
      text.replace(at, symbol.size(), word);
  }
  return text;
}

// Splits "latdeg" into "lat" and "deg".
void appendWord(std::vector<std::string>& words, const std::string& word) {
  for (const std::string_view prefix : {"lat", "long", "lon", "lng"}) {
    if (word.starts_with(prefix) &&
        isListed(word.substr(prefix.size()), {"d", "dd", "deg", "m", "min", "s", "sec", "ns", "ew", "dir",
                                              "lat", "lon", "long", "lng"})) {
      words.insert(words.end(), {std::string(prefix), word.substr(prefix.size())});
      return;
    }
  }
  if (!word.empty()) words.push_back(word);
}

bool isAxisWord(std::string_view word, CoordinateAxis axis) {
  switch (axis) {
    case CoordinateAxis::Latitude:
      return word.ends_with("latitude") || isListed(word, {"lat", "latitudes", "latitud", "latitudine",
                                                           "lattitude", "breitengrad", "breedtegraad"});
    case CoordinateAxis::Longitude:
      return word.ends_with("longitude") ||
             isListed(word, {"lon", "lng", "long", "longitudes", "longitud", "longitudine", "longtitude",
                             "längengrad", "laengengrad", "lengtegraad"});
    case CoordinateAxis::X:
      return isListed(word, {"x", "xcoord", "xcoordinate", "coordx", "xpos", "posx", "easting", "eastings",
                             "rechtswert"});
    case CoordinateAxis::Y:
      return isListed(word, {"y", "ycoord", "ycoordinate", "coordy", "ypos", "posy", "northing", "northings",
                             "hochwert"});
    case CoordinateAxis::Z:
      break;
  }
  return isListed(word, {"z", "zcoord", "zcoordinate", "coordz", "zpos", "posz"});
}

}  // namespace

TableHeading::TableHeading(std::string_view text) {
  std::string word;
  char previous = ' ';
  bool isAfterBracket = false;
  for (const char c : spellOutSymbols(text) + ' ') {
    if (!isWordCharacter(c) || (isLower(previous) && isUpper(c)))
      appendWord(words, toLowerCase(std::exchange(word, {})));
    if (isWordCharacter(c)) word += c;
    if (!isAfterBracket) mainWordCount = words.size();
    isAfterBracket |= (c == '(' || c == '[') && !words.empty();
    previous = c;
  }
}

bool TableHeading::hasWord(WordList candidates) const {
  return std::ranges::find_first_of(words, candidates) != words.end();
}

bool TableHeading::hasOnlyWords(WordList candidates) const {
  return mainWordCount > 0 &&
         std::ranges::all_of(std::span(words).first(mainWordCount),
                             [&](const std::string& word) { return isListed(word, candidates); });
}

std::optional<std::size_t> TableHeading::findAxisWord(CoordinateAxis axis) const {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (isAxisWord(words[i], axis)) return i;
  }
  return std::nullopt;
}

std::vector<TableHeading> parseHeadings(const TableRow* header, const TableRow* units) {
  std::vector<TableHeading> headings;
  if (header == nullptr) return headings;
  const std::size_t columnCount =
      std::max(header->getCellCount(), units != nullptr ? units->getCellCount() : 0);
  headings.reserve(columnCount);
  for (std::size_t column = 0; column < columnCount; ++column) {
    std::string text(header->getCell(column));
    if (units != nullptr) text.append(" (").append(units->getCell(column)).append(")");
    headings.emplace_back(text);
  }
  return headings;
}

}  // namespace tourlab
