// Excel workbooks. Each visible worksheet that identifies its cities is one instance.

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/formats/cell_values.h"
#include "core/formats/city_table.h"
#include "core/formats/input_format.h"
#include "core/formats/xlsx_workbook.h"
#include "core/problem/generators.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

using Sheet = XlsxWorkbook::Sheet;

Table readTable(const XlsxWorkbook& workbook, const Sheet& sheet) {
  Table table;
  int previousRowNumber = 0;
  std::vector<std::string_view> cellViews;
  workbook.readRows(sheet, [&](int rowNumber, const std::vector<std::string>& cells) {
    if (rowNumber > previousRowNumber + 1) table.addRow(previousRowNumber + 1, {});
    previousRowNumber = rowNumber;
    cellViews.assign(cells.begin(), cells.end());
    table.addRow(rowNumber, cellViews);
  });
  return table;
}

std::string describeSheet(const Sheet& sheet) { return "sheet " + quoteForMessage(sheet.name); }

void appendSheet(const Sheet& sheet, const Table& table, const ReadOptions& options, Dataset& dataset) {
  Dataset parsed =
      prefixErrorsWithSource(describeSheet(sheet), [&] { return parseCityTable(table, options); });
  for (const std::string& warning : parsed.warnings)
    dataset.warnings.push_back(describeSheet(sheet) + ": " + warning);
  dataset.instances.push_back(std::move(parsed.instances.front()));
  dataset.instances.back().name = sheet.name;
}

Dataset parseXlsx(const FileContent& content, const ReadOptions& options) {
  const XlsxWorkbook workbook(content.getBytes());
  Dataset dataset;
  std::int64_t cityCount = 0;
  // The sheets that have numbers, but no headings that identify coordinates.
  std::vector<std::string> unlabelledNames;
  std::optional<std::pair<Sheet, Table>> firstUnlabelled;
  for (const Sheet& sheet : workbook.getSheets()) {
    Table table = prefixErrorsWithSource(describeSheet(sheet), [&] { return readTable(workbook, sheet); });
    if (hasCityData(table)) {
      appendSheet(sheet, table, options, dataset);
      cityCount += dataset.instances.back().cityCount;
      checkSetSize(std::ssize(dataset.instances), cityCount);
    } else if (std::ranges::any_of(table.rows,
                                   [](const TableRow& row) { return countCoordinateValues(row) >= 2; })) {
      unlabelledNames.push_back(describeSheet(sheet));
      if (!firstUnlabelled) firstUnlabelled.emplace(sheet, std::move(table));
    }
  }

  if (!dataset.instances.empty()) {
    for (const std::string& name : unlabelledNames)
      dataset.warnings.push_back(name + " has no coordinate headings and is not read");
  } else if (unlabelledNames.size() == 1) {
    appendSheet(firstUnlabelled->first, firstUnlabelled->second, options, dataset);
  } else if (unlabelledNames.empty()) {
    throw InputError("has no coordinates in any visible sheet");
  } else {
    throw InputError(
        "{} all have numbers; add the headings x and y, or lat and lon, to the sheet with the cities",
        fmt::join(unlabelledNames, ", "));
  }
  // A single instance is named after the file.
  if (dataset.instances.size() == 1) dataset.instances.front().name.clear();
  return dataset;
}

}  // namespace

extern const InputFormat kXlsxFormat{
    .name = "Excel workbook",
    .filePatterns = "*.xlsx",
    .isMatch = [](const FileContent& content) { return hasZipMember(content.getBytes(), "xl/workbook.xml"); },
    .parse = parseXlsx,
    .acceptsReadOptions = true};

}  // namespace tourlab
