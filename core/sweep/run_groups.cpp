#include "core/sweep/run_groups.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "core/config/parameters.h"
#include "core/support/names.h"

namespace tourlab {
namespace {

// Uses enough digits to distinguish the boundaries of adjacent parts.
std::string formatSubrange(const Axis::Range& range, double part, double parts) {
  const int digits = 2 + static_cast<int>(std::ceil(
                             std::log10(std::max(-range.min, range.max) / (range.max - range.min) * parts)));
  return fmt::format("{:.{}g} to {:.{}g}", range.interpolate(part / parts), digits,
                     range.interpolate((part + 1) / parts), digits);
}

}  // namespace

RunSet getAllRuns(const SweepSchedule& schedule) {
  RunSet runs(schedule.runs.size());
  std::iota(runs.begin(), runs.end(), 0);
  return runs;
}

RunSet joinRuns(std::span<const RunSet> groups) {
  RunSet runs;
  for (const RunSet& group : groups) runs.insert(runs.end(), group.begin(), group.end());
  return runs;
}

bool hasPendingRun(const SweepSchedule& schedule, const RunSet& runs) {
  return std::ranges::any_of(runs, [&](std::size_t run) { return schedule.runs[run].isPending(); });
}

std::size_t findKey(const SweepSchedule& schedule, std::string_view name) {
  const std::vector<std::string_view> names(schedule.keys.begin(), schedule.keys.end());
  return parseName<std::size_t>(names, name, "varied parameter");
}

RunSet filterRuns(const SweepSchedule& schedule, std::string_view text) {
  RunSet runs = getAllRuns(schedule);
  std::string_view remainder = text;
  for (std::string_view filter = takeWord(remainder); !filter.empty(); filter = takeWord(remainder)) {
    const std::size_t separator = filter.find('=');
    if (separator == std::string_view::npos)
      throw InputError("expected a filter KEY=A,B, got {}", quoteForMessage(filter));
    const std::size_t key = findKey(schedule, filter.substr(0, separator));
    const Axis axis = Axis::parse(schedule.keys[key], filter.substr(separator + 1));
    std::erase_if(runs, [&](std::size_t run) {
      const std::string& value = schedule.getValue(run, key);
      if (value.empty()) return false;
      if (!axis.range) return std::ranges::count(axis.values, value) == 0;
      return parseReal(value) < axis.range->min || parseReal(value) > axis.range->max;
    });
  }
  if (runs.empty()) throw InputError("no run of the sweep has {}", quoteForMessage(text));
  return runs;
}

std::optional<Axis::Range> findRange(const SweepSchedule& schedule, std::size_t key) {
  const auto axis = std::ranges::find(schedule.spec.axes, schedule.keys[key], &Axis::key);
  return axis == schedule.spec.axes.end() ? std::nullopt : axis->range;
}

std::vector<Level> groupByLevel(const SweepSchedule& schedule, std::size_t key, const RunSet& runs) {
  constexpr int kSubrangeCount = 4;
  const std::optional<Axis::Range> range = findRange(schedule, key);
  const std::string& name = schedule.keys[key];
  const auto getLevel = [&](const std::string& value) -> std::pair<double, std::string> {
    if (value.empty()) return {std::numeric_limits<double>::infinity(), std::string(kNotApplicable)};
    if (name == "preset")
      return {std::ranges::find(listPresets(), value, &Preset::name) - listPresets().begin(), value};
    const std::optional<double> number = parseReal(value);
    if (!number) return {parseName<int>(findParameter(name).field.choices, value, name), value};
    if (!range) return {*number, value};
    double part = 0;
    while (part + 1 < kSubrangeCount && *number >= range->interpolate((part + 1) / kSubrangeCount)) ++part;
    return {part, formatSubrange(*range, part, kSubrangeCount)};
  };
  std::map<std::string_view, RunSet> runsByValue;
  for (const std::size_t run : runs) runsByValue[schedule.getValue(run, key)].push_back(run);
  std::map<std::pair<double, std::string>, RunSet> runsByLevel;
  for (const auto& [value, groupRuns] : runsByValue)
    std::ranges::copy(groupRuns, std::back_inserter(runsByLevel[getLevel(std::string(value))]));
  std::vector<Level> levels;
  levels.reserve(runsByLevel.size());
  for (auto& [level, groupRuns] : runsByLevel) levels.push_back({level.second, std::move(groupRuns)});
  return levels;
}

std::vector<std::size_t> findVaryingKeys(const SweepSchedule& schedule, const RunSet& runs) {
  std::vector<std::size_t> keys;
  for (std::size_t key = 0; key < schedule.keys.size(); ++key) {
    std::set<std::string_view> values;
    for (const std::size_t run : runs) values.insert(schedule.getValue(run, key));
    values.erase("");
    if (values.size() > 1) keys.push_back(key);
  }
  return keys;
}

std::vector<RunSet> groupByPoint(const SweepSchedule& schedule, const RunSet& runs) {
  std::map<std::size_t, RunSet> runsByPoint;
  for (const std::size_t run : runs) runsByPoint[schedule.runs[run].pointIndex].push_back(run);
  std::vector<RunSet> groups;
  groups.reserve(runsByPoint.size());
  for (auto& [point, groupRuns] : runsByPoint) groups.push_back(std::move(groupRuns));
  return groups;
}

std::string describePoint(const SweepSchedule& schedule, std::size_t point,
                          std::span<const std::size_t> keys) {
  std::vector<std::string> parts;
  for (const std::size_t key : keys) {
    if (const std::string& value = schedule.points[point].values[key]; !value.empty())
      parts.push_back(schedule.keys[key] + " " + value);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string describeRestriction(const SweepSchedule& schedule, const RunSet& subset, const RunSet& runs,
                                const std::set<std::size_t>& ignoredKeys) {
  const auto listLabels = [&](std::size_t key, const RunSet& listedRuns) {
    std::vector<std::string> labels;
    for (const Level& level : groupByLevel(schedule, key, listedRuns)) labels.push_back(level.label);
    std::erase(labels, kNotApplicable);
    return labels;
  };
  std::vector<std::string> parts;
  for (std::size_t key = 0; key < schedule.keys.size() && subset.size() < runs.size(); ++key) {
    const std::vector<std::string> labels = listLabels(key, subset);
    if (!ignoredKeys.contains(key) && !labels.empty() && labels.size() < listLabels(key, runs).size())
      parts.push_back(fmt::format("{} {}", schedule.keys[key], fmt::join(labels, " or ")));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string describeSubset(const SweepSchedule& schedule, const RunSet& runs) {
  if (runs.size() == schedule.runs.size()) return {};
  const std::string restriction = describeRestriction(schedule, runs, getAllRuns(schedule));
  return fmt::format(" Only {} of the {} runs{}{}.", runs.size(), schedule.runs.size(),
                     restriction.empty() ? "" : "; ", restriction);
}

}  // namespace tourlab
