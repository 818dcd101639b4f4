#include "core/formats/table.h"

#include <limits>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

std::string_view TableRow::getCell(std::size_t column) const { return trimWhitespace(getRawCell(column)); }

std::string_view TableRow::getRawCell(std::size_t column) const {
  if (column >= cellCount) return {};
  const std::uint32_t begin = storage->offsets[firstCellIndex + column];
  return std::string_view(storage->text).substr(begin, storage->offsets[firstCellIndex + column + 1] - begin);
}

std::optional<std::size_t> TableRow::findCell(std::string_view lowerCaseText) const {
  for (std::size_t column = 0; column < cellCount; ++column) {
    const std::string_view text = getCell(column);
    if (text.size() == lowerCaseText.size() && toLowerCase(text) == lowerCaseText) return column;
  }
  return std::nullopt;
}

bool TableRow::hasSameCells(const TableRow& other) const {
  if (cellCount != other.cellCount) return false;
  for (std::size_t column = 0; column < cellCount; ++column) {
    if (getCell(column) != other.getCell(column)) return false;
  }
  return true;
}

void Table::addRow(int line, std::span<const std::string_view> cells, std::size_t maxRowCount) {
  while (!cells.empty() && trimWhitespace(cells.back()).empty()) cells = cells.first(cells.size() - 1);
  if (cells.empty() && (rows.empty() || rows.back().isEmpty())) return;
  if (!cells.empty() && ++nonEmptyRowCount_ > maxRowCount)
    throw InputError("has more than {} rows", maxRowCount);
  const std::size_t firstCellIndex = storage_->offsets.size() - 1;
  if (firstCellIndex + cells.size() > kMaxTableCellCount)
    throw InputError("has more than {} cells", kMaxTableCellCount);
  for (const std::string_view text : cells) {
    if (storage_->text.size() + text.size() > std::numeric_limits<std::uint32_t>::max())
      throw InputError("has more than 4 GiB of cell text");
    storage_->text += text;
    storage_->offsets.push_back(static_cast<std::uint32_t>(storage_->text.size()));
  }
  rows.push_back(
      {storage_, static_cast<std::uint32_t>(firstCellIndex), static_cast<std::uint32_t>(cells.size()), line});
}

}  // namespace tourlab
