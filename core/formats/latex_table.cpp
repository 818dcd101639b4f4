#include "core/formats/latex_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "core/support/text.h"

namespace tourlab {
namespace {

// Widths are in em. The text of a 10 pt article is 345 pt wide.
struct Density {
  std::string_view commands;
  double pageWidth;
  double columnPadding;
  std::string_view plusMinus;
};
constexpr Density kNormalDensity{R"(\footnotesize\setlength{\tabcolsep}{0.5em})", 40.5, 1, " ± "};
constexpr Density kCompactDensity{R"(\scriptsize\setlength{\tabcolsep}{0.3em})", 43.2, 0.6, "±"};

constexpr double kMinWrappedWidth = 9;
constexpr std::size_t kMaxLinesPerPage = 44;

using Row = std::vector<ResultCell>;

std::string escapeLatex(std::string_view original) {
  // Braces keep a bracket or star from joining the line break before it, and pairs from becoming ligatures.
  // clang-format off
  static constexpr auto kEscapes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\\", "\\textbackslash{}"}, {"~", "\\textasciitilde{}"}, {"^", "\\textasciicircum{}"}, {"<", "\\textless{}"},
      {">", "\\textgreater{}"}, {"|", "\\textbar{}"}, {"\"", "\\texttt{\\char34}"}, {"`", "\\textasciigrave{}"},
      {"&", "\\&"}, {"%", "\\%"}, {"$", "\\$"}, {"#", "\\#"}, {"_", "\\_"}, {"{", "\\{"}, {"}", "\\}"},
      {"[", "{[}"}, {"*", "{*}"}, {"--", "-{}-{}"}, {"''", "'{}'{}"}, {"ε", "$\\varepsilon$"}, {"λ", "$\\lambda$"},
      {"±", "$\\pm$"}, {"×", "$\\times$"}, {"→", "$\\rightarrow$"}, {"−", "$-$"}});
  // clang-format on
  const std::string line = replaceControlCharacters(original);
  std::string escaped;
  for (std::string_view text = line; !text.empty();) {
    const auto* found =
        std::ranges::find_if(kEscapes, [&](const auto& each) { return text.starts_with(each.first); });
    escaped += found != kEscapes.end() ? found->second : text.substr(0, 1);
    text.remove_prefix(found != kEscapes.end() ? found->first.size() : 1);
  }
  return escaped;
}

bool isContinuationByte(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

// An upper bound for Computer Modern, by class of character.
double estimateWidth(std::string_view text) {
  double width = 0;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    const auto isIn = [c](std::string_view characters) {
      return characters.find(c) != std::string_view::npos;
    };
    if (isContinuationByte(c)) continue;
    if (isIn("il.,:;'!fj")) {
      width += 0.3;
    } else if (isIn(" -")) {
      width += 0.34;
    } else if (isIn("tr()s")) {
      width += 0.4;
    } else if (code > 0xdf || isIn("MW")) {
      width += 1.03;
    } else {
      width += std::isdigit(code) != 0 || isIn("acego") ? 0.5
               : std::islower(code) != 0 && !isIn("mw") ? 0.56
                                                        : 0.84;
    }
  }
  return width;
}

// Allows a line break after punctuation, and anywhere in a word that is wider than a wrapped column.
std::string escapeWithBreaks(std::string_view text) {
  std::string escaped;
  std::size_t start = 0;
  for (std::size_t end = 1; end < text.size(); ++end) {
    if (isContinuationByte(text[end])) continue;
    const std::string_view word = text.substr(start, end - start);
    const bool isAfterSpace = word.ends_with(' ');
    const bool isAfterPunctuation = std::string_view("=/_").find(word.back()) != std::string_view::npos;
    if (!isAfterSpace && !isAfterPunctuation && estimateWidth(word) < kMinWrappedWidth - 1.5) continue;
    escaped += escapeLatex(word) + (isAfterSpace ? "" : "\\allowbreak{}");
    start = end;
  }
  return escaped + escapeLatex(text.substr(start));
}

std::string formatParagraph(std::string_view text, double width) {
  return fmt::format(R"(\parbox[t]{{{:.1f}em}}{{\raggedright {}\strut}})", width, escapeWithBreaks(text));
}

struct Column {
  std::size_t index = 0;
  double padding = 0;
  bool isNumeric = false;
  double cellWidth = 0;
  double width = 0;  // less than `cellWidth` if the cells wrap
  std::vector<std::string> headingLines = {};
};

std::string formatText(const ResultCell& cell, const Density& density) {
  std::string text = cell.toString();
  if (cell.number && cell.interval)
    text.replace(text.find(kNormalDensity.plusMinus), kNormalDensity.plusMinus.size(), density.plusMinus);
  return text;
}

double sumWidths(std::span<const Column> columns) {
  return std::accumulate(columns.begin(), columns.end(), 0.0, [](double sum, const Column& column) {
    return sum + column.width + column.padding;
  });
}

