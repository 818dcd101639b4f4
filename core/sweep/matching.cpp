#include "core/sweep/matching.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/sweep/run_groups.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

using Keys = std::vector<std::size_t>;
using ValueList = std::vector<std::string_view>;

ValueList getValues(const SweepSchedule& schedule, std::size_t run, const Keys& keys) {
  ValueList values;
  values.reserve(keys.size());
  for (const std::size_t key : keys) values.push_back(schedule.getValue(run, key));
  return values;
}

template <class Predicate>
Keys filterKeys(const SweepSchedule& schedule, Keys keys, const Predicate& isKept) {
  std::erase_if(keys, [&](std::size_t key) { return !isKept(schedule.keys[key]); });
  return keys;
}

// Returns false if no other settings occur in every non-empty group.
bool keepCommonSettings(const SweepSchedule& schedule, MatchedGroups& matched, std::size_t groupCount) {
  std::map<OtherSettings, std::set<const RunSet*>> groupsBySettings;
  for (const RunSet& group : matched.groups) {
    for (const std::size_t run : group)
      groupsBySettings[matched.getOtherSettings(schedule, run)].insert(&group);
  }
  for (RunSet& group : matched.groups) {
    std::erase_if(group, [&](std::size_t run) {
      return groupsBySettings[matched.getOtherSettings(schedule, run)].size() < groupCount;
    });
  }
  return !joinRuns(matched.groups).empty();
}

// In each partition of the runs, keeps those with the best values of `keys`. Values that cover more points
// come first, since a mean over fewer points may omit the difficult ones.
void keepBestValues(const SweepSchedule& schedule, std::vector<RunSet>& groups, const Keys& keys,
                    const std::function<ValueList(std::size_t run)>& getPartition) {
  if (keys.empty()) return;
  std::map<ValueList, std::map<ValueList, RunSet>> candidatesByPartition;
  for (const std::size_t run : joinRuns(groups))
    candidatesByPartition[getPartition(run)][getValues(schedule, run, keys)].push_back(run);
  const auto computeRank = [&](const auto& candidate) {
    double sum = 0;
    for (const std::size_t run : candidate.second) {
      const RunScores& scores = schedule.runs[run].scores;
      sum += scores.validationGap.value_or(scores.trainLength.value_or(0));
    }
    return std::pair(-std::ssize(groupByPoint(schedule, candidate.second)),
                     sum / static_cast<double>(candidate.second.size()));
  };
  std::vector<bool> isKept(schedule.runs.size());
  for (const auto& [partition, candidates] : candidatesByPartition) {
    for (const std::size_t run : std::ranges::min_element(candidates, {}, computeRank)->second)
      isKept[run] = true;
  }
  for (RunSet& group : groups) std::erase_if(group, [&](std::size_t run) { return !isKept[run]; });
}

}  // namespace

OtherSettings MatchedGroups::getOtherSettings(const SweepSchedule& schedule, std::size_t run) const {
  return getValues(schedule, run, sharedKeys);
}

std::optional<MatchedGroups> matchGroups(const SweepSchedule& schedule, std::vector<RunSet> groups,
                                         const std::set<std::size_t>& comparedKeys,
                                         const RunPredicate& hasResult) {
  const auto lacksResult = [&](std::size_t run) { return !hasResult(schedule.runs[run]); };
  for (RunSet& group : groups) {
    if (std::ranges::all_of(group, lacksResult)) group.clear();
  }
  Keys sharedKeys;
  Keys unsharedKeys;
  for (std::size_t key = 0; key < schedule.keys.size(); ++key) {
    const auto appliesTo = [&](const RunSet& group) {
      return group.empty() || std::ranges::any_of(group, [&](std::size_t run) {
               return !schedule.getValue(run, key).empty();
             });
    };
    if (!comparedKeys.contains(key))
      (std::ranges::all_of(groups, appliesTo) ? sharedKeys : unsharedKeys).push_back(key);
  }
  const std::size_t groupCount = groups.size() - std::ranges::count(groups, RunSet());
  for (RunSet& group : groups) std::erase_if(group, lacksResult);
  MatchedGroups matched{std::move(groups), sharedKeys};
  if (!keepCommonSettings(schedule, matched, groupCount)) return std::nullopt;

  const Keys partitionKeys = filterKeys(
      schedule, sharedKeys, [](std::string_view key) { return isProblemKey(key) || key == "preset"; });
  const Keys selectedKeys = filterKeys(schedule, sharedKeys, [&](std::string_view key) {
    return std::ranges::count(findStrategy(schedule.spec).getTraits().selectedKeys, key) > 0;
  });
  keepBestValues(schedule, matched.groups, unsharedKeys, [&](std::size_t run) {
    ValueList partition = getValues(schedule, run, partitionKeys);
    std::ranges::copy(getValues(schedule, run, selectedKeys), std::back_inserter(partition));
    for (const std::size_t key : unsharedKeys) {
      if (!schedule.getValue(run, key).empty()) partition.emplace_back(schedule.keys[key]);
    }
    return partition;
  });
  if (!keepCommonSettings(schedule, matched, groupCount)) return std::nullopt;
  keepBestValues(schedule, matched.groups, selectedKeys,
                 [&](std::size_t run) { return getValues(schedule, run, partitionKeys); });
  return matched;
}

}  // namespace tourlab
