#include "ui/figures/comparison_figures.h"

#include "ui/figures/gap_plot.h"
#include "ui/figures/registry.h"
#include "ui/figures/trace_figures.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

std::vector<TourScene> makeComparisonScenes(const Comparison& comparison,
                                            const std::shared_ptr<const Instance>& instance,
                                            std::size_t instanceIndex) {
  const std::optional<Reference> reference =
      comparison.references.empty() ? std::nullopt : std::optional(comparison.references.at(instanceIndex));
  std::vector<TourScene> scenes;
  for (const Evaluation& evaluation : comparison.evaluations) {
    const Solution& solution = evaluation.solutions.at(instanceIndex);
    TourScene& scene = scenes.emplace_back(instance);
    scene.tour = solution.tour;
    scene.caption = toQString(evaluation.method) + '\n' + formatBriefLengthAndGap(solution.length, reference);
  }
  if (scenes.size() == 1) scenes.front() = scenes.front().copyWithDetails();
  return scenes;
}

ChartData makeScatterChart(const Comparison& comparison, std::size_t xIndex, std::size_t yIndex) {
  const auto formatAxisLabel = [&](std::size_t index) {
    return (comparison.references.empty() ? QObject::tr("%1: length") : QObject::tr("%1: gap (%)"))
        .arg(toQString(comparison.evaluations.at(index).method));
  };
  ChartData::Series series{.name = QObject::tr("instances"), .line = Qt::NoPen};
  for (int i = 0; i < std::ssize(comparison.instanceRows); ++i) {
    const InstanceRow& row = comparison.instanceRows[i];
    if (!row.results[xIndex].isSolved() || !row.results[yIndex].isSolved()) continue;
    series.points.push_back({row.computeGap(xIndex).value_or(row.results[xIndex].length),
                             row.computeGap(yIndex).value_or(row.results[yIndex].length),
                             {},
                             toQString(row.label),
                             i});
  }
  return {.positionLabel = formatAxisLabel(xIndex),
          .valueLabel = formatAxisLabel(yIndex),
          .series = {series},
          .hasDiagonal = true,
          .includesZero = !comparison.references.empty(),
          .note = QObject::tr("One point per instance, %1 in total; the methods tie on the dashed line.")
                      .arg(formatCount(std::ssize(series.points)))};
}

FigureDefinition<ComparisonInput> defineScatterFigure() {
  return {.kind = "scatter",
          .label = QObject::tr("One method against another"),
          .help = "The second method's gap against the first's, on each instance of a set",
          .options = {{"--x-method", "N",
                       "The method on the x axis, counted from 1: solvers, then models, then --tours (1)"},
                      {"--y-method", "N", "The method on the y axis (2)"}},
          .getUnavailableReason =
              [](const ComparisonInput& input) {
                return input.comparison->evaluations.size() < 2 ? "a scatter plot needs two methods" : "";
              },
          .build = [](const ComparisonInput& input, const FigureOptions& options,
                      const ExecutionContext&) -> FigureFactory {
            const auto methodCount = std::ssize(input.comparison->evaluations);
            ChartData chart =
                makeScatterChart(*input.comparison, options.parseInteger("--x-method", 1, 1, methodCount) - 1,
                                 options.parseInteger("--y-method", 2, 1, methodCount) - 1);
            chart.title = input.title;
            return [chart] { return Chart::makeStandaloneFigure(chart); };
          }};
}

FigureDefinition<ToursInput> defineTourFigure() {
  return {
      .kind = "tour",
      .label = QObject::tr("Each method's tour"),
      .help = "The tour of each --model and --solver",
      .build = [](const ToursInput& input, const FigureOptions&, const ExecutionContext&) {
        return makeConstantFactory(makeSceneFigure(
            {}, input.title, makeComparisonScenes(*input.comparison, input.instance, input.instanceIndex)));
      }};
}

FigureDefinition<ComparisonInput> defineGapsFigure() {
  return {.kind = "gaps",
          .label = QObject::tr("Distribution of gaps"),
          .help = "The distribution of each --model's and --solver's gaps on a set",
          .getUnavailableReason =
              [](const ComparisonInput& input) {
                return input.comparison->references.empty() ? "gaps need a reference; see --reference" : "";
              },
          .build = [](const ComparisonInput& input, const FigureOptions&,
                      const ExecutionContext&) -> FigureFactory {
            return [input] {
              const auto plot = std::make_shared<GapPlot>();
              plot->setResults(input.comparison->evaluations, input.comparison->references);
              return attachOwner(plot, plot->makeFigure({}, input.title));
            };
          }};
}

}  // namespace tourlab::ui
