// The registered figures of runs.

#include "ui/figures/curve_series.h"
#include "ui/figures/preview_scenes.h"
#include "ui/figures/registry.h"
#include "ui/figures/reward_plot.h"
#include "ui/figures/scene_figure.h"
#include "ui/figures/sweep_series.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

std::shared_ptr<const SweepHistory> readHistory(const SweepInput& input, const ExecutionContext& context) {
  if (input.history) return input.history;
  const auto history = std::make_shared<SweepHistory>();
  history->update(input.directory, *input.slice.schedule, context);
  return history;
}

std::vector<ExportVariant> listSweepCurveVariants(const SweepInput& input, const ExecutionContext& context) {
  const SweepSchedule& schedule = *input.slice.schedule;
  const auto history = readHistory(input, context);
  std::vector<ExportVariant> variants;
  if (std::ranges::any_of(schedule.runs,
                          [&](const SweepRun& run) { return history->findRows(run) != nullptr; })) {
    FigureOptions options;
    if (input.slice.hasPositiveGaps()) options.values["--log"] = "";
    variants.push_back({"validation-gap", options});
    const std::vector<std::size_t> keys = input.slice.getVaryingKeys();
    for (const std::size_t key : keys.size() > 1 ? keys : std::vector<std::size_t>()) {
      options.values["--group-by"] = schedule.keys[key];
      variants.push_back({"validation-gap-by-" + schedule.keys[key], options});
    }
  }
  const auto hasMetrics = [&](const SweepRun& run) {
    return run.scores.stepCount > 0 && RunDirectory::isRun(input.directory.getRunDirectory(run));
  };
  if (std::ranges::any_of(schedule.runs, hasMetrics))
    variants.push_back({"training-length", {{{"--measure", "training-length"}, {"--smoothing", "0.03"}}}});
  return variants;
}

std::vector<ExportVariant> listCurveVariants(const CurvesInput& input, const ExecutionContext& context) {
  if (input.sweep) return listSweepCurveVariants(*input.sweep, context);
  std::vector<ExportVariant> variants;
  for (const CurveMetric metric :
       {CurveMetric::ValidationGap, CurveMetric::ActorLoss, CurveMetric::CriticLoss, CurveMetric::Entropy,
        CurveMetric::GradientNorm}) {
    const auto isMeasured = [&](const RunMetrics& run) { return hasMetric(run, metric, context.stopToken); };
    if (std::ranges::none_of(input.runs, isMeasured)) continue;
    const std::string key(getEnumName(kCurveMetricKeys, metric));
    variants.push_back({key, {{{"--measure", key}}}});
    if (metric == CurveMetric::CriticLoss || metric == CurveMetric::GradientNorm)
      variants.back().options.values["--log"] = "";
  }
  return variants;
}

FigureFactory buildCurvesFigure(const CurvesInput& input, const FigureOptions& options,
                                const ExecutionContext& context) {
  const CurveOptions curveOptions{
      options.parseChoice("--measure", kCurveMetricKeys, CurveMetric::ValidationGap),
      options.parseChoice("--against", kXAxisKeys, XAxis::Step), options.parseReal("--smoothing", 0, 0, 1),
      !options.has("--each-seed"), !options.has("--no-references")};
  const bool isLogarithmic = options.has("--log");
  if (isLogarithmic && isReward(curveOptions.metric))
    throw InputError("--log: cannot be used with a reward, which is negative");
  const std::string_view yLabel = getEnumName(kCurveMetricNames, curveOptions.metric);
  SweepSeries curves;
  if (input.sweep) {
    const SweepSlice slice = input.sweep->selectSlice(options);
    curves = computeSweepCurves(input.sweep->directory, slice, *readHistory(*input.sweep, context),
                                SweepInput::parseGroupKey(slice, options), curveOptions, context);
  } else {
    for (const char* name : {"--group-by", "--only"}) {
      if (options.has(name)) throw InputError("{}: needs one sweep as RUNS", name);
    }
    curves.series = computeCurveSeries(input.runs, curveOptions, kMaxPlottedPointCount, context);
  }
  if (curves.series.empty()) throw InputError("none of the runs has a {}", yLabel);
  return [=, curves = std::move(curves)] {
    const auto plot = std::make_shared<OverlayPlot>();
    plot->setSeries(curves.series, toQString(getEnumName(kXAxisNames, curveOptions.xAxis)), toQString(yLabel),
                    isLogarithmic);
    Figure figure = attachOwner(plot, plot->makeFigure({}, {}));
    figure.note = (figure.note + ' ' + curves.note).trimmed();
    return figure;
  };
}

FigureFactory buildRewardFigure(const RunInput& input, const FigureOptions& /*options*/,
                                const ExecutionContext& context) {
  std::vector<RewardPlot::StreamedCurve> curves;
  for (const CurveMetric metric : {CurveMetric::TrainReward, CurveMetric::ValidationReward}) {
    const CurveSource source = selectCurve(input.rows, input.directory.getPlan(), metric, XAxis::Step);
    curves.push_back({source, collectCurve(source, kMaxPlottedPointCount, context.stopToken).mean});
  }
  if (curves.front().points.isEmpty())
    throw InputError("{}: the run has no training step yet", input.directory.getPath().string());
  return [input, curves = std::move(curves)] {
    const auto plot =
        std::make_shared<RewardPlot>(curves.front(), curves.back(), input.directory.getPlan(),
                                     input.findReferenceLengths(input.config.problem.cityCount));
    return attachOwner(plot, plot->makeFigure({}, toQString(input.directory.getLabel())));
  };
}

}  // namespace

FigureDefinition<CurvesInput> defineCurvesFigure() {
  return {
      .kind = "curves",
      .label = QObject::tr("Learning curves"),
      .help = "Learning curves, with bands over seeds and reference lines",
      .options = {{"--measure", "M", fmt::format("{} (validation-gap)", fmt::join(kCurveMetricKeys, ", "))},
                  {"--against", "A", fmt::format("{} (step)", fmt::join(kXAxisKeys, ", "))},
                  {"--smoothing", "FRACTION", "A moving average over this fraction of each curve (0)"},
                  {"--log", "", "Use a logarithmic y axis"},
                  {"--each-seed", "", "Draw a line for each seed, instead of their mean and range"},
                  {"--no-references", "", "Omit the reference lines"},
                  makeGroupByOption(),
                  makeOnlyOption()},
      .listExportVariants = listCurveVariants,
      .build = buildCurvesFigure};
}

FigureDefinition<RunInput> defineRewardFigure() {
  return {.kind = "reward",
          .label = QObject::tr("Reward"),
          .help = "A run's reward, as on the Train page",
          .build = buildRewardFigure};
}

FigureDefinition<RunInput> defineValidationToursFigure() {
  return {.kind = "validation-tours",
          .label = QObject::tr("Validation tours"),
          .help = "The best checkpoint's tours of the first validation instances",
          .getUnavailableReason =
              [](const RunInput& input) { return input.preview ? "" : "the run has no checkpoint yet"; },
          .listExportVariants = [](const RunInput&,
                                   const ExecutionContext&) { return std::vector<ExportVariant>{{"tours"}}; },
          .build =
              [](const RunInput& input, const FigureOptions&, const ExecutionContext&) {
                const Preview& preview = input.preview.value();
                const ReferenceLengths* lengths =
                    input.findReferenceLengths(preview.instances.front().cityCount);
                return makeConstantFactory(makeSceneFigure({}, toQString(input.directory.getLabel()),
                                                           makePreviewScenes(preview, lengths)));
              }};
}

}  // namespace tourlab::ui
