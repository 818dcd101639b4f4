#include "core/formats/result_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/formats/csv_cells.h"
#include "core/formats/latex_table.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

std::string escapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : replaceControlCharacters(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

template <class Test>
bool hasMatchingCell(const ResultTable& table, std::size_t column, const Test& test) {
  return std::ranges::any_of(
      table.rows, [&](const auto& row) { return static_cast<bool>(std::invoke(test, row[column])); });
}

template <class Item, class Write>
std::string joinFormatted(const std::vector<Item>& items, std::string_view separator, const Write& write) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), write);
  return fmt::to_string(fmt::join(texts, separator));
}

}  // namespace

std::string ResultCell::toString() const {
  if (!number) return text;
  // Adding 0 turns a rounded −0 into 0.
  const double scale = std::pow(10.0, decimals);
  const std::string value = fmt::format("{:.{}f}", std::round(*number * scale) / scale + 0.0, decimals);
  return interval ? fmt::format("{} ± {:.{}f}", value, *interval, decimals) : value;
}

std::string ResultTable::toCsv() const {
  std::vector<bool> hasInterval;
  bool hasWinner = false;
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    hasInterval.push_back(hasMatchingCell(*this, column, &ResultCell::interval));
    hasWinner |= hasMatchingCell(*this, column, &ResultCell::isWinner);
    cells.push_back(formatCsvText(columns[column]));
    if (hasInterval.back()) cells.push_back(formatCsvText(columns[column] + " interval95"));
  }
  std::string text = fmt::format("{}{}\n", fmt::join(cells, ","), hasWinner ? ",winner" : "");
  for (const std::vector<ResultCell>& row : rows) {
    cells.clear();
    std::vector<std::string> winners;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const ResultCell& cell = row[column];
      cells.push_back(cell.number         ? formatCsvNumber(cell.number)
                      : cell.decimals > 0 ? ""
                                          : formatCsvText(cell.text));
      if (hasInterval[column]) cells.push_back(formatCsvNumber(cell.interval));
      if (cell.isWinner) winners.push_back(columns[column]);
    }
    if (hasWinner) cells.push_back(formatCsvText(fmt::to_string(fmt::join(winners, "; "))));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::string ResultTable::toMarkdown() const {
  std::string text =
      fmt::format("{}\n\n| {} |\n|", escapeMarkdown(caption), joinFormatted(columns, " | ", escapeMarkdown));
  for (std::size_t column = 0; column < columns.size(); ++column)
    text += hasMatchingCell(*this, column, &ResultCell::number) ? "--:|" : "---|";
  for (const std::vector<ResultCell>& row : rows) {
    text += fmt::format("\n| {} |", joinFormatted(row, " | ", [](const ResultCell& cell) {
                          const std::string plain = escapeMarkdown(cell.toString());
                          return cell.isWinner ? "**" + plain + "**" : plain;
                        }));
  }
  return text + '\n';
}

std::optional<std::string> ResultTable::formatByExtension(const std::filesystem::path& path) const {
  const std::string extension = toLowerCase(path.extension().string());
  if (extension == ".tex") return toLatex();
  return extension == ".md" ? std::optional(toMarkdown()) : std::nullopt;
}

std::string ResultTable::toLatex() const { return formatLatexTable(*this); }

}  // namespace tourlab
