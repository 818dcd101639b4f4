#include "core/sweep/schedule.h"

#include <numeric>
#include <utility>

#include "core/support/error.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

using Status = SweepRun::Status;

std::string makeRunName(std::span<const std::string> keys, const SweepPoint& point, std::int64_t seed) {
  constexpr std::size_t kMaxNameLength = 180;  // a file name has at most 255 bytes
  std::string name;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!point.values[i].empty()) name += fmt::format("{}={},", keys[i], point.values[i]);
  }
  if (name.size() > kMaxNameLength) {
    const std::uint64_t hash = std::accumulate(name.begin(), name.end(), std::uint64_t{0}, mixHash);
    name = fmt::format("{}~{:016x},", name.substr(0, kMaxNameLength), hash);
  }
  return fmt::format("{}seed={}", name, seed);
}

Status getStatus(const RunScores& scores) {
  if (!scores.errorMessage.empty()) return Status::Failed;
  if (scores.endStatus)
    return scores.endStatus == RunResult::Status::Finished ? Status::Finished : Status::StoppedEarly;
  return Status::Waiting;
}

}  // namespace

SweepSchedule::SweepSchedule(SweepSpec sweepSpec, ScoresReader readScores)
    : spec(std::move(sweepSpec)),
      keys(getAxisKeys(spec.axes)),
      readScores_(std::move(readScores)),
      isOutline_(!readScores_) {
  findStrategy(spec).planStages(*this);
  readScores_ = nullptr;
  // Every point gets its first seed before any gets its second, so early results cover the whole sweep.
  for (SweepStage& stage : stages) {
    std::ranges::stable_sort(stage.runs, {}, [&](std::size_t run) { return run % spec.seeds.size(); });
  }
}

Config SweepSchedule::getConfig(const SweepRun& run) const {
  Config config = points[run.pointIndex].config;
  config.runtime.seed = run.seed;
  return config;
}

RunSet SweepSchedule::findRuns(const std::vector<std::string>& values) const {
  const auto found = pointIndicesByValues_.find(values);
  if (found == pointIndicesByValues_.end()) return {};
  RunSet pointRuns(spec.seeds.size());
  std::iota(pointRuns.begin(), pointRuns.end(), found->second * pointRuns.size());
  return pointRuns;
}

RunSet SweepSchedule::addPoint(const SweepPoint& point, SweepStage& stage) {
  if (pointIndicesByValues_.emplace(point.values, points.size()).second) {
    for (const std::int64_t seed : spec.seeds) {
      SweepRun& run = runs.emplace_back(SweepRun{makeRunName(keys, point, seed), points.size(), seed});
      if (!isOutline_) run.scores = readScores_(run.name);
      run.status = getStatus(run.scores);
    }
    points.push_back(point);
  }
  RunSet pointRuns = findRuns(point.values);
  stage.runs.insert(stage.runs.end(), pointRuns.begin(), pointRuns.end());
  return pointRuns;
}

std::vector<std::size_t> SweepSchedule::rankGroups(std::span<const RunSet> groups,
                                                   const SweepStage& stage) const {
  std::vector<std::size_t> order(groups.size());
  // Axis values are usually listed in order of increasing cost, so an outline assumes that the last wins.
  std::iota(order.rbegin(), order.rend(), 0);
  if (isOutline_) return order;
  std::vector<std::pair<std::size_t, double>> rankingKeys;
  for (const RunSet& group : groups) {
    auto& [failureCount, meanGap] = rankingKeys.emplace_back(0, 0);
    for (const std::size_t index : group) {
      const RunScores& scores = runs[index].scores;
      if (stage.needsTraining(runs[index])) return {};
      // A failure after this round must not change the round's ranking.
      if (stage.roundIndex && *stage.roundIndex < scores.roundGaps.size()) {
        meanGap += scores.roundGaps[*stage.roundIndex];
      } else if (scores.isComplete() && scores.validationGap) {
        meanGap += *scores.validationGap;
      } else {
        ++failureCount;
      }
    }
    meanGap /= static_cast<double>(std::max<std::size_t>(1, group.size() - failureCount));
  }
  std::ranges::sort(order, {}, [&](std::size_t group) { return std::pair(rankingKeys[group], group); });
  return order;
}

}  // namespace tourlab
