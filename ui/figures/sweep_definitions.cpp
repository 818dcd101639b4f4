// The registered figures of a sweep.

#include "ui/figures/interval_plots.h"
#include "ui/figures/parallel_coordinates.h"
#include "ui/figures/pivot_map.h"
#include "ui/figures/registry.h"
#include "ui/figures/sweep_series.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

using SweepDefinition = FigureDefinition<SweepInput>;

std::string checkHasVariedParameter(const SweepInput& input) {
  return input.slice.getVaryingKeys().empty() ? "the sweep's runs differ only in their seeds" : "";
}

SweepSlice selectScoredSlice(const SweepInput& input, const FigureOptions& options) {
  SweepSlice slice = input.selectSlice(options);
  if (!slice.hasScores())
    throw InputError("{}: no run has a {} yet", input.directory.getName(),
                     getEnumName(kSweepMetricNames, slice.metric));
  return slice;
}

SweepSlice selectVariedSlice(const SweepInput& input, const FigureOptions& options) {
  SweepSlice slice = selectScoredSlice(input, options);
  if (slice.getVaryingKeys().empty())
    throw InputError("--only: the selected runs differ only in their seeds");
  return slice;
}

std::vector<std::string> listVariedParameters(const SweepSlice& slice) {
  std::vector<std::string> names;
  for (const std::size_t key : slice.getVaryingKeys()) names.push_back(slice.schedule->keys[key]);
  return names;
}

// One heat map for each pair of parameters, or a single column if only one is varied.
std::vector<ExportVariant> listHeatMapVariants(const SweepInput& input, const ExecutionContext& /*context*/) {
  const std::vector<std::string> names = listVariedParameters(input.slice);
  if (names.size() == 1) return {{"heat-map-" + names.front()}};
  std::vector<ExportVariant> variants;
  for (std::size_t row = 0; row < names.size(); ++row) {
    for (std::size_t column = row + 1; column < names.size(); ++column) {
      variants.push_back({fmt::format("heat-map-{}-{}", names[row], names[column]),
                          {{{"--rows", names[row]}, {"--columns", names[column]}}}});
    }
  }
  return variants;
}

FigureFactory buildHeatMapFigure(const SweepInput& input, const FigureOptions& options,
                                 const ExecutionContext& /*context*/) {
  const SweepSlice slice = selectVariedSlice(input, options);
  std::vector<std::size_t> unusedKeys = slice.getVaryingKeys();
  const auto takeKey = [&](const std::string& option) {
    std::vector<std::string_view> names;
    for (const std::size_t key : unusedKeys) names.emplace_back(slice.schedule->keys[key]);
    const auto selected = unusedKeys.begin() + options.parseChoice(option, names, 0);
    const std::size_t key = *selected;
    unusedKeys.erase(selected);
    return key;
  };
  std::optional<std::size_t> columnKey;
  // An explicit --columns is taken first, so that the default of --rows differs from it.
  const bool hasColumns = options.getText("--columns") != "none";
  if (hasColumns && options.has("--columns")) {
    if (unusedKeys.size() < 2) throw InputError("--columns: the sweep varies only one parameter");
    columnKey = takeKey("--columns");
  }
  const std::size_t rowKey = takeKey("--rows");
  if (hasColumns && !columnKey && !unusedKeys.empty()) columnKey = unusedKeys.front();
  const Pivot pivot(*slice.schedule, slice.runs, slice.metric, rowKey, columnKey);
  Figure figure = makePivotFigure(pivot, {}, input.title);
  figure.note =
      toQString("Training: " + describeTraining(*slice.schedule, slice.runs) + "." + pivot.subsetNote);
  if (std::ranges::any_of(pivot.cells, [](const Pivot::Cell& cell) { return cell.value.isWinner; }))
    figure.note += QObject::tr(" Outlined: significantly best.");
  return makeConstantFactory(figure);
}

FigureFactory makeIntervalFactory(IntervalMeans means, Qt::Orientation values, const QString& title) {
  return [means = std::move(means), values, title] {
    const auto plot = std::make_shared<IntervalPlot>(values);
    plot->setMeans(means);
    return attachOwner(plot, plot->makeFigure({}, title));
  };
}

std::vector<ExportVariant> listGeneralisationVariants(const SweepInput& input,
                                                      const ExecutionContext& /*context*/) {
  const Generalisation scores = Generalisation::read(input.directory);
  std::vector<ExportVariant> variants;
  for (const Distribution distribution : scores.getSets().distributions) {
    const std::string name(getEnumName(kDistributionNames, distribution));
    if (!scores.isEmpty()) variants.push_back({"generalisation-" + name, {{{"--distribution", name}}}});
  }
  return variants;
}

