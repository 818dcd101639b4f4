#pragma once

#include <optional>
#include <string_view>

namespace tourlab {

/// Any mark other than `decimalMark` must group the digits of the integer part in threes.
std::optional<double> parseWithDecimalMark(std::string_view cell, char decimalMark);

/// Whether `cell` is a number with a decimal point or a decimal comma, with or without digit grouping.
bool isNumericCell(std::string_view cell);

/// Reads numbers that share one notation: a decimal point or a decimal comma, and optional digit grouping.
/// Pass every cell to addSample before the first read.
class NumberReader {
 public:
  /// The table's separator helps to interpret numbers such as "1,234", which are valid in both notations.
  explicit NumberReader(std::optional<char> separator = {}) : separator_(separator) {}

  void addSample(std::string_view cell);

  /// Throws InputError, naming `quantity` and `line`, if `cell` is empty, not a number or ambiguous.
  double readNumber(std::string_view cell, std::string_view quantity, int line) const;

 private:
  /// Empty if the samples are ambiguous.
  std::optional<char> chooseDecimalMark() const;

  std::optional<char> separator_;
  /// From the first sample that is valid in only one notation.
  std::optional<char> provenDecimalMark_;
  bool hasComma_ = false;
  bool hasPoint_ = false;
  bool hasSmallInteger_ = false;
  bool hasUngroupedInteger_ = false;
};

}  // namespace tourlab
