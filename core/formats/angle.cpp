#include "core/formats/angle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <string>

#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kMaxAngleLength = 64;
constexpr auto kHemisphereNames = std::to_array<std::string_view>({"north", "south", "east", "west"});

bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Removes the first of `prefixes` that `text` starts with, and the white space after it.
bool takePrefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text = trimWhitespace(text.substr(prefix.size()));
    return true;
  }
  return false;
}

std::optional<Hemisphere> takeHemisphere(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, isLetter));
  const auto hemisphere = parseHemisphere(word);
  if (hemisphere) text = trimWhitespace(text.substr(word.size()));
  return hemisphere;
}

std::optional<double> takeUnsignedNumber(std::string_view& text) {
  std::string number(text.substr(0, text.find_first_not_of("0123456789.,")));
  if (number.empty() || number.front() == ',' || number.back() == ',') return std::nullopt;
  std::ranges::replace(number, ',', '.');
  const auto value = parseReal(number);
  if (value) text = trimWhitespace(text.substr(number.size()));
  return value;
}

// Removes degrees, optional minutes and optional seconds from `text`, and returns their sum in degrees.
std::optional<double> takeComponents(std::string_view& text) {
  const auto degrees = takeUnsignedNumber(text);
  if (!degrees) return std::nullopt;
  takePrefix(text, {"°", "º", "˚", "degrees", "deg", "d", ":"});
  const auto minutes = takeUnsignedNumber(text);
  if (!minutes) return degrees;
  if (*minutes > 60 || *degrees != std::floor(*degrees)) return std::nullopt;
  // A trailing "s" means seconds after "m", and south otherwise.
  const bool hasLetterUnits = takePrefix(text, {"min", "m"});
  if (!hasLetterUnits) takePrefix(text, {"'", "′", "’", "´", ":"});
  const auto seconds = takeUnsignedNumber(text);
  if (!seconds) return *degrees + *minutes / 60;
  if (*seconds > 60 || *minutes != std::floor(*minutes)) return std::nullopt;
  if (hasLetterUnits) takePrefix(text, {"sec", "s"});
  takePrefix(text, {"\"", "″", "”", "''", "′′", "’’", "´´"});
  return *degrees + *minutes / 60 + *seconds / 3600;
}

}  // namespace

std::optional<Hemisphere> parseHemisphere(std::string_view text) {
  if (text.empty() || text.size() > kHemisphereNames.front().size()) return std::nullopt;
  const std::string word = toLowerCase(text);
  for (std::size_t i = 0; i < kHemisphereNames.size(); ++i) {
    if (word == kHemisphereNames[i] || word == kHemisphereNames[i].substr(0, 1))
      return static_cast<Hemisphere>(i);
  }
  return std::nullopt;
}

std::optional<Angle> parseAngle(std::string_view text) {
  if (const auto degrees = parseReal(text)) return Angle{*degrees};
  if (text.size() > kMaxAngleLength) return std::nullopt;
  std::optional<Hemisphere> hemisphere = takeHemisphere(text);
  const bool isNegative = takePrefix(text, {"-", "−", "–"});
  if (!isNegative) takePrefix(text, {"+"});
  const auto degrees = takeComponents(text);
  if (!hemisphere) hemisphere = takeHemisphere(text);
  if (!degrees || !text.empty()) return std::nullopt;
  return Angle{isNegative ? -*degrees : *degrees, hemisphere};
}

}  // namespace tourlab
