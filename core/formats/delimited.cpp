#include "core/formats/delimited.h"

#include <algorithm>
#include <deque>
#include <string>
#include <tuple>

#include "core/formats/angle.h"
#include "core/formats/cell_values.h"
#include "core/formats/number_reader.h"
#include "core/formats/wkt.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr char kSpaces = ' ';
constexpr std::size_t kMaxColumnCount = 1'000'000;

// Moves one row at a time from the text into a table.
class RowSplitter {
 public:
  RowSplitter(std::string_view text, char separator, int skippedLineCount)
      : text_(text), separator_(separator), line_(skippedLineCount) {}

  bool isAtEnd() const { return text_.empty(); }
  /// The first quoting error; empty if there is none. It is not thrown, because a trial separator may cause
  /// it.
  const std::string& getQuoteError() const { return quoteError_; }

  void takeRow(Table& table, std::size_t maxRowCount) {
    const int firstLine = ++line_;
    cells_.clear();
    rewrittenCells_.clear();
    do {
      if (cells_.size() == kMaxColumnCount)
        throw InputError("line {} has more than {} cells", firstLine, kMaxColumnCount);
      skipPadding();
      cells_.push_back(text_.starts_with('"') ? takeQuotedCell() : trimWhitespace(takeUnquotedText()));
    } while (takeSeparator());
    takeLine(text_);
    if (line_ > firstLine && std::ranges::any_of(cells_, [&](auto cell) { return enclosesRows(cell); }))
      setQuoteError(fmt::format("line {}: a quote encloses the rows up to line {}; remove the stray quotes",
                                firstLine, line_));
    if (separator_ == kSpaces && std::ranges::count_if(cells_, isScalarCell) >= 2) joinAdjacentWords();
    dropHeaderCommentMark();
    table.addRow(firstLine, cells_, maxRowCount);
  }

 private:
  bool isSeparator(char c) const { return c == separator_ || (separator_ == kSpaces && c == '\t'); }
  bool isCellEnd(char c) const { return isSeparator(c) || c == '\n' || c == '\r'; }

  void setQuoteError(std::string message) {
    if (quoteError_.empty()) quoteError_ = std::move(message);
  }

  void skipPadding() {
    while (text_.starts_with(' ') || (separator_ != '\t' && text_.starts_with('\t'))) text_.remove_prefix(1);
  }

  bool takeSeparator() {
    if (text_.empty() || !isSeparator(text_.front())) return false;
    text_.remove_prefix(1);
    return true;
  }

  std::string_view takeUnquotedText() {
    std::size_t length = 0;
    // The semicolon of "SRID=4326;POINT(…)" belongs to the cell.
    if (separator_ == ';' && text_.starts_with("SRID=")) {
      length = std::min(text_.find_first_not_of("0123456789", 5), text_.size());
      length += text_.substr(length).starts_with(';') ? 1 : 0;
    }
    while (length < text_.size() && !isCellEnd(text_[length])) ++length;
    const std::string_view cell = text_.substr(0, length);
    text_.remove_prefix(length);
    return cell;
  }

  std::string_view takeQuotedCell() {
    std::string& cell = rewrittenCells_.emplace_back();
    for (;;) {
      const std::size_t closingQuote = text_.find('"', 1);
      if (closingQuote == std::string_view::npos) {
        setQuoteError(fmt::format("line {}: a quote is never closed", line_));
        text_ = {};
        return {};
      }
      cell += text_.substr(1, closingQuote - 1);
      text_.remove_prefix(closingQuote + 1);
      if (!text_.starts_with('"')) break;
      cell += '"';
    }
    const int firstLine = line_;
    for (std::size_t i = 0; i < cell.size(); ++i)
      line_ += cell[i] == '\n' || (cell[i] == '\r' && cell[i + 1] != '\n') ? 1 : 0;
    if (const std::string_view suffix = takeUnquotedText(); !trimWhitespace(suffix).empty()) {
      if (line_ > firstLine)
        setQuoteError(
            fmt::format("line {}: a quote is closed inside a cell on line {}; remove the stray quotes",
                        firstLine, line_));
      cell += suffix.substr(0, suffix.find_last_not_of(" \t") + 1);
    }
    return cell;
  }

  // Two stray quotes form a valid multi-line cell. Unlike an address or a note, it contains a whole row's
  // separators and at least two numeric cells.
  bool enclosesRows(std::string_view cell) const {
    if (cell.find_first_of("\r\n") == std::string_view::npos) return false;
    const auto separatorCount = std::ranges::count_if(cell, [&](char c) { return isSeparator(c); });
    int valueCount = 0;
    while (!cell.empty()) {
      const std::string_view part(cell.begin(),
                                  std::ranges::find_if(cell, [&](char c) { return isCellEnd(c); }));
      valueCount += isScalarCell(trimWhitespace(part)) ? 1 : 0;
      valueCount += isPointCell(trimWhitespace(part)) ? 2 : 0;
      cell.remove_prefix(std::min(cell.size(), part.size() + 1));
    }
    return separatorCount + 1 >= std::ssize(cells_) && valueCount >= 2;
  }

  // numpy.savetxt writes "# x y" above two columns, whereas "# x y" above three has a column of ids.
  void dropHeaderCommentMark() {
    if (separator_ != kSpaces || cells_.size() < 3 || cells_.front() != "#") return;
    std::string_view rest = text_;
    std::string_view nextLine = takeLine(rest);
    std::size_t numberCount = 0;
    while (isNumericCell(takeWord(nextLine))) ++numberCount;
    if (numberCount + 1 != cells_.size() || std::ranges::any_of(cells_, isNumericCell)) return;
    cells_.erase(cells_.begin());
    cells_.front() = rewrittenCells_.emplace_back(fmt::format("#{}", cells_.front()));
  }

