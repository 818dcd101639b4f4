#include "ui/figures/analysis_figures.h"

#include <algorithm>
#include <cmath>
#include "core/analysis/analysis_findings.h"
#include "ui/figures/head_grid.h"
#include "ui/figures/registry.h"
#include "ui/figures/scene_figure.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

using Results = std::span<const AnalysisResult>;

// The axis label of `listKeyMeasurements`.
QString getValueLabel(Results results) {
  switch (results.front().kind) {
    case AnalysisKind::Heads:
      return tr("weight on the nearest city (%)");
    case AnalysisKind::Ablation:
      return tr("change in gap (points)");
    case AnalysisKind::Errors:
      return tr("mistakes and regret (%)");
    case AnalysisKind::Sensitivity:
      return tr("changed choices (%)");
    case AnalysisKind::Probe:
      break;
  }
  return tr("R² at the last layer");
}

// The series that change most get colours and names, and the others are grey.
ChartData makeCheckpointChart(Results results) {
  ChartData chart{tr("Over the checkpoints"), tr("training step"), getValueLabel(results)};
  for (const AnalysisResult& result : results) {
    for (std::size_t i = 0; const Measurement& measurement : listKeyMeasurements(result)) {
      if (i == chart.series.size()) chart.series.push_back({toQString(measurement.label)});
      chart.series[i++].addPoint(static_cast<double>(result.checkpointStep.value_or(0)), measurement);
    }
  }
  std::ranges::stable_sort(chart.series, std::greater(), [](const ChartData::Series& series) {
    const auto [lowest, highest] = std::ranges::minmax(series.points, {}, &ChartData::Point::value);
    return highest.value - lowest.value;
  });
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    chart.series[i].colourIndex = i < Colours::kSeriesColours ? std::optional(i) : std::nullopt;
    if (i >= Colours::kSeriesColours) chart.series[i].name.clear();
  }
  return chart;
}

