#include "core/run/edit_log.h"

#include <algorithm>

#include "core/formats/delimited.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {

std::string formatEditLog(std::span<const EditRecord> edits) {
  std::string csv = edits.empty() ? "" : "after_step,key,old_value,new_value\n";
  for (const auto& [afterStep, key, oldValue, newValue] : edits)
    csv += fmt::format("{},{},{},{}\n", afterStep, key, oldValue, newValue);
  return csv;
}

std::vector<EditRecord> readEditLog(const std::filesystem::path& path) {
  constexpr std::size_t kMaxRows = 1'000'000;
  if (!std::filesystem::exists(path)) return {};
  const std::string text = readFile(path);
  return prefixErrorsWithSource(path.string(), [&] {
    std::vector<EditRecord> edits;
    for (const TableRow& row : splitTable(text, kMaxRows).rows) {
      const auto afterStep = parseInteger(row.getCell(0));
      if (row.isEmpty() || (row.line == 1 && !afterStep)) continue;
      if (!afterStep || row.getCell(3).empty())
        throw InputError("line {}: expected after_step,key,old_value,new_value", row.line);
      edits.push_back({*afterStep, std::string(row.getCell(1)), std::string(row.getCell(2)),
                       std::string(row.getCell(3))});
    }
    return edits;
  });
}

bool containsEdit(const Plan& plan, const EditRecord& edit) {
  return std::ranges::any_of(plan.getEdits(), [&](const Edit& planned) {
    return planned.afterStep == edit.afterStep && planned.parameter->key == edit.key &&
           planned.parameter->formatValue(plan.getConfigAt(edit.afterStep + 1)) == edit.newValue;
  });
}

Plan migrateFormat1Plan(Config finalConfig, std::span<const EditRecord> edits) {
  std::for_each(edits.rbegin(), edits.rend(), [&](const EditRecord& edit) {
    findParameter(edit.key).parseValue(finalConfig, edit.oldValue);
  });
  Plan plan(finalConfig);
  for (const EditRecord& edit : edits) plan.addEdits(edit.afterStep, {{edit.key, edit.newValue}});
  return plan;
}

}  // namespace tourlab