  // With spaces as the separator, "New York" is one name. A hemisphere after a number stays a cell.
  void joinAdjacentWords() {
    std::vector<std::string_view> joined;
    std::string* name = nullptr;
    for (const std::string_view cell : cells_) {
      const bool isHemisphere =
          name == nullptr && !joined.empty() && cell.size() == 1 && parseHemisphere(cell);
      if (cell.empty() || isHemisphere || isScalarCell(cell)) {
        name = nullptr;
        joined.push_back(cell);
      } else if (name == nullptr) {
        name = &rewrittenCells_.emplace_back(cell);
        joined.emplace_back(*name);
      } else {
        joined.back() = name->append(" ").append(cell);
      }
    }
    cells_ = std::move(joined);
  }

  std::string_view text_;
  char separator_;
  int line_;
  std::vector<std::string_view> cells_;
  /// Owns the current row's cells that are not substrings of the text.
  std::deque<std::string> rewrittenCells_;
  std::string quoteError_;
};

// Cells such as "5;2", which a wrong separator cuts out of "1,5;2,5".
int countNumberFragments(const TableRow& row) {
  int count = 0;
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    const std::string_view cell = row.getCell(column);
    const bool hasOnlyNumberCharacters =
        cell.find_first_not_of("0123456789.,;|+- \t") == std::string_view::npos;
    const bool isDecimalPair =
        std::ranges::count(cell, '.') == 2 || cell.find(", ") != std::string_view::npos;
    count += !cell.empty() && hasOnlyNumberCharacters && !isNumericCell(cell) &&
                     !(isDecimalPair && isPointCell(cell))
                 ? 1
                 : 0;
  }
  return count;
}

// Three or more headings that contain no separator, as in "instance,length,tour".
bool isUnambiguousHeader(const TableRow& row) {
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    if (row.getCell(column).find_first_of("\t;|, ") != std::string_view::npos) return false;
  }
  return row.getCellCount() >= 3;
}

// Higher is better. A column of space-separated numbers, such as a tour, must not outweigh the real
// separator. So values below an unambiguous header rank first, and any header of their width doubles them.
std::tuple<bool, int, int, int> scoreSeparator(std::string_view text, char separator) {
  constexpr std::size_t kSampleRowCount = 200;
  constexpr std::size_t kSampleByteCount = 1 << 18;
  Table sample;
  RowSplitter splitter(text.substr(0, kSampleByteCount), separator, 0);
  while (!splitter.isAtEnd() && sample.rows.size() < kSampleRowCount)
    splitter.takeRow(sample, kSampleRowCount);
  int valueCount = 0;
  int fragmentCount = 0;
  int splitRowCount = 0;
  std::size_t headerWidth = 0;
  bool hasHeader = false;
  bool isBelowUnambiguousHeader = false;
  bool isConfirmed = false;
  for (const TableRow& row : sample.rows) {
    const int rowValueCount = countCoordinateValues(row);
    const bool isSplit = row.getCellCount() > 1;
    splitRowCount += isSplit ? 1 : 0;
    if (rowValueCount == 0 && isSplit) headerWidth = row.getCellCount();
    isBelowUnambiguousHeader |= rowValueCount == 0 && separator != kSpaces && isUnambiguousHeader(row);
    // A table of tours may have only two columns, neither of which holds a coordinate.
    isConfirmed |= rowValueCount == 0 && isSplit && separator != kSpaces && row.findCell("tour").has_value();
    if (rowValueCount == 0 || (!isSplit && !startsWithWktGeometry(row.getCell(0)))) continue;
    valueCount += rowValueCount;
    fragmentCount += countNumberFragments(row);
    hasHeader |= row.getCellCount() == headerWidth;
    isConfirmed |= isBelowUnambiguousHeader && row.getCellCount() >= 3;
  }
  return {isConfirmed, hasHeader ? 2 * valueCount : valueCount, -fragmentCount, splitRowCount};
}

char detectSeparator(std::string_view text) {
  char bestSeparator = ',';
  std::tuple bestScore{false, -1, 0, 0};
  for (const char separator : {'\t', ';', '|', ',', kSpaces}) {
    if (const auto score = scoreSeparator(text, separator); score > bestScore) {
      bestScore = score;
      bestSeparator = separator;
    }
  }
  return bestSeparator;
}

// Removes Excel's "sep=;" line from `text`, and returns its separator.
std::optional<char> takeSeparatorDirective(std::string_view& text) {
  std::string_view rest = text;
  std::string_view line = takeLine(rest);
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || toLowerCase(line.substr(0, 4)) != "sep=") return std::nullopt;
  text = rest;
  return line[4];
}

}  // namespace

Table splitTable(std::string_view text, std::size_t maxRowCount) {
  const std::optional<char> directive = takeSeparatorDirective(text);
  const char separator = directive ? *directive : detectSeparator(text);
  Table table;
  table.separator = separator;
  RowSplitter splitter(text, separator, directive ? 1 : 0);
  while (!splitter.isAtEnd()) {
    splitter.takeRow(table, maxRowCount);
    if (!splitter.getQuoteError().empty()) throw InputError("{}", splitter.getQuoteError());
  }
  return table;
}

}  // namespace tourlab
