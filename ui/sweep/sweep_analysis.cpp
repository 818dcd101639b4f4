#include "ui/sweep/sweep_analysis.h"

#include <algorithm>

#include "core/sweep/strategy.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

RunSet selectRuns(const SweepSchedule& schedule, QString& filter) {
  try {
    return filterRuns(schedule, filter.toStdString());
  } catch (const InputError&) {
    filter.clear();  // it was stored for a sweep that has since been replaced
    return getAllRuns(schedule);
  }
}

void fillDefaultKeys(SweepAnalysis& analysis) {
  SweepSelection& selection = analysis.selection;
  const SweepSchedule& schedule = *analysis.slice.schedule;
  QStringList keys = analysis.keys;
  if (selection.groupKey != SweepSelection::kEachSetting && !keys.contains(selection.groupKey)) {
    const std::optional<std::size_t> key = selectDefaultGroupKey(schedule, analysis.slice.runs);
    selection.groupKey = key ? toQString(schedule.keys[*key]) : SweepSelection::kEachSetting;
  }
  if (!keys.contains(selection.rowKey)) selection.rowKey = keys.value(0);
  keys.removeAll(selection.rowKey);
  keys << SweepSelection::kNoKey;
  if (!keys.contains(selection.columnKey)) selection.columnKey = keys.front();
}

// More lines than this cannot be told apart, and would stall the window.
void limitSeriesCount(SweepSeries& result) {
  constexpr std::size_t kMaxSeriesCount = 48;
  if (result.runs.size() <= kMaxSeriesCount) return;
  result.groupNote.prepend(QObject::tr("Only the first %1 of %2 series are shown; an export has all. ")
                               .arg(kMaxSeriesCount)
                               .arg(result.runs.size()));
  result.series.erase(result.series.begin() + kMaxSeriesCount,
                      result.series.begin() + std::ssize(result.runs));
  result.runs.resize(kMaxSeriesCount);
}

void computeTab(const SweepInput& input, SweepAnalysis& analysis, const ExecutionContext& context) {
  SweepSelection& selection = analysis.selection;
  const SweepSlice& slice = analysis.slice;
  const SweepSchedule& schedule = *slice.schedule;
  const auto findOptionalKey = [&](const QString& name) {
    return analysis.keys.contains(name) ? std::optional(findKey(schedule, name.toStdString())) : std::nullopt;
  };
  const std::optional<std::size_t> groupKey = findOptionalKey(selection.groupKey);
  switch (selection.tab) {
    case SweepTab::Curves:
      if (input.history) {
        analysis.series = computeSweepCurves(input.directory, slice, *input.history, groupKey, {}, context);
      }
      break;
    case SweepTab::Pivot:
      if (const std::optional<std::size_t> rowKey = findOptionalKey(selection.rowKey))
        analysis.pivot.emplace(schedule, slice.runs, slice.metric, *rowKey,
                               findOptionalKey(selection.columnKey), analysis.conclusions);
      break;
    case SweepTab::Effects:
      analysis.means = IntervalMeans::computeEffects(slice, analysis.conclusions);
      break;
    case SweepTab::Parallel:
      break;
    case SweepTab::Time:
      analysis.means = IntervalMeans::computeTimes(slice);
      break;
    case SweepTab::Generalisation: {
      const Generalisation& scores = analysis.generalisation = Generalisation::read(input.directory);
      if (scores.isEmpty()) break;
      const std::vector<Distribution>& distributions = scores.getSets().distributions;
      const auto getName = [](Distribution each) { return toQString(getEnumName(kDistributionNames, each)); };
      const auto found = std::ranges::find(distributions, selection.distribution, getName);
      const Distribution distribution = found == distributions.end() ? distributions.front() : *found;
      selection.distribution = getName(distribution);
      analysis.series = computeGeneralisationSeries(scores, slice, groupKey, distribution);
      analysis.tabTables = {scores.makeTable(schedule, slice.runs, groupKey)};
      break;
    }
    case SweepTab::Study:
      analysis.tabTables = makeStrategyTables(input.directory, schedule);
      break;
  }
  limitSeriesCount(analysis.series);
}

}  // namespace

SweepAnalysis SweepAnalysis::compute(const SweepInput& input, SweepSelection selection,
                                     const ExecutionContext& context) {
  const SweepSchedule& schedule = *input.slice.schedule;
  const SweepSlice unbrushed{input.slice.schedule, selectRuns(schedule, selection.filter), selection.metric};
  SweepAnalysis analysis{selection, unbrushed, ParallelCoordinates(unbrushed), unbrushed.runs.size()};
  analysis.parallel.brushes = selection.brushes;
  const RunSet& runs = analysis.slice.runs = analysis.parallel.listSelectedRuns();
  for (const std::size_t key : analysis.slice.getVaryingKeys())
    analysis.keys << toQString(schedule.keys[key]);
  fillDefaultKeys(analysis);

  analysis.conclusions = drawConclusions(schedule, runs, selection.metric);
  analysis.bestSettings = toQString(fmt::to_string(fmt::join(describeBest(schedule, runs), "\n")));
  if (input.history)
    analysis.improvingWarning = toQString(input.history->describeImprovingRuns(schedule, runs));
  if (selection.listsRuns) {
    analysis.table = makeRunsTable(schedule, runs);
    for (const std::size_t run : runs) analysis.tableRows.push_back({run});
  } else {
    analysis.table = makePointsTable(schedule, runs, selection.metric);
    analysis.tableRows = groupByPoint(schedule, runs);
  }
  computeTab(input, analysis, context);
  return analysis;
}

}  // namespace tourlab::ui
