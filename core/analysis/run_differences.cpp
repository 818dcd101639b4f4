#include "core/analysis/run_differences.h"

namespace tourlab {
namespace {

std::string formatParameterHistory(const Parameter& parameter, const RunDirectory& run) {
  const Plan& plan = run.getPlan();
  if (!parameter.isApplicable(plan.getInitialConfig()) && !parameter.isApplicable(run.getConfig())) return {};
  std::string text = parameter.formatValue(plan.getInitialConfig());
  for (const EditRecord& edit : describeEdits(plan)) {
    if (edit.key == parameter.key) text += fmt::format(" → {} after {}", edit.newValue, edit.afterStep);
  }
  return text;
}

// These parameters affect at most the floating-point rounding of training.
bool isRuntimeKey(std::string_view key) {
  return key == "threads" || key == "checkpoint-steps" || key == "tensorboard";
}

}  // namespace

std::vector<std::vector<std::string>> findDifferingSettings(std::span<const RunDirectory> runs) {
  std::vector<std::vector<std::string>> rows;
  const auto addIfDiffering = [&](std::string_view key, const auto& getValue) {
    std::vector<std::string> row{std::string(key)};
    for (const RunDirectory& run : runs) row.push_back(getValue(run));
    if (std::adjacent_find(row.begin() + 1, row.end(), std::not_equal_to()) != row.end())
      rows.push_back(std::move(row));
  };
  addIfDiffering("forked from", [](const RunDirectory& run) { return run.getLabels().forkedFrom; });
  for (const Parameter& parameter : listParameters())
    addIfDiffering(parameter.key,
                   [&](const RunDirectory& run) { return formatParameterHistory(parameter, run); });
  return rows;
}

std::vector<std::vector<std::size_t>> groupBySeed(std::span<const RunDirectory> runs) {
  const auto rows = findDifferingSettings(runs);
  const auto isSameExceptSeed = [&](std::size_t a, std::size_t b) {
    return runs[a].getConfig().runtime.seed != runs[b].getConfig().runtime.seed &&
           std::ranges::all_of(rows, [&](const auto& row) {
             return row[0] == "seed" || isRuntimeKey(row[0]) || row[a + 1] == row[b + 1];
           });
  };
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const auto group = std::ranges::find_if(groups, [&](const auto& members) {
      return std::ranges::all_of(members, [&](std::size_t member) { return isSameExceptSeed(run, member); });
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(run);
  }
  return groups;
}

}  // namespace tourlab
