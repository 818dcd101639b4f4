#include "core/sweep/halving.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/support/error.h"

namespace tourlab {
namespace {

std::vector<double> computeRoundFractions(std::span<const SweepPoint> points, std::int64_t factor) {
  // A first round shorter than 1/27 of the budget would rank the points mostly by their warm-up.
  constexpr std::size_t kMaxBudgetDivisor = 27;
  std::map<SweepPoint::Problem, std::size_t> pointCounts;
  std::size_t maxPointCount = 0;
  for (const SweepPoint& point : points)
    maxPointCount = std::max(maxPointCount, ++pointCounts[point.getProblem()]);
  std::vector<double> fractions;
  for (std::size_t divisor = factor; factor > 1 && divisor <= std::min(maxPointCount, kMaxBudgetDivisor);
       divisor *= factor)
    fractions.insert(fractions.begin(), 1 / static_cast<double>(divisor));
  return fractions;
}

// Once the round has ended, appends the best candidates to `promoted` and prunes the others.
void promoteBest(SweepSchedule& schedule, std::span<const RunSet> candidates, const SweepStage& stage,
                 std::vector<SweepPoint>& promoted) {
  const std::vector<std::size_t> ranking = schedule.rankGroups(candidates, stage);
  const std::size_t promotedCount =
      (ranking.size() + schedule.spec.halvingFactor - 1) / schedule.spec.halvingFactor;
  for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
    const RunSet& runs = candidates[ranking[rank]];
    if (rank < promotedCount) {
      promoted.push_back(schedule.points[schedule.runs[runs.front()].pointIndex]);
      continue;
    }
    for (const std::size_t run : runs) {
      if (schedule.runs[run].isPending()) schedule.runs[run].status = SweepRun::Status::Pruned;
    }
  }
}

}  // namespace

void planHalvingRounds(SweepSchedule& schedule, std::vector<SweepPoint> points) {
  schedule.roundFractions = computeRoundFractions(points, schedule.spec.halvingFactor);
  for (std::size_t round = 0; round < schedule.roundFractions.size(); ++round) {
    SweepStage& stage = schedule.stages.emplace_back(SweepStage{fmt::format("round {}", round + 1), round});
    std::map<SweepPoint::Problem, std::vector<RunSet>> candidatesByProblem;
    for (const SweepPoint& point : std::exchange(points, {}))
      candidatesByProblem[point.getProblem()].push_back(schedule.addPoint(point, stage));
    for (const auto& [problem, candidates] : candidatesByProblem)
      promoteBest(schedule, candidates, stage, points);
  }
  SweepStage& finalStage =
      schedule.stages.emplace_back(SweepStage{schedule.roundFractions.empty() ? "all runs" : "last round"});
  for (const SweepPoint& point : points) schedule.addPoint(point, finalStage);
}

}  // namespace tourlab
