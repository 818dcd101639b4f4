#include "core/formats/length_table.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/formats/delimited.h"
#include "core/formats/file_content.h"
#include "core/formats/number_reader.h"
#include "core/problem/generators.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

struct LengthColumns {
  std::size_t instance = 0;
  std::size_t length = 1;
  std::size_t method = std::string::npos;
  std::size_t tour = std::string::npos;
};

std::optional<LengthColumns> parseHeader(const TableRow& row) {
  const auto findColumn = [&](std::string_view heading) {
    return row.findCell(heading).value_or(std::string::npos);
  };
  const LengthColumns columns{findColumn("instance"), findColumn("length"), findColumn("method"),
                              findColumn("tour")};
  if (std::max(columns.instance, columns.length) == std::string::npos) return std::nullopt;
  return columns;
}

int parseInstanceIndex(std::string_view cell, int line) {
  const double index = NumberReader().readNumber(cell, "instance", line);
  if (index < 0 || index != std::floor(index) || index >= kMaxInstances)
    throw InputError("instance {} on line {} is not an integer from 0 to {}", index, line, kMaxInstances - 1);
  return static_cast<int>(index);
}

}  // namespace

LengthRows parseLengthRows(std::string_view bytes) {
  const FileContent content(bytes);
  const Table table = splitTable(content.getText(), 2 * kMaxInstances);
  LengthColumns currentColumns;
  bool hasHeader = false;
  // Concatenated files may have different headers, so each row keeps its columns.
  std::vector<std::pair<const TableRow*, LengthColumns>> dataRows;
  for (const TableRow& row : table.rows) {
    if (const auto header = parseHeader(row)) {
      // Rows above the first header are titles.
      if (!std::exchange(hasHeader, true)) dataRows.clear();
      currentColumns = *header;
    } else if (isNumericCell(row.getCell(currentColumns.instance))) {
      dataRows.emplace_back(&row, currentColumns);
    }
  }
  if (!hasHeader && !dataRows.empty() && dataRows.front().first->getCellCount() != 2)
    throw InputError("needs the columns instance and length");

  NumberReader lengthReader(table.separator);
  for (const auto& [row, columns] : dataRows) lengthReader.addSample(row->getCell(columns.length));
  LengthRows rows;
  for (const auto& [row, columns] : dataRows) {
    const int index = parseInstanceIndex(row->getCell(columns.instance), row->line);
    const LengthRow parsed{lengthReader.readNumber(row->getCell(columns.length), "length", row->line),
                           row->line, std::string(row->getCell(columns.tour))};
    const auto [entry, isNew] = rows.emplace(index, parsed);
    if (!isNew && columns.method == std::string::npos)
      throw InputError("instance {} is on both line {} and line {}", index, entry->second.line, row->line);
    if (parsed.length < entry->second.length) entry->second = parsed;
  }
  return rows;
}

const LengthRow& findLengthRow(const LengthRows& rows, int instanceIndex) {
  const auto found = rows.find(instanceIndex);
  if (found == rows.end())
    throw InputError("has no length for instance {}; instances count from 0", instanceIndex);
  return found->second;
}

}  // namespace tourlab