FigureFactory buildGeneralisationFigure(const SweepInput& input, const FigureOptions& options,
                                        const ExecutionContext& context) {
  const SweepSlice slice = input.selectSlice(options);
  Generalisation scores = Generalisation::read(input.directory);
  if (scores.isEmpty())
    throw InputError("{}: is corrupt; run `tourlab sweep --score` again",
                     SweepDirectory::kGeneralisationFile);
  TestSets sets = scores.getSets();
  const Distribution distribution =
      options.parseChoice("--distribution", kDistributionNames, sets.distributions.front());
  sets.distributions = {distribution};
  // This scores only what is missing, such as seeds that were added since.
  scores.scoreRuns(input.directory, *slice.schedule, slice.runs, sets, context);
  return [series = computeGeneralisationSeries(scores, slice, SweepInput::parseGroupKey(slice, options),
                                               distribution),
          distribution] {
    const auto plot = std::make_shared<OverlayPlot>();
    showGeneralisationSeries(*plot, series, distribution);
    Figure figure = attachOwner(plot, plot->makeFigure({}, {}));
    figure.note = (figure.note + ' ' + series.note).trimmed();
    return figure;
  };
}

}  // namespace

SweepDefinition defineHeatMapFigure() {
  return {.kind = "heat-map",
          .label = QObject::tr("Heat map"),
          .help = "A sweep's results by two parameters",
          .options = {{"--rows", "KEY", "The varied parameter of the rows (the first)"},
                      {"--columns", "KEY", "The varied parameter of the columns, or none (the next)"},
                      makeOutcomeOption(),
                      makeOnlyOption()},
          .getUnavailableReason = checkHasVariedParameter,
          .listExportVariants = listHeatMapVariants,
          .build = buildHeatMapFigure};
}

SweepDefinition defineEffectsFigure() {
  return {.kind = "effects",
          .label = QObject::tr("Each parameter's effect"),
          .help = "Each parameter's effect in a sweep",
          .options = {makeOutcomeOption(), makeOnlyOption()},
          .getUnavailableReason = checkHasVariedParameter,
          .build = [](const SweepInput& input, const FigureOptions& options, const ExecutionContext&) {
            const SweepSlice slice = selectVariedSlice(input, options);
            return makeIntervalFactory(IntervalMeans::computeEffects(
                                           slice, drawConclusions(*slice.schedule, slice.runs, slice.metric)),
                                       Qt::Horizontal, input.title);
          }};
}

SweepDefinition defineParallelFigure() {
  return {.kind = "parallel",
          .label = QObject::tr("Parallel coordinates"),
          .help = "A sweep in parallel coordinates",
          .options = {makeOutcomeOption(), makeOnlyOption()},
          .getUnavailableReason = checkHasVariedParameter,
          .build = [](const SweepInput& input, const FigureOptions& options, const ExecutionContext&) {
            return makeConstantFactory(
                ParallelCoordinates(selectVariedSlice(input, options)).makeFigure({}, input.title));
          }};
}

SweepDefinition defineTimeFigure() {
  return {.kind = "time",
          .label = QObject::tr("Gap against training time"),
          .help = "A sweep's gaps against training time",
          .options = {makeOutcomeOption(), makeOnlyOption()},
          .build = [](const SweepInput& input, const FigureOptions& options, const ExecutionContext&) {
            return makeIntervalFactory(IntervalMeans::computeTimes(selectScoredSlice(input, options)),
                                       Qt::Vertical, input.title);
          }};
}

SweepDefinition defineGeneralisationFigure() {
  return {
      .kind = "generalisation",
      .label = QObject::tr("Gap against size"),
      .help = "A sweep's gaps on the sizes of `tourlab sweep --score`",
      .options = {{"--distribution", "D", "The distribution of the test sets (the first that was scored)"},
                  makeGroupByOption(),
                  makeOnlyOption()},
      .getUnavailableReason =
          [](const SweepInput& input) {
            return std::filesystem::exists(input.directory.getPath() / SweepDirectory::kGeneralisationFile)
                       ? ""
                       : "the sweep has no scores on other sizes; run `tourlab sweep --score` first";
          },
      .listExportVariants = listGeneralisationVariants,
      .build = buildGeneralisationFigure};
}

}  // namespace tourlab::ui
