#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/sweep/schedule.h"

/// Selects the best settings. It always uses the validation gap, whichever metric is displayed.
namespace tourlab {

double computeFailedFraction(const SweepSchedule& schedule, const RunSet& runs);

/// Partitions the indices of the non-empty groups into comparison groups, which cover the same problems.
std::vector<std::vector<std::size_t>> findComparisonGroups(const SweepSchedule& schedule,
                                                           std::span<const RunSet> groups);
std::vector<RunSet> selectGroups(std::span<const RunSet> groups, std::span<const std::size_t> indices);

/// The group with the lowest fraction of failed runs, and then the lowest mean validation gap; none if no
/// group has a gap.
std::optional<std::size_t> findBestGroup(const SweepSchedule& schedule, std::span<const RunSet> groups);
/// The best group, if all runs have ended, none of its runs failed, and its gap is lower than every other
/// group's in a paired t-test over the seeds at the two-sided 5% level.
std::optional<std::size_t> findSignificantBest(const SweepSchedule& schedule, std::span<const RunSet> groups);
/// For each group, whether it is the significant best of its comparison group.
std::vector<bool> flagSignificantBest(const SweepSchedule& schedule, std::span<const RunSet> groups);

/// For each problem in the sweep, a sentence on its best point, which mentions a significant lead.
std::vector<std::string> describeBest(const SweepSchedule& schedule, const RunSet& runs);

}  // namespace tourlab
