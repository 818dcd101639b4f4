#include "ui/figures/sweep_series.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/support/statistics.h"
#include "core/sweep/setting_groups.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

using Series = OverlayPlot::Series;

// If the names are the combinations of two short lists, one list selects the colour and the other the dashes.
void assignAppearances(std::vector<Series>& series) {
  QStringList heads;
  QStringList tails;
  for (const Series& each : series) {
    heads << each.name.section(", ", 0, 0);
    tails << each.name.section(", ", 1);
  }
  QStringList colours = heads;
  QStringList dashes = tails;
  for (QStringList* names : {&colours, &dashes}) names->removeDuplicates();
  if (dashes.size() > colours.size()) {
    std::swap(colours, dashes);
    std::swap(heads, tails);
  }
  if (std::cmp_greater(colours.size(), Colours::kSeriesColours) ||
      dashes.size() > OverlayPlot::kDashPatternCount)
    return;
  for (qsizetype i = 0; i < heads.size(); ++i)
    series[i].appearance = colours.indexOf(heads[i]) + Colours::kSeriesColours * dashes.indexOf(tails[i]);
}

// Lists the groups that have no series.
QString describeMissingGroups(const SettingGroups& grouped) {
  constexpr qsizetype kMaxListedCount = 4;
  QStringList labels;
  for (const Level& group : grouped.groups) {
    if (group.runs.empty()) labels << toQString(group.label);
  }
  if (labels.isEmpty()) return {};
  return QObject::tr(" Not drawn, for lack of data: %1.")
      .arg(labels.size() > kMaxListedCount
               ? QObject::tr("%1 of %2 series").arg(labels.size()).arg(grouped.groups.size())
               : labels.join("; "));
}

SweepSeries makeEmptySeries(const SweepSlice& slice, const SettingGroups& grouped) {
  const QString groupNote = toQString(grouped.note) + describeMissingGroups(grouped);
  return {.groupNote = groupNote.trimmed(), .note = toQString(slice.describeTraining()) + groupNote};
}

MetricsSource openRows(const SweepHistory::Rows& rows) {
  return [rows](const std::stop_token&) -> MetricsReader {
    return [rows, isRead = false]() mutable {
      return std::exchange(isRead, true) ? std::span<const MetricsRow>() : std::span(*rows);
    };
  };
}

// The range over a series' settings is not one over seeds, so it gets no band.
CurveSource removeRange(CurveSource curve) {
  return [curve = std::move(curve)](const std::stop_token& stop) -> CurveReader {
    return [readSample = curve(stop)]() -> std::optional<CurveSample> {
      const std::optional<CurveSample> sample = readSample();
      return sample ? std::optional(CurveSample{sample->x, sample->y}) : std::nullopt;
    };
  };
}

bool isValidationMetric(CurveMetric metric) { return metric <= CurveMetric::ValidationReward; }

void addSweepReferenceLines(const SweepSchedule& schedule, const SweepHistory& history, CurveMetric metric,
                            SweepSeries& result) {
  std::map<SweepPoint::Problem, const SweepRun*> runsByProblem;
  for (const std::size_t index : joinRuns(result.runs)) {
    const SweepRun& run = schedule.runs[index];
    if (history.findRows(run)) runsByProblem.emplace(schedule.points[run.pointIndex].getProblem(), &run);
  }
  for (const auto& [problem, run] : runsByProblem) {
    const Config& config = schedule.points[run->pointIndex].config;
    const std::optional<double> referenceLength = recoverReferenceLength(history.findRows(*run)->back());
    if (!referenceLength) continue;
    const QString suffix = runsByProblem.size() == 1
                               ? QString()
                               : QString(", %1 %2")
                                     .arg(toQString(getEnumName(kDistributionNames, problem.second)))
                                     .arg(problem.first);
    appendReferenceLines(result.series, metric, config, *referenceLength, history.getNearestLength(config),
                         suffix);
  }
}

}  // namespace

