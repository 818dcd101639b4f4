#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tourlab {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string shiftLetters(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& c : result) {
    if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
  }
  return result;
}

}  // namespace

std::string_view trimWhitespace(std::string_view text) {
  while (!text.empty()) {
    if (isAsciiSpace(text.front())) {
      text.remove_prefix(1);
    } else if (isAsciiSpace(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string toLowerCase(std::string_view text) { return shiftLetters(text, 'A', 'a'); }
std::string toUpperCase(std::string_view text) { return shiftLetters(text, 'a', 'A'); }

std::string_view takeLine(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::string_view takeWord(std::string_view& text) {
  const std::string_view rest(std::ranges::find_if_not(text, isAsciiSpace), text.end());
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, isAsciiSpace));
  text = rest.substr(word.size());
  return word;
}

std::optional<double> parseReal(std::string_view text) {
  const auto value = parseNumber<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text) { return parseNumber<std::int64_t>(text); }

std::string replaceControlCharacters(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return line;
}

std::string quoteForShell(std::string_view text) {
  constexpr std::string_view kSafeCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@";
  if (!text.empty() && toLowerCase(text).find_first_not_of(kSafeCharacters) == std::string::npos)
    return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

std::string appendUnit(const std::string& numbers, std::string_view unit) {
  return fmt::format("{} {}{}", numbers, unit, numbers == "1" ? "" : "s");
}

std::string formatDuration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::max(1.0, seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  const int minutes = static_cast<int>(std::fmod(seconds, 3600) / 600) * 10;
  if (seconds < 36'000 && minutes > 0)
    return fmt::format("{:.0f} h {} min", std::floor(seconds / 3600), minutes);
  return fmt::format("{:.0f} h", seconds / 3600);
}

std::string quoteForMessage(std::string_view text) {
  constexpr std::size_t kMaxBytes = 40;
  std::size_t length = std::min(text.size(), kMaxBytes);
  // Never cut inside a UTF-8 character.
  while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) >> 6) == 2) --length;
  return '"' + replaceControlCharacters(text.substr(0, length)) + (length < text.size() ? "...\"" : "\"");
}

}  // namespace tourlab
