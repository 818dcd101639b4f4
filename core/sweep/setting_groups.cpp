#include "core/sweep/setting_groups.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/sweep/ranking.h"

namespace tourlab {
namespace {

// A word such as "conv" identifies itself, but a number or a switch needs its key.
std::string formatLevelLabel(const std::string& key, const std::string& value) {
  if (key == "cities") return value + " cities";
  const bool isWord = value.find_first_of("0123456789") != 0 && value != "true" && value != "false" &&
                      value != "none" && value != kNotApplicable;
  return isWord ? value : key + " " + value;
}

std::string formatLabel(const SweepSchedule& schedule, std::size_t run,
                        const std::vector<std::size_t>& keys) {
  std::vector<std::string> parts;
  for (const std::size_t key : keys) {
    if (const std::string& value = schedule.getValue(run, key); !value.empty())
      parts.push_back(formatLevelLabel(schedule.keys[key], value));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

SettingGroups groupByKey(const SweepSchedule& schedule, const RunSet& runs, std::size_t key,
                         const RunPredicate& hasResult) {
  std::vector<std::size_t> problemKeys = findVaryingKeys(schedule, runs);
  std::erase_if(problemKeys,
                [&](std::size_t each) { return each == key || !isProblemKey(schedule.keys[each]); });
  std::map<std::pair<SweepPoint::Problem, std::size_t>, Level> levelsByProblem;
  for (std::size_t index = 0; const Level& level : groupByLevel(schedule, key, runs)) {
    if (level.label == kNotApplicable) continue;
    for (const std::size_t run : level.runs) {
      Level& part = levelsByProblem[{schedule.points[schedule.runs[run].pointIndex].getProblem(), index}];
      if (part.runs.empty()) {
        part.label = formatLevelLabel(schedule.keys[key], level.label) + (problemKeys.empty() ? "" : ", ") +
                     formatLabel(schedule, run, problemKeys);
      }
      part.runs.push_back(run);
    }
    ++index;
  }
  SettingGroups result;
  std::vector<RunSet> allRuns;
  for (const auto& [problem, level] : levelsByProblem) {
    result.groups.push_back(level);
    allRuns.push_back(level.runs);
  }
  bool isMatched = true;
  std::vector<RunSet> keptRuns = allRuns;
  for (const std::vector<std::size_t>& indices : findComparisonGroups(schedule, allRuns)) {
    const auto matched = matchGroups(schedule, selectGroups(allRuns, indices), {key}, hasResult);
    isMatched &= matched.has_value();
    for (std::size_t i = 0; matched && i < indices.size(); ++i)
      result.groups[indices[i]].runs = keptRuns[indices[i]] = matched->groups[i];
  }
  const std::string restriction = describeRestriction(schedule, joinRuns(keptRuns), joinRuns(allRuns), {key});
  if (!isMatched) {
    result.note =
        " The series average different settings, so they do not isolate " + schedule.keys[key] + ".";
  } else if (!restriction.empty()) {
    result.note = " Each series averages matched settings, at " + restriction + ".";
  } else if (groupByPoint(schedule, joinRuns(keptRuns)).size() > keptRuns.size()) {
    result.note = " Each series averages the same other settings.";
  }
  return result;
}

}  // namespace

SettingGroups groupSettings(const SweepSchedule& schedule, const RunSet& runs, std::optional<std::size_t> key,
                            const RunPredicate& hasResult) {
  SettingGroups result;
  if (key) {
    result = groupByKey(schedule, runs, *key, hasResult);
  } else {
    const std::vector<std::size_t> keys = findVaryingKeys(schedule, runs);
    for (RunSet& point : groupByPoint(schedule, runs)) {
      std::string label = formatLabel(schedule, point.front(), keys);
      if (label.empty()) label = schedule.points[schedule.runs[point.front()].pointIndex].config.preset;
      result.groups.push_back({std::move(label), std::move(point)});
    }
  }
  for (Level& group : result.groups)
    std::erase_if(group.runs, [&](std::size_t run) { return !hasResult(schedule.runs[run]); });
  return result;
}

std::optional<std::size_t> selectDefaultGroupKey(const SweepSchedule& schedule, const RunSet& runs) {
  constexpr std::size_t kMaxSettingCount = 16;
  if (groupByPoint(schedule, runs).size() <= kMaxSettingCount) return std::nullopt;
  for (const std::size_t key : findVaryingKeys(schedule, runs)) {
    if (!isProblemKey(schedule.keys[key])) return key;
  }
  return std::nullopt;
}

std::vector<RunSet> groupByCompleteSeed(const SweepSchedule& schedule, const RunSet& runs) {
  std::map<std::int64_t, RunSet> runsBySeed;
  std::size_t maxCount = 0;
  for (const std::size_t run : runs) {
    RunSet& seedRuns = runsBySeed[schedule.runs[run].seed];
    seedRuns.push_back(run);
    maxCount = std::max(maxCount, seedRuns.size());
  }
  std::vector<RunSet> groups;
  for (auto& [seed, seedRuns] : runsBySeed) {
    if (seedRuns.size() == maxCount) groups.push_back(std::move(seedRuns));
  }
  return groups;
}

}  // namespace tourlab
