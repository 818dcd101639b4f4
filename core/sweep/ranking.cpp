#include "core/sweep/ranking.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/support/error.h"
#include "core/support/statistics.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/seed_mean.h"

namespace tourlab {
namespace {

bool isSignificantlyLower(const SeedMean& lower, const SeedMean& higher) {
  std::vector<double> low;
  std::vector<double> high;
  for (const auto& [seed, value] : lower.meansBySeed) {
    if (!higher.meansBySeed.contains(seed)) continue;
    low.push_back(value);
    high.push_back(higher.meansBySeed.at(seed));
  }
  return low.size() > 1 && computePairedPValue(low, high) < 0.025;
}

}  // namespace

double computeFailedFraction(const SweepSchedule& schedule, const RunSet& runs) {
  const auto failed = std::ranges::count(runs, SweepRun::Status::Failed,
                                         [&](std::size_t run) { return schedule.runs[run].status; });
  return static_cast<double>(failed) / static_cast<double>(runs.size());
}

std::vector<std::vector<std::size_t>> findComparisonGroups(const SweepSchedule& schedule,
                                                           std::span<const RunSet> groups) {
  std::map<std::set<SweepPoint::Problem>, std::vector<std::size_t>> byProblems;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::set<SweepPoint::Problem> problems;
    for (const std::size_t run : groups[group])
      problems.insert(schedule.points[schedule.runs[run].pointIndex].getProblem());
    if (!problems.empty()) byProblems[problems].push_back(group);
  }
  std::vector<std::vector<std::size_t>> comparisonGroups;
  comparisonGroups.reserve(byProblems.size());
  for (auto& [problems, members] : byProblems) comparisonGroups.push_back(std::move(members));
  return comparisonGroups;
}

std::vector<RunSet> selectGroups(std::span<const RunSet> groups, std::span<const std::size_t> indices) {
  std::vector<RunSet> selected;
  for (const std::size_t index : indices) selected.push_back(groups[index]);
  return selected;
}

std::optional<std::size_t> findBestGroup(const SweepSchedule& schedule, std::span<const RunSet> groups) {
  std::optional<std::size_t> best;
  std::pair<double, double> minRankingKey;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::optional<double> gap = SeedMean(schedule, groups[group], SweepMetric::ValidationGap).mean;
    if (!gap) continue;
    const std::pair rankingKey(computeFailedFraction(schedule, groups[group]), *gap);
    if (best && rankingKey >= minRankingKey) continue;
    best = group;
    minRankingKey = rankingKey;
  }
  return best;
}

std::optional<std::size_t> findSignificantBest(const SweepSchedule& schedule,
                                               std::span<const RunSet> groups) {
  const std::optional<std::size_t> best = findBestGroup(schedule, groups);
  if (!best) return std::nullopt;
  const SeedMean bestMean(schedule, groups[*best], SweepMetric::ValidationGap);
  bool hasOtherCandidate = false;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t index : groups[group]) {
      const SweepRun& run = schedule.runs[index];
      if (run.isPending() || (group == *best && run.status == SweepRun::Status::Failed)) return std::nullopt;
    }
    const SeedMean candidate(schedule, groups[group], SweepMetric::ValidationGap);
    if (group == *best || !candidate.mean) continue;
    if (!isSignificantlyLower(bestMean, candidate)) return std::nullopt;
    hasOtherCandidate = true;
  }
  return hasOtherCandidate ? best : std::nullopt;
}

std::vector<bool> flagSignificantBest(const SweepSchedule& schedule, std::span<const RunSet> groups) {
  std::vector<bool> isWinner(groups.size());
  for (const std::vector<std::size_t>& comparisonGroup : findComparisonGroups(schedule, groups)) {
    if (const auto winner = findSignificantBest(schedule, selectGroups(groups, comparisonGroup)))
      isWinner[comparisonGroup[*winner]] = true;
  }
  return isWinner;
}

std::vector<std::string> describeBest(const SweepSchedule& schedule, const RunSet& runs) {
  const std::vector<RunSet> groups = groupByPoint(schedule, runs);
  const std::vector<std::size_t> keys = findVaryingKeys(schedule, getAllRuns(schedule));
  const bool isPending = hasPendingRun(schedule, runs);
  std::vector<std::string> sentences;
  for (const std::vector<std::size_t>& comparisonGroup : findComparisonGroups(schedule, groups)) {
    const std::vector<RunSet> candidates = selectGroups(groups, comparisonGroup);
    const std::optional<std::size_t> best = findBestGroup(schedule, candidates);
    if (!best) continue;
    const std::string point =
        describePoint(schedule, schedule.runs[candidates[*best].front()].pointIndex, keys);
    const SeedMean test(schedule, candidates[*best], SweepMetric::TestGap);
    const std::string_view conclusion = findSignificantBest(schedule, candidates)
                                            ? " It is significantly better than every other setting."
                                            : "";
    sentences.push_back(fmt::format(
        "Best on validation{}: {}{}.{}",
        std::string(runs.size() < schedule.runs.size() ? " among these" : "") + (isPending ? " so far" : ""),
        point.empty() ? "the only setting" : point,
        test.mean ? ", with a test gap of " + test.makeCell(2).toString() + "%" : "", conclusion));
  }
  return sentences;
}

}  // namespace tourlab
