#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/sweep/matching.h"
#include "core/sweep/run_groups.h"

namespace tourlab {

/// The series of a plot of a sweep's runs.
struct SettingGroups {
  /// Each label names only what differs between the groups. A group has the runs of one problem.
  std::vector<Level> groups;
  /// A sentence, with a leading space, on what a group averages; empty if each has one setting.
  std::string note = {};
};

/// One group for each setting or, with `key`, for each of its values on matched settings. It omits the runs
/// without a result.
SettingGroups groupSettings(const SweepSchedule& schedule, const RunSet& runs, std::optional<std::size_t> key,
                            const RunPredicate& hasResult);

/// The first key that varies within a problem, if there are too many settings for a line each.
std::optional<std::size_t> selectDefaultGroupKey(const SweepSchedule& schedule, const RunSet& runs);

/// The runs of each seed that has as many of them as any other seed, so that all average the same settings.
std::vector<RunSet> groupByCompleteSeed(const SweepSchedule& schedule, const RunSet& runs);

}  // namespace tourlab