// A row for each intervention. Those of an ablation are ranked by the first model that has them.
ChartData makeInterventionChart(Results results) {
  constexpr std::size_t kMaxRowCount = 24;
  constexpr double kSeriesOffset = 0.25;
  const bool isAblation = results.front().kind == AnalysisKind::Ablation;
  ChartData chart{isAblation ? tr("Effect of disabling each component") : tr("Effect of each transformation"),
                  {},
                  getValueLabel(results)};
  std::vector<Measurement> rows;
  for (const AnalysisResult& result : results) {
    std::ranges::copy_if(listKeyMeasurements(result), std::back_inserter(rows), [&](const Measurement& row) {
      return std::ranges::count(rows, row.label, &Measurement::label) == 0;
    });
  }
  if (isAblation) std::ranges::stable_sort(rows, std::greater(), &Measurement::mean);
  if (rows.size() > kMaxRowCount)
    chart.note = tr("The %1 largest of %2 effects.").arg(kMaxRowCount).arg(rows.size());
  rows.resize(std::min(rows.size(), kMaxRowCount));
  for (const Measurement& row : rows) chart.rowNames << toQString(row.label);
  for (const AnalysisResult& result : results) {
    const double offset = kSeriesOffset * (static_cast<double>(chart.series.size()) -
                                           static_cast<double>(results.size() - 1) / 2);
    ChartData::Series series{toQString(result.formatLabel()), {}, chart.series.size(), Qt::NoPen};
    for (int index = 0; const Measurement& measurement : listKeyMeasurements(result)) {
      ++index;
      const auto row = chart.rowNames.indexOf(toQString(measurement.label));
      if (row < 0) continue;
      series.addPoint(static_cast<double>(row) + 1 + offset, measurement);
      series.points.back().id = index;
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

std::vector<AnalysisChart> makeErrorCharts(Results results) {
  std::vector<AnalysisChart> charts;
  const auto addChart = [&](const char* key, ChartData chart, std::vector<ErrorBin> ErrorResult::* bins,
                            double (*getPosition)(double)) {
    for (const AnalysisResult& result : results) {
      ChartData::Series series{toQString(result.formatLabel()), {}, chart.series.size()};
      for (const ErrorBin& bin : result.errors.*bins)
        series.addPoint(getPosition(bin.meanVariable),
                        chart.hasDiagonal ? bin.optimalFraction : bin.regretPercent,
                        chart.hasDiagonal ? 100 : 1);
      chart.series.push_back(std::move(series));
    }
    charts.push_back({key, std::move(chart)});
  };
  const auto toPercent = [](double fraction) { return 100 * fraction; };
  const QString regret = tr("regret (%)");
  const QString probability = tr("probability of the choice (%)");
  addChart("step", {tr("Regret by step"), tr("tour completed (%)"), regret}, &ErrorResult::byProgress,
           toPercent);
  addChart("density", {tr("Regret by local density"), tr("log₂ of the relative density"), regret},
           &ErrorResult::byDensity, [](double density) { return std::log2(density); });
  addChart("confidence", {tr("Regret by confidence"), probability, regret}, &ErrorResult::byProbability,
           toPercent);
  addChart("calibration",
           {.title = tr("Calibration"),
            .positionLabel = probability,
            .valueLabel = tr("optimal (%)"),
            .hasDiagonal = true,
            .includesZero = false},
           &ErrorResult::byProbability, toPercent);
  return charts;
}

std::vector<AnalysisChart> makeProbeCharts(Results results) {
  std::vector<AnalysisChart> charts;
  for (const std::string_view target : kProbeTargetNames) {
    const QString name = toQString(target);
    ChartData chart{name.left(1).toUpper() + name.mid(1), tr("layer (0 is the embedding)"), tr("R²")};
    for (std::size_t i = 0; i < results.size(); ++i) {
      ChartData::Series trained{toQString(results[i].formatLabel()), {}, i};
      ChartData::Series untrained{
          results.size() > 1 && i > 0 ? QString() : tr("untrained"), {}, i, Qt::DashLine};
      for (int layer = 0; const ProbeResult& probe : results[i].probes) {
        if (probe.target != target) continue;
        trained.addPoint(layer, Measurement::fromMean(probe.layer, probe.trained));
        untrained.addPoint(layer, Measurement::fromMean(probe.layer, probe.untrained));
        if (++layer > chart.columnNames.size()) chart.columnNames << QString::number(layer - 1);
      }
      chart.series.insert(chart.series.end(), {trained, untrained});
    }
    charts.push_back({QString(name).replace(' ', '-').toStdString(), std::move(chart)});
  }
  return charts;
}

QString formatAnalysisTitle(const AnalysisInput& input, const QString& subject) {
  const AnalysisResult& last = input.results->back();
  const bool namesModel = input.results->size() == 1 || last.checkpointStep;
  return tr("%1: %2%3 (%4)")
      .arg(subject, namesModel ? toQString(last.modelName) + ", " : QString(),
           toQString(last.describeInstances()), toQString(input.dataset->name));
}

FigureFactory buildAnalysisFigure(const AnalysisInput& input, const FigureOptions& options,
                                  const ExecutionContext& /*context*/) {
  constexpr std::size_t kDecisionCount = 6;
  const Results results = *input.results;
  std::vector<AnalysisChart> charts = makeAnalysisCharts(results);
  std::vector<std::string_view> keys;
  for (const AnalysisChart& chart : charts) keys.emplace_back(chart.key);
  if (results.front().kind == AnalysisKind::Heads) keys.emplace_back("heads");
  const AnalysisResult& shown = results.back().checkpointStep ? results.back() : results.front();
  if (!shown.errors.worstDecisions.empty()) keys.emplace_back("worst");
  const auto index = options.parseChoice<std::size_t>("--plot", keys, 0);
  if (index < charts.size()) {
    ChartData& chart = charts[index].data;
    chart.title = formatAnalysisTitle(input, chart.title);
    chart.note = (chart.note + tr(" Bars are 95% intervals over instances.")).trimmed();
    return [chart] { return Chart::makeStandaloneFigure(chart); };
  }
  if (keys[index] == "heads")
    return makeConstantFactory(
        HeadGrid::makeFigure(results.back().checkpointStep ? results.last(1) : results,
                             formatAnalysisTitle(input, tr("Attention around the query city"))));
  return makeConstantFactory(makeSceneFigure(
      {}, tr("The worst decisions of %1: taken in orange, best in green").arg(toQString(shown.formatLabel())),
      makeDecisionScenes(shown.errors, input.dataset, kDecisionCount)));
}

}  // namespace

std::vector<AnalysisChart> makeAnalysisCharts(Results results) {
  if (results.front().checkpointStep) return {{"checkpoints", makeCheckpointChart(results)}};
  switch (results.front().kind) {
    case AnalysisKind::Heads:
      return {};
    case AnalysisKind::Errors:
      return makeErrorCharts(results);
    case AnalysisKind::Probe:
      return makeProbeCharts(results);
    default:
      return {{"effects", makeInterventionChart(results)}};
  }
}

std::vector<TourScene> makeDecisionScenes(const ErrorResult& errors,
                                          const std::shared_ptr<const Dataset>& dataset,
                                          std::size_t maxCount) {
  std::vector<TourScene> scenes;
  for (const Decision& decision :
       std::span(errors.worstDecisions).first(std::min(maxCount, errors.worstDecisions.size()))) {
    const InstanceErrors& instance = *decision.instance;
    TourScene& scene =
        scenes.emplace_back(std::shared_ptr<const Instance>(dataset, &dataset->instances[instance.index]));
    scene.tour = instance.tour;
    scene.visitedCount = decision.step;
    scene.alternatives = {instance.tour[decision.step], instance.bestCities[decision.step - 1]};
    scene.caption = tr("%1\nstep %2: +%3")
                        .arg(toQString(scene.instance->formatLabel()), formatCount(decision.step),
                             formatPercent(decision.computeRegretPercent()));
  }
  return scenes;
}

FigureDefinition<AnalysisInput> defineAnalysisFigure() {
  return {.kind = "analysis",
          .label = QObject::tr("Analysis"),
          .help = "A plot of one of the analyses of `tourlab analyse`",
          .options = {{"--plot", "NAME",
                       "For errors: step, density, confidence, calibration or worst. For probe: coordinates, "
                       "density, convex-hull or optimal-edges"}},
          .build = buildAnalysisFigure};
}

}  // namespace tourlab::ui
