#include "core/formats/number_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kMaxGroupedNumberLength = 64;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

// Replaces a typographic minus with a hyphen, and each space or apostrophe that may group digits with "'".
std::string convertToAscii(std::string_view cell) {
  using Replacement = std::pair<std::string_view, char>;
  static constexpr auto kReplacements = std::to_array<Replacement>({{"−", '-'},
                                                                    {"–", '-'},
                                                                    {"\u00a0", '\''},
                                                                    {"\u202f", '\''},
                                                                    {"\u2009", '\''},
                                                                    {"’", '\''},
                                                                    {" ", '\''}});
  std::string text;
  while (!cell.empty()) {
    Replacement replacement{cell.substr(0, 1), cell.front()};
    if (cell.front() == ' ' || static_cast<unsigned char>(cell.front()) > 127) {
      for (const Replacement& candidate : kReplacements) {
        if (cell.starts_with(candidate.first)) replacement = candidate;
      }
    }
    text += replacement.second;
    cell.remove_prefix(replacement.first.size());
  }
  return text;
}

}  // namespace

std::optional<double> parseWithDecimalMark(std::string_view cell, char decimalMark) {
  if (decimalMark == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto value = parseReal(cell)) return value;
  }
  if (cell.size() > kMaxGroupedNumberLength || cell.empty() || !isDigit(cell.back())) return std::nullopt;
  const std::string text = convertToAscii(cell);
  const auto countDigits = [](const auto& first, const auto& end) {
    return std::find_if_not(first, end, isDigit) - first;
  };
  std::string ungrouped;
  bool isInFraction = false;
  for (std::ptrdiff_t i = 0; i < std::ssize(text); ++i) {
    const char c = text[i];
    if (c == decimalMark || (c != '.' && c != ',' && c != '\'')) {
      isInFraction |= c == decimalMark;
      ungrouped += c == decimalMark ? '.' : c;
      continue;
    }
    const auto digitCountBefore = countDigits(text.rend() - i, text.rend());
    const bool hasOnlyZeros = ungrouped.find_first_of("123456789") == std::string::npos;
    if (isInFraction || hasOnlyZeros || digitCountBefore < 1 || digitCountBefore > 3 ||
        countDigits(text.begin() + i + 1, text.end()) != 3) {
      return std::nullopt;
    }
  }
  return parseReal(ungrouped);
}

bool isNumericCell(std::string_view cell) {
  return parseWithDecimalMark(cell, '.') || parseWithDecimalMark(cell, ',');
}

void NumberReader::addSample(std::string_view cell) {
  if (provenDecimalMark_) return;
  const auto withPoint = parseWithDecimalMark(cell, '.');
  if (withPoint.has_value() != parseWithDecimalMark(cell, ',').has_value()) {
    provenDecimalMark_ = withPoint ? '.' : ',';
  } else if (withPoint && cell.find(',') != std::string_view::npos) {
    hasComma_ = true;
  } else if (withPoint && cell.find('.') != std::string_view::npos) {
    hasPoint_ = true;
  } else if (withPoint && *withPoint != 0) {
    (std::abs(*withPoint) < 1000 ? hasSmallInteger_ : hasUngroupedInteger_) = true;
  }
}

std::optional<char> NumberReader::chooseDecimalMark() const {
  if (provenDecimalMark_) return provenDecimalMark_;
  // Every mark is followed by exactly three digits. If only the values below 1000 lack a mark, the marks
  // are where digit grouping would put them.
  const bool suggestsGrouping = hasSmallInteger_ && !hasUngroupedInteger_;
  if (separator_ == ';') {
    if (hasPoint_ && (hasComma_ || suggestsGrouping)) return std::nullopt;
    return hasComma_ ? ',' : '.';
  }
  if (!hasComma_ || (separator_ == ',' && suggestsGrouping)) return '.';
  return std::nullopt;
}

double NumberReader::readNumber(std::string_view cell, std::string_view quantity, int line) const {
  if (cell.empty()) throw InputError("{} is empty on line {}", quantity, line);
  const std::optional<char> decimalMark = chooseDecimalMark();
  if (decimalMark || cell.find_first_of(".,") == std::string_view::npos) {
    if (const auto value = parseWithDecimalMark(cell, decimalMark.value_or('.'))) return *value;
  }
  if (!isNumericCell(cell))
    throw InputError("{} {} on line {} is not a number", quantity, quoteForMessage(cell), line);
  if (!decimalMark) {
    throw InputError(
        "{} {} on line {} is ambiguous: its mark may separate decimals or thousands; remove the thousands "
        "separators, or add a fourth decimal to one number",
        quantity, quoteForMessage(cell), line);
  }
  throw InputError("{} {} on line {} does not use the decimal mark \"{}\" of the other numbers", quantity,
                   quoteForMessage(cell), line, *decimalMark);
}

}  // namespace tourlab
