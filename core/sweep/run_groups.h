#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/sweep/schedule.h"

namespace tourlab {

RunSet getAllRuns(const SweepSchedule& schedule);
RunSet joinRuns(std::span<const RunSet> groups);
bool hasPendingRun(const SweepSchedule& schedule, const RunSet& runs);

/// Whether the key changes the problem, so that its values do not compete.
inline bool isProblemKey(std::string_view key) { return key == "cities" || key == "distribution"; }
/// Throws InputError, listing the varied keys, if the sweep has no such key.
std::size_t findKey(const SweepSchedule& schedule, std::string_view name);
/// The runs that satisfy every one of the filters in `text`, such as "cities=20 embedding=linear,conv". A
/// filter keeps the runs to which its key does not apply. Throws InputError if no run is left.
RunSet filterRuns(const SweepSchedule& schedule, std::string_view text);

/// Groups `runs` by their point.
std::vector<RunSet> groupByPoint(const SweepSchedule& schedule, const RunSet& runs);

/// The runs that have one value of a key, or a value in one quarter of its range.
struct Level {
  std::string label;
  RunSet runs = {};
};
inline constexpr std::string_view kNotApplicable = "n/a";
/// The non-empty levels in ascending order. The runs to which the key does not apply come last.
std::vector<Level> groupByLevel(const SweepSchedule& schedule, std::size_t key, const RunSet& runs);
/// None unless the key is sampled from a range.
std::optional<Axis::Range> findRange(const SweepSchedule& schedule, std::size_t key);
/// The keys that have more than one value in `runs`.
std::vector<std::size_t> findVaryingKeys(const SweepSchedule& schedule, const RunSet& runs);

/// The point's values of `keys`, such as "embedding conv, heads 4".
std::string describePoint(const SweepSchedule& schedule, std::size_t point,
                          std::span<const std::size_t> keys);
/// The keys that have fewer values in `subset` than in `runs`, such as "cities 20, heads 1 or 2".
std::string describeRestriction(const SweepSchedule& schedule, const RunSet& subset, const RunSet& runs,
                                const std::set<std::size_t>& ignoredKeys = {});
/// A sentence for a caption, with a leading space, on the values that `runs` covers. Empty for all runs.
std::string describeSubset(const SweepSchedule& schedule, const RunSet& runs);

}  // namespace tourlab
