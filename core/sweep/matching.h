#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/sweep/schedule.h"

/// Makes groups of runs comparable. The groups differ by design in some keys, and must agree in the others.
namespace tourlab {

/// A run's values of the keys that apply to every group and are not compared.
using OtherSettings = std::vector<std::string_view>;

struct MatchedGroups {
  /// In the order of the input. A group without any result is empty.
  std::vector<RunSet> groups;
  std::vector<std::size_t> sharedKeys;

  OtherSettings getOtherSettings(const SweepSchedule& schedule, std::size_t run) const;
};

using RunPredicate = std::function<bool(const SweepRun&)>;

/// Keeps the runs with a result whose other settings have a result in every group; none if there are no such
/// settings. Two kinds of key are then held at the values that are best on validation, for each problem and
/// preset: a key that applies to only some groups, which cannot be matched, and a key that an adaptive
/// strategy selects, whose rejected values it tried only in part.
std::optional<MatchedGroups> matchGroups(const SweepSchedule& schedule, std::vector<RunSet> groups,
                                         const std::set<std::size_t>& comparedKeys,
                                         const RunPredicate& hasResult);

}  // namespace tourlab
