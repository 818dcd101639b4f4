#include "core/sweep/sweep_history.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/evaluation/validation.h"
#include "core/run/run_directory.h"
#include "core/support/error.h"
#include "core/support/statistics.h"
#include "core/support/text.h"
#include "core/sweep/run_groups.h"

namespace tourlab {
namespace {

auto identifyValidationSet(const Config& config) {
  return std::pair(SweepPoint::Problem(config.problem.cityCount, config.problem.distribution),
                   config.evaluation.validationSize);
}

}  // namespace

bool isStillImproving(std::span<const double> gaps) {
  constexpr std::size_t kMinWindowSize = 3;
  constexpr double kMinRelativeDrop = 0.05;
  if (gaps.size() < 2) return false;
  const std::span window = gaps.last(std::min(gaps.size(), std::max(kMinWindowSize, gaps.size() / 3 + 1)));
  const Trend trend = fitTrend(window);
  const bool fallsThroughout = std::ranges::adjacent_find(window, std::less_equal()) == window.end();
  return -trend.slope * static_cast<double>(window.size() - 1) >
             kMinRelativeDrop * std::abs(computeMean(window)) &&
         (fallsThroughout || trend.pValue.value_or(1) < 0.1);
}

void SweepHistory::readNewRows(const std::filesystem::path& path, const RunScores& scores, Entry& entry,
                               const std::stop_token& stop) {
  std::vector<MetricsRow> rows = entry.rows ? *entry.rows : std::vector<MetricsRow>();
  const auto addRow = [&](const MetricsRow& row) {
    if (row.step == 1) rows.clear();
    if (row.validationLength) rows.push_back(row);
  };
  try {
    forEachMetricsRow(path, entry.cursor, addRow, stop);
  } catch (const InputError&) {
    entry.cursor = {};
  }
  if (entry.cursor.rowCount == 0) rows.clear();
  std::vector<double> gaps;
  for (MetricsRow& row : rows) {
    // The first rows may have been written before the reference lengths were known.
    if (!row.validationGap && scores.validationGap && scores.validationLength) {
      row.validationGap = computeGapPercent(*row.validationLength,
                                            *scores.validationLength / (1 + *scores.validationGap / 100));
    }
    if (row.validationGap) gaps.push_back(*row.validationGap);
  }
  entry.isImproving = isStillImproving(gaps);
  entry.rows = gaps.empty() ? nullptr : std::make_shared<const std::vector<MetricsRow>>(std::move(rows));
  if (!entry.rows) entry.cursor = {};
}

void SweepHistory::update(const SweepDirectory& sweep, const SweepSchedule& schedule,
                          const ExecutionContext& context) {
  const auto getRevision = [](const SweepRun& run) {
    return std::pair(run.scores.stepCount, run.scores.hasEnded());
  };
  std::vector<const SweepRun*> changedRuns;
  for (const SweepRun& run : schedule.runs) {
    if (run.scores.stepCount > 0 && entries_[run.name].revision != getRevision(run))
      changedRuns.push_back(&run);
  }
  forEachInParallel(changedRuns.size(), context, [&](std::size_t i) {
    const SweepRun& run = *changedRuns[i];
    Entry& entry = entries_.at(run.name);
    readNewRows(RunDirectory::getMetricsPath(sweep.getRunDirectory(run)), run.scores, entry,
                context.stopToken);
    entry.revision = getRevision(run);
  });
  for (const SweepRun* run : changedRuns) {
    const Config& config = schedule.points[run->pointIndex].config;
    if (findRows(*run) && !nearestLengths_.contains(identifyValidationSet(config)))
      nearestLengths_.emplace(identifyValidationSet(config), computeNearestLength(config, context.stopToken));
  }
}

SweepHistory::Rows SweepHistory::findRows(const SweepRun& run) const {
  const auto found = entries_.find(run.name);
  return found == entries_.end() ? nullptr : found->second.rows;
}

double SweepHistory::getNearestLength(const Config& config) const {
  return nearestLengths_.at(identifyValidationSet(config));
}

bool SweepHistory::wasStillImproving(const SweepRun& run) const {
  return run.status == SweepRun::Status::Finished && findRows(run) && entries_.at(run.name).isImproving;
}

std::string SweepHistory::describeImprovingRuns(const SweepSchedule& schedule, const RunSet& runs) const {
  RunSet finishedRuns = runs;
  std::erase_if(finishedRuns, [&](std::size_t run) {
    return !schedule.runs[run].scores.isComplete() || !findRows(schedule.runs[run]);
  });
  RunSet improvingRuns = finishedRuns;
  std::erase_if(improvingRuns, [&](std::size_t run) { return !wasStillImproving(schedule.runs[run]); });
  if (improvingRuns.empty()) return {};
  const std::string restriction = describeRestriction(schedule, improvingRuns, finishedRuns);
  const bool isOne = improvingRuns.size() == 1;
  return fmt::format(
      "{} of {} {} still improving at {} last step{}, so comparisons with {} measure speed of learning "
      "rather than final quality.",
      improvingRuns.size(), formatQuantity(finishedRuns.size(), "run"), isOne ? "was" : "were",
      isOne ? "its" : "their", restriction.empty() ? "" : " (" + restriction + ")", isOne ? "it" : "them");
}

}  // namespace tourlab