SweepSeries computeSweepCurves(const SweepDirectory& sweep, const SweepSlice& slice,
                               const SweepHistory& history, std::optional<std::size_t> groupKey,
                               const CurveOptions& options, const ExecutionContext& context) {
  const SweepSchedule& schedule = *slice.schedule;
  std::map<const SweepRun*, CurveSource> curves;
  for (const std::size_t index : slice.runs) {
    const SweepRun& run = schedule.runs[index];
    if (run.scores.stepCount == 0 || (isValidationMetric(options.metric) && !history.findRows(run))) continue;
    const MetricsSource rows =
        isValidationMetric(options.metric)
            ? openRows(history.findRows(run))
            : openMetricsFile(RunDirectory::getMetricsPath(sweep.getRunDirectory(run)));
    const CurveSource curve = selectCurve(rows, schedule.getConfig(run), options.metric, options.xAxis);
    if (curve(context.stopToken)()) curves[&run] = smoothCurve(curve, options.smoothingFraction);
  }
  // A mean covers only what all its curves do, so an unfinished run counts only if no other seed has ended.
  const auto hasEnded = [&](const SweepRun& run) {
    return curves.contains(&run) && (run.scores.isComplete() || run.status == SweepRun::Status::Pruned);
  };
  std::vector<bool> hasEndedSeed(schedule.points.size());
  for (const auto& [run, curve] : curves)
    hasEndedSeed[run->pointIndex] = hasEndedSeed[run->pointIndex] || hasEnded(*run);
  const bool hasAnyEnded = std::ranges::count(hasEndedSeed, true) > 0;
  const SettingGroups grouped = groupSettings(schedule, slice.runs, groupKey, [&](const SweepRun& run) {
    return (groupKey ? hasAnyEnded : hasEndedSeed[run.pointIndex]) ? hasEnded(run) : curves.contains(&run);
  });

  SweepSeries result = makeEmptySeries(slice, grouped);
  for (const Level& group : grouped.groups) {
    std::vector<CurveSource> seedCurves;
    for (const RunSet& seedRuns : groupByCompleteSeed(schedule, group.runs)) {
      std::vector<CurveSource> runCurves;
      for (const std::size_t run : seedRuns) runCurves.push_back(curves.at(&schedule.runs[run]));
      seedCurves.push_back(runCurves.size() > 1 ? averageCurves(runCurves) : runCurves.front());
      if (options.averagesSeeds) continue;
      const QString name =
          toQString(fmt::format("{}, seed {}", group.label, schedule.runs[seedRuns.front()].seed));
      result.series.push_back(
          {.name = name, .colour = {}, .line = {}, .source = removeRange(seedCurves.back())});
      result.runs.push_back(seedRuns);
    }
    if (!options.averagesSeeds || seedCurves.empty()) continue;
    result.series.push_back(
        {.name = toQString(group.label),
         .colour = {},
         .line = {},
         .source = seedCurves.size() > 1 ? averageCurves(seedCurves) : removeRange(seedCurves.front()),
         .seedCount = seedCurves.size()});
    result.runs.push_back(group.runs);
  }
  collectSeries(result.series, kMaxPlottedPointCount, context);
  assignAppearances(result.series);
  if (options.showsReferenceLines) addSweepReferenceLines(schedule, history, options.metric, result);
  if (const std::string warning = history.describeImprovingRuns(schedule, joinRuns(result.runs));
      !warning.empty())
    result.note += ' ' + toQString(warning);
  return result;
}

SweepSeries computeGeneralisationSeries(const Generalisation& scores, const SweepSlice& slice,
                                        std::optional<std::size_t> groupKey, Distribution distribution) {
  const SettingGroups grouped = scores.groupRuns(*slice.schedule, slice.runs, groupKey);
  SweepSeries result = makeEmptySeries(slice, grouped);
  result.note.prepend(toQString(fmt::format("Greedy tours of {} of each size. ",
                                            formatCountOf(scores.getSets().instanceCount, "instance"))));
  for (const Level& group : grouped.groups) {
    if (group.runs.empty()) continue;
    std::vector<CurvePoint> means;
    std::vector<CurvePoint> minima;
    std::vector<CurvePoint> maxima;
    std::size_t seedCount = 0;
    for (const std::int64_t cityCount : scores.getSets().cityCounts) {
      const std::vector<double> gaps =
          scores.computeSeedMeans(*slice.schedule, group.runs, {cityCount, distribution});
      const auto x = static_cast<double>(cityCount);
      seedCount = gaps.size();
      means.push_back({x, computeMean(gaps)});
      if (seedCount == 1) continue;
      minima.push_back({x, std::ranges::min(gaps)});
      maxima.push_back({x, std::ranges::max(gaps)});
    }
    result.series.push_back({.name = toQString(group.label),
                             .colour = {},
                             .line = Curve(means),
                             .lowerEdge = Curve(minima),
                             .upperEdge = Curve(maxima),
                             .seedCount = seedCount,
                             .hasMarkers = true});
    result.runs.push_back(group.runs);
  }
  assignAppearances(result.series);
  std::vector<CurvePoint> nearestGaps;
  for (const std::int64_t cityCount : scores.getSets().cityCounts) {
    if (const std::optional<double> gap = scores.findNearestGap({cityCount, distribution}))
      nearestGaps.push_back({static_cast<double>(cityCount), *gap});
  }
  if (!nearestGaps.empty()) {
    result.series.push_back({.name = QObject::tr("nearest neighbour"),
                             .colour = {},
                             .line = Curve(nearestGaps),
                             .isReferenceLine = true,
                             .solver = Solver::Nearest});
  }
  return result;
}

void showGeneralisationSeries(OverlayPlot& plot, const SweepSeries& series, Distribution distribution) {
  plot.setSeries(series.series,
                 QObject::tr("cities (%1)").arg(toQString(getEnumName(kDistributionNames, distribution))),
                 QObject::tr("gap to lk (%)"), /*logarithmic=*/false);
}

}  // namespace tourlab::ui
