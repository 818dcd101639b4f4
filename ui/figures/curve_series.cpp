#include "ui/figures/curve_series.h"

#include <algorithm>

#include "core/analysis/run_differences.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

using Series = OverlayPlot::Series;

bool isGap(CurveMetric metric) {
  return metric == CurveMetric::ValidationGap || metric == CurveMetric::TrainGap;
}

bool isLength(CurveMetric metric) {
  return metric == CurveMetric::ValidationLength || metric == CurveMetric::TrainLength;
}

QStringList splitLabel(const RunDirectory& run) { return toQString(run.getLabel()).split(','); }

// A sweep names each run by its settings. Those that all runs share are omitted from the legend.
QStringList findCommonSettings(std::span<const RunDirectory> runs) {
  QStringList settings = runs.size() > 1 ? splitLabel(runs.front()).filter("=") : QStringList();
  for (const RunDirectory& run : runs)
    settings.removeIf([parts = splitLabel(run)](const QString& setting) { return !parts.contains(setting); });
  return settings;
}

QString formatSeriesName(const RunDirectory& run, const QStringList& commonSettings, std::size_t seedCount) {
  QStringList parts = splitLabel(run);
  parts.removeIf([&](const QString& part) {
    return commonSettings.contains(part) || (seedCount > 1 && part.startsWith("seed="));
  });
  return parts.isEmpty() ? toQString(run.getConfig().preset) : parts.join(',');
}

bool hasCommonValidationSet(std::span<const RunMetrics> runs) {
  const auto identifySet = [](const RunMetrics& run) {
    const Config& config = run.directory.getConfig();
    return std::tuple(config.problem.cityCount, config.problem.distribution, config.evaluation.validationSize,
                      config.evaluation.reference, config.getValidationSource().hash);
  };
  return std::ranges::all_of(runs, [&](const RunMetrics& run) {
    return run.directory.getPlan().listStageStarts().size() <= 1 &&
           identifySet(run) == identifySet(runs.front());
  });
}

std::optional<double> findReferenceLength(const RunMetrics& run, const std::stop_token& stop) {
  const MetricsReader readRows = run.rows(stop);
  for (std::span<const MetricsRow> rows = readRows(); !rows.empty(); rows = readRows()) {
    for (const MetricsRow& row : rows) {
      if (const std::optional<double> length = recoverReferenceLength(row)) return length;
    }
  }
  return std::nullopt;
}

void addReferenceLines(std::vector<Series>& series, std::span<const RunMetrics> runs, CurveMetric metric,
                       const std::stop_token& stop) {
  const RunMetrics& run = runs.front();
  if (!(isGap(metric) || isLength(metric) || isReward(metric)) || !run.nearestLength ||
      !hasCommonValidationSet(runs))
    return;
  if (const std::optional<double> referenceLength = findReferenceLength(run, stop))
    appendReferenceLines(series, metric, run.directory.getConfig(), *referenceLength, *run.nearestLength);
}

}  // namespace

void appendReferenceLines(std::vector<Series>& series, CurveMetric metric, const Config& config,
                          double referenceLength, double nearestLength, const QString& nameSuffix) {
  if (!isGap(metric) && !isLength(metric) && !isReward(metric)) return;
  double maxX = 0;
  for (const Series& each : series)
    maxX = std::max(maxX, each.line.isEmpty() ? 0 : each.line.getPoints().back().x);
  const auto addLine = [&](const QString& name, Solver solver, double length) {
    const double y = isGap(metric)      ? computeGapPercent(length, referenceLength)
                     : isLength(metric) ? length
                                        : -length;
    if (std::ranges::count(series, name, &Series::name) > 0) return;
    series.push_back({.name = name,
                      .colour = {},
                      .line = Curve({{0, y}, {maxX, y}}),
                      .isReferenceLine = true,
                      .solver = solver});
  };
  const bool isOptimum = config.evaluation.reference == ReferenceSolver::Exact;
  // The reference has a gap of 0 on every problem, so one line serves all.
  addLine((isOptimum ? OverlayPlot::tr("optimum") : "lk") + (isGap(metric) ? "" : nameSuffix),
          isOptimum ? Solver::Exact : Solver::Lk, referenceLength);
  addLine(OverlayPlot::tr("nearest neighbour") + nameSuffix, Solver::Nearest, nearestLength);
}

void collectSeries(std::vector<Series>& series, std::size_t maxPointCount, const ExecutionContext& context) {
  forEachInParallel(series.size(), context, [&](std::size_t i) {
    auto [line, lowerEdge, upperEdge] = collectCurve(series[i].source, maxPointCount, context.stopToken);
    series[i].line = std::move(line);
    series[i].lowerEdge = std::move(lowerEdge);
    series[i].upperEdge = std::move(upperEdge);
  });
}

bool hasMetric(const RunMetrics& run, CurveMetric metric, const std::stop_token& stop) {
  const CurveReader readSample = selectCurve(run.rows, run.directory.getPlan(), metric, XAxis::Step)(stop);
  return readSample().has_value();
}

std::vector<Series> computeCurveSeries(std::span<const RunMetrics> runs, const CurveOptions& options,
                                       std::size_t maxPointCount, const ExecutionContext& context) {
  std::vector<RunDirectory> directories;
  for (const RunMetrics& run : runs) directories.push_back(run.directory);
  const QStringList commonSettings = findCommonSettings(directories);

  std::vector<Series> series;
  const auto addSeries = [&](std::span<const std::size_t> runIndices) {
    std::vector<CurveSource> curves;
    for (const std::size_t i : runIndices) {
      curves.push_back(
          smoothCurve(selectCurve(runs[i].rows, directories[i].getPlan(), options.metric, options.xAxis),
                      options.smoothingFraction));
    }
    const RunDirectory& first = directories[runIndices.front()];
    series.push_back({.name = formatSeriesName(first, commonSettings, curves.size()),
                      .colour = QColor(toQString(first.getLabels().colour)),
                      .line = {},
                      .source = curves.size() > 1 ? averageCurves(curves) : curves.front(),
                      .seedCount = curves.size(),
                      .runPath = first.getPath()});
  };
  for (std::vector<std::size_t> group : groupBySeed(directories)) {
    // A band covers only what all its curves do, so a queued seed would hide the others.
    std::erase_if(group,
                  [&](std::size_t i) { return !hasMetric(runs[i], options.metric, context.stopToken); });
    const std::size_t runsPerSeries = options.averagesSeeds ? group.size() : 1;
    for (std::size_t i = 0; i < group.size(); i += runsPerSeries)
      addSeries(std::span(group).subspan(i, runsPerSeries));
  }
  collectSeries(series, maxPointCount, context);
  if (options.showsReferenceLines && !series.empty())
    addReferenceLines(series, runs, options.metric, context.stopToken);
  return series;
}

}  // namespace tourlab::ui
