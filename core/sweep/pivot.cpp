#include "core/sweep/pivot.h"

#include <algorithm>
#include <set>

#include "core/support/names.h"
#include "core/sweep/captions.h"
#include "core/sweep/matching.h"
#include "core/sweep/ranking.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/seed_mean.h"

namespace tourlab {

Pivot::Pivot(const SweepSchedule& schedule, const RunSet& runs, SweepMetric displayedMetric,
             std::size_t rowKey, std::optional<std::size_t> columnKey,
             std::optional<std::span<const AxisConclusion>> conclusions)
    : metric(displayedMetric),
      subsetNote(describeSubset(schedule, runs)),
      rowName(schedule.keys[rowKey]),
      columnName(columnKey ? schedule.keys[*columnKey] : "") {
  if (columnKey) {
    for (const Level& level : groupByLevel(schedule, *columnKey, runs)) columns.push_back(level.label);
  } else {
    columns.emplace_back(getEnumName(kSweepMetricNames, metric));
  }
  std::vector<RunSet> groups;
  for (const Level& row : groupByLevel(schedule, rowKey, runs)) {
    if (!columnKey && row.label == kNotApplicable) continue;
    rows.push_back(row.label);
    const std::vector<Level> parts = columnKey ? groupByLevel(schedule, *columnKey, row.runs)
                                               : std::vector<Level>{{columns.front(), row.runs}};
    for (const std::string& column : columns) {
      const auto part = std::ranges::find(parts, column, &Level::label);
      groups.push_back(part == parts.end() ? RunSet() : part->runs);
    }
  }
  fillCells(schedule, groups, {rowKey, columnKey.value_or(rowKey)});
  CaptionOptions captionOptions;
  if (!columnKey) {
    // The winner of one key is that of its conclusion, so that the two never disagree.
    for (Cell& cell : cells) cell.value.isWinner = false;
    const auto drawnConclusions =
        conclusions ? std::vector<AxisConclusion>() : drawConclusions(schedule, runs, metric);
    for (const AxisConclusion& conclusion : conclusions.value_or(drawnConclusions)) {
      for (const AxisConclusion::Value& value : conclusion.values) {
        if (conclusion.key == rowKey && conclusion.metric == metric && value.mean.isWinner &&
            schedule.roundFractions.empty())
          cells.at(std::ranges::find(rows, value.label) - rows.begin()).value.isWinner = true;
      }
    }
    captionOptions.winnerMeaning = "significantly lower than every other value, after Holm's correction";
  }
  table_ = makeTable();
  completeCaption(table_, schedule, runs, captionOptions);
}

void Pivot::fillCells(const SweepSchedule& schedule, const std::vector<RunSet>& groups,
                      const std::set<std::size_t>& comparedKeys) {
  const auto isComplete = [](const SweepRun& run) { return run.scores.isComplete(); };
  cells.resize(groups.size());
  RunSet includedRuns;
  for (const std::vector<std::size_t>& indices : findComparisonGroups(schedule, groups)) {
    const std::vector<RunSet> candidates = selectGroups(groups, indices);
    const std::optional<MatchedGroups> matched = matchGroups(schedule, candidates, comparedKeys, isComplete);
    const RunSet candidateRuns = joinRuns(candidates);
    isMatched &= matched || std::ranges::none_of(candidateRuns, [&](std::size_t run) {
                   return isComplete(schedule.runs[run]);
                 });
    const std::vector<RunSet>& compared = matched ? matched->groups : candidates;
    std::optional<std::size_t> winner;
    if (matched && !hasPendingRun(schedule, candidateRuns)) winner = findSignificantBest(schedule, compared);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      Cell& cell = cells[indices[i]];
      cell = {compared[i].empty() ? candidates[i] : compared[i],
              SeedMean(schedule, compared[i], metric).makeCell(getDecimalCount(metric))};
      cell.value.isWinner = winner == i && computeFailedFraction(schedule, candidates[i]) == 0;
      includedRuns.insert(includedRuns.end(), compared[i].begin(), compared[i].end());
    }
  }
  const std::string restriction = describeRestriction(schedule, includedRuns, joinRuns(groups), comparedKeys);
  if (!isMatched) {
    subsetNote += " The cells average different settings, so they are not compared.";
  } else if (!restriction.empty()) {
    subsetNote += fmt::format(" Only matched settings: {}.", restriction);
  }
}

ResultTable Pivot::makeTable() const {
  ResultTable table{
      columnName.empty() ? "effect-" + rowName : fmt::format("pivot-{}-{}", rowName, columnName),
      fmt::format("The {} by {}{}.{}", getEnumName(kSweepMetricNames, metric), rowName,
                  columnName.empty() ? "" : " and " + columnName, subsetNote),
      {rowName}};
  for (const std::string& column : columns)
    table.columns.push_back(columnName.empty() ? column : columnName + " " + column);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<ResultCell>& cellRow = table.rows.emplace_back(1, ResultCell{rows[row]});
    for (std::size_t column = 0; column < columns.size(); ++column)
      cellRow.push_back(getCell(row, column).value);
  }
  return table;
}

}  // namespace tourlab
