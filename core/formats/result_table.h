#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tourlab {

/// Text, a number with its 95% interval, or an empty cell. If `decimals` is positive and `number` is empty,
/// `text` is a placeholder that is printed but omitted from CSV.
struct ResultCell {
  std::string text = {};
  std::optional<double> number = {};
  std::optional<double> interval = {};  ///< the half-width
  int decimals = 0;                     ///< for print; CSV keeps every digit
  bool isWinner = false;

  static ResultCell fromNumber(std::optional<double> number, int decimals,
                               std::optional<double> interval = {}) {
    return {.number = number, .interval = interval, .decimals = decimals};
  }
  /// The printed form, such as "6.12 ± 0.08".
  std::string toString() const;
};

/// A table for a paper. Every format escapes its text.
struct ResultTable {
  std::string name;  ///< the file's stem and the LaTeX label
  std::string caption;
  std::vector<std::string> columns = {};
  std::vector<std::vector<ResultCell>> rows = {};

  /// Intervals get columns of their own, and a last column names each row's winners.
  std::string toCsv() const;
  std::string toMarkdown() const;
  /// See `formatLatexTable`.
  std::string toLatex() const;
  /// LaTeX or Markdown, if the path ends in .tex or .md.
  std::optional<std::string> formatByExtension(const std::filesystem::path& path) const;
};

}  // namespace tourlab