// A heading that is wider than its cells takes more lines, and widens the column only by its longest word.
void fitHeading(std::string_view heading, Column& column) {
  std::vector<std::string_view> words;
  while (!heading.empty()) {
    const std::size_t length = std::min(heading.find_first_of(" -", 1), heading.size() - 1) + 1;
    words.push_back(heading.substr(0, length));
    heading.remove_prefix(length);
    column.width = std::max(column.width, estimateWidth(trimWhitespace(words.back())));
  }
  column.headingLines = {""};
  for (const std::string_view word : words) {
    if (estimateWidth(trimWhitespace(column.headingLines.back() + std::string(word))) > column.width)
      column.headingLines.emplace_back();
    column.headingLines.back() += word;
  }
}

std::vector<Column> measureColumns(const ResultTable& table, const Density& density) {
  constexpr double kBoldFactor = 1.16;
  std::vector<Column> columns;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    Column& column = columns.emplace_back(Column{index, density.columnPadding});
    for (const Row& row : table.rows) {
      const ResultCell& cell = row[index];
      column.isNumeric |= cell.number.has_value();
      const double minusWidth = cell.number.value_or(0) < 0 ? 0.4 : 0;
      column.cellWidth = std::max(column.cellWidth, (estimateWidth(formatText(cell, density)) + minusWidth) *
                                                        (cell.isWinner ? kBoldFactor : 1));
    }
    column.width = column.cellWidth;
  }
  // The widest text is wrapped first.
  const auto getWrappableWidth = [](const Column& column) { return column.isNumeric ? 0 : column.width; };
  const auto fitHeadings = [&] {
    for (Column& column : columns) fitHeading(table.columns[column.index], column);
  };
  fitHeadings();
  constexpr double kWrapStep = 0.5;
  while (sumWidths(columns) > density.pageWidth) {
    Column& widest = *std::ranges::max_element(columns, {}, getWrappableWidth);
    if (getWrappableWidth(widest) < kMinWrappedWidth + kWrapStep) break;
    widest.width -= kWrapStep;
  }
  fitHeadings();
  return columns;
}

class TableWriter {
 public:
  TableWriter(const ResultTable& table, const Density& density)
      : table_(table), density_(density), labels_(measureColumns(table, density)) {
    const auto firstValue = std::ranges::find(labels_, true, &Column::isNumeric);
    const auto labelsEnd = firstValue == labels_.end() && !labels_.empty() ? labels_.begin() + 1 : firstValue;
    values_.assign(labelsEnd, labels_.end());
    labels_.erase(labelsEnd, labels_.end());
    while (labels_.size() > 1 && sumWidths(labels_) + sumWidths(values_) > density_.pageWidth &&
           sumWidths(labels_) > density_.pageWidth / 2 && repeatsValues(labels_.front())) {
      groupColumns_.push_back(labels_.front().index);
      labels_.erase(labels_.begin());
    }
    // Labels that leave no room are not repeated in each block.
    while (sumWidths(labels_) > density_.pageWidth * 2 / 3 &&
           sumWidths(labels_) + sumWidths(values_) > density_.pageWidth) {
      values_.insert(values_.begin(), labels_.back());
      labels_.pop_back();
    }
    std::map<std::string, std::size_t> groupIndices;
    for (const Row& row : table.rows) {
      const std::string heading = formatGroupHeading(row);
      const auto [entry, isNew] = groupIndices.emplace(heading, groups_.size());
      if (isNew) groups_.push_back({heading, {}});
      groups_[entry->second].rows.push_back(&row);
    }
  }

  bool isOneBlock() const { return splitIntoBlocks().size() == 1; }

  std::string formatTable() const {
    const std::vector<std::vector<Column>> blocks = splitIntoBlocks();
    const std::string title =
        fmt::format("\\caption{{{}}}\\label{{tab:{}}}", escapeLatex(table_.caption), table_.name);
    std::string text;
    if (countLines(blocks) <= kMaxLinesPerPage) {
      for (const std::vector<Column>& block : blocks) {
        text += fmt::format("{}\\begin{{tabular}}{{{}}}\n{}{}\\bottomrule\n\\end{{tabular}}\n",
                            text.empty() ? "" : "\\par\\medskip\n", formatAlignment(block),
                            formatHeader(block), formatBody(block));
      }
      return fmt::format(
          "% Needs "
          "\\usepackage{{booktabs}}.\n\\begin{{table}}[htbp]\n\\centering{}\n{}\\smallskip\n{}\\end{{table}}"
          "\n",
          density_.commands, title, text);
    }
    for (const std::vector<Column>& block : blocks) {
      // Each longtable takes a table number, so a continuation gives its own back.
      text += fmt::format(
          "{0}\\begin{{longtable}}{{{1}}}\n{2}{3}\\endfirsthead\n{3}\\endhead\n{4}\\bottomrule\n\\end{{"
          "longtable}}\n",
          text.empty() ? "" : "\\addtocounter{table}{-1}\n", formatAlignment(block),
          text.empty() ? title + " \\\\\n" : "", formatHeader(block), formatBody(block));
    }
    return fmt::format("% Needs \\usepackage{{booktabs,longtable}}.\n{{{}\n{}}}\n", density_.commands, text);
  }

 private:
  struct RowGroup {
    std::string heading;
    std::vector<const Row*> rows;
  };

  // Whether the rows would form groups of several rows each, with `column` as a further part of the heading.
  bool repeatsValues(const Column& column) const {
    std::map<std::string, int> rowCounts;
    for (const Row& row : table_.rows) ++rowCounts[formatGroupHeading(row) + '\n' + row[column.index].text];
    return 2 * rowCounts.size() <= table_.rows.size();
  }

  std::string formatGroupHeading(const Row& row) const {
    std::vector<std::string> parts;
    for (const std::size_t column : groupColumns_) {
      if (!row[column].text.empty()) parts.push_back(table_.columns[column] + " " + row[column].text);
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  std::vector<std::vector<Column>> splitIntoBlocks() const {
    std::vector<std::vector<Column>> blocks{labels_};
    for (const Column& column : values_) {
      if (blocks.back().size() > labels_.size() &&
          sumWidths(blocks.back()) + column.width + column.padding > density_.pageWidth)
        blocks.push_back(labels_);
      blocks.back().push_back(column);
    }
    return blocks;
  }

  std::size_t countLines(const std::vector<std::vector<Column>>& blocks) const {
    constexpr std::size_t kHeaderLineCount = 4;
    std::size_t count = 0;
    for (const std::vector<Column>& block : blocks) {
      count += kHeaderLineCount + (groupColumns_.empty() ? 0 : 2 * groups_.size());
      for (const Row& row : table_.rows) {
        double lineCount = 1;
        for (const Column& column : block) {
          if (column.width < column.cellWidth)
            lineCount = std::max(lineCount, 1 + estimateWidth(row[column.index].text) / column.width);
        }
        count += static_cast<std::size_t>(lineCount);
      }
    }
    return count;
  }

  static std::string formatAlignment(std::span<const Column> block) {
    std::string alignment;
    for (const Column& column : block) alignment += column.isNumeric ? 'r' : 'l';
    return alignment;
  }

  static std::string formatHeader(std::span<const Column> block) {
    std::vector<std::string> headings;
    for (const Column& column : block) {
      std::vector<std::string> lines;
      for (const std::string& line : column.headingLines) lines.push_back(escapeLatex(trimWhitespace(line)));
      headings.push_back(lines.size() == 1
                             ? lines.front()
                             : fmt::format(R"(\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\end{{tabular}})",
                                           column.isNumeric ? 'r' : 'l', fmt::join(lines, "\\\\")));
    }
    return fmt::format("\\toprule\n{} \\\\\n\\midrule\n", fmt::join(headings, " & "));
  }

  std::string formatCell(const ResultCell& cell, const Column& column) const {
    const std::string plain = formatText(cell, density_);
    std::string text = column.width < column.cellWidth && estimateWidth(plain) > column.width
                           ? formatParagraph(plain, column.width)
                           : escapeLatex(plain);
    if (cell.number && text.starts_with('-')) text.replace(0, 1, "$-$");
    return cell.isWinner ? "\\textbf{" + text + "}" : text;
  }

  std::string formatBody(std::span<const Column> block) const {
    std::string body;
    for (const auto& [heading, rows] : groups_) {
      if (!groupColumns_.empty()) {
        body += fmt::format("{}\\multicolumn{{{}}}{{l}}{{\\itshape {}}} \\\\*\n",
                            body.empty() ? "" : "\\addlinespace\n", block.size(),
                            formatParagraph(heading, std::max(kMinWrappedWidth, sumWidths(block) - 6)));
      }
      for (const Row* row : rows) {
        std::vector<std::string> cells;
        for (const Column& column : block) cells.push_back(formatCell((*row)[column.index], column));
        // booktabs would take an opening bracket after a rule for an argument.
        body += fmt::format("{{}}{} \\\\\n", fmt::join(cells, " & "));
      }
    }
    return body;
  }

  const ResultTable& table_;
  Density density_;
  std::vector<Column> labels_;  // repeated in each block
  std::vector<Column> values_;
  std::vector<std::size_t> groupColumns_;
  std::vector<RowGroup> groups_;
};

}  // namespace

std::string formatLatexTable(const ResultTable& table) {
  const TableWriter normal(table, kNormalDensity);
  return normal.isOneBlock() ? normal.formatTable() : TableWriter(table, kCompactDensity).formatTable();
}

}  // namespace tourlab
