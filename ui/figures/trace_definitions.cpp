// The registered figures of one model's decoding of one instance.

#include <sstream>

#include "ui/figures/registry.h"
#include "ui/figures/step_plot.h"
#include "ui/figures/trace_figures.h"
#include "ui/figures/weight_map.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"
#include "ui/models/cities.h"

namespace tourlab::ui {
namespace {

using TraceDefinition = FigureDefinition<TraceInput>;

// A proof beyond this size takes longer than all the other figures of an export.
constexpr int kDefaultMaxProofCities = 40;

bool isStepEncoder(const TraceInput& input) {
  return input.traced->trace.getModel().getConfig().model.isStepEncoder();
}

FigureOption makeViewOption() {
  return {"--view", "V",
          "pointer for the output probabilities, glimpse1…, head1…, or layer1.1… for a layer and a head "
          "(pointer)"};
}

FigureOption makeStepOption() { return {"--step", "S", "Step 1 chooses the second city (the middle step)"}; }

int parseView(const TraceInput& input, const FigureOptions& options) {
  std::vector<std::string> keys;
  for (const AttentionView& view : computeOrderedAttention(input.traced->trace, 1).views)
    keys.push_back(getViewKey(view));
  return options.parseChoice("--view", std::vector<std::string_view>(keys.begin(), keys.end()), 0);
}

int parseStep(const TraceInput& input, const FigureOptions& options) {
  const int cityCount = input.traced->instance->cityCount;
  return static_cast<int>(options.parseInteger("--step", cityCount / 2, 1, cityCount - 1));
}

std::vector<int> parseStepList(const TraceInput& input, const FigureOptions& options) {
  constexpr std::size_t kMaxStepCount = 60;
  const int maxStep = input.traced->instance->cityCount - 1;
  std::string text = options.getText("--steps");
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  std::vector<int> steps;
  for (std::string word; stream >> word;) {
    const std::int64_t step = parseInteger(word).value_or(-1);
    if (step < 0 || step > maxStep || steps.size() == kMaxStepCount)
      throw InputError("--steps: expected up to {} integers from 0 to {}", kMaxStepCount, maxStep);
    steps.push_back(static_cast<int>(step));
  }
  return steps;
}

std::string checkCityCount(const TraceInput& input, int maxCityCount) {
  const int cityCount = input.traced->instance->cityCount;
  return cityCount <= maxCityCount
             ? ""
             : fmt::format("this figure takes at most {} cities, got {}", maxCityCount, cityCount);
}

FigureFactory makeStepPlotFactory(StepPlot::Kind kind, const ModelTrace& traced, const QString& titleSuffix,
                                  std::vector<double> values, std::vector<double> estimates = {}) {
  return [kind, instance = traced.instance, title = formatTraceLabel(traced) + titleSuffix,
          values = std::move(values), estimates = std::move(estimates)] {
    return makeStepPlotFigure(kind, *instance, title, values, estimates);
  };
}

FigureFactory buildStepFigure(const TraceInput& input, const FigureOptions& options,
                              const ExecutionContext& /*context*/) {
  const ModelTrace& traced = *input.traced;
  const int step = parseStep(input, options);
  const int view = parseView(input, options);
  TourScene scene = makeStepScene(input.cities.copyWithDetails(input.showsCityNames), traced, step, view);
  scene.caption =
      tr("%1: %2\n%3 at step %4")
          .arg(formatTraceLabel(traced), formatLengthAndGap(traced.length, input.reference),
               getViewTitle(computeOrderedAttention(traced.trace, step).views.at(view)), formatCount(step));
  Viewport viewport{options.parseReal("--zoom", 1, 1, Viewport::kMaxZoom), {}};
  if (viewport.zoom > 1) viewport.centre = scene.getCityPoint(traced.getTour()[step - 1]);
  return makeConstantFactory(makeSceneFigure({}, {}, {scene}, 0, viewport));
}

FigureFactory buildHeadsFigure(const TraceInput& input, const FigureOptions& options,
                               const ExecutionContext& /*context*/) {
  const ModelTrace& traced = *input.traced;
  const int step = parseStep(input, options);
  const StepAttention attention = computeOrderedAttention(traced.trace, step);
  if (!attention.tokens && options.has("--layer"))
    throw InputError("--layer: requires a model with architecture step-encoder");
  const auto layer =
      static_cast<int>(options.parseInteger("--layer", countLayers(attention), 1, countLayers(attention)));
  std::vector<int> views = listHeadViews(attention, layer);
  views.insert(views.begin(), 0);
  return makeConstantFactory(
      makeSceneFigure({}, formatHeadsTitle(traced, step, layer),
                      makeHeadScenes(input.cities, traced.getTour(), step, attention, views)));
}

FigureFactory buildLayersFigure(const TraceInput& input, const FigureOptions& options,
                                const ExecutionContext& /*context*/) {
  const ModelTrace& traced = *input.traced;
  const int step = parseStep(input, options);
  return makeConstantFactory(
      makeLayerMap(traced, computeOrderedAttention(traced.trace, step))
          .makeFigure({}, tr("%1: step %2").arg(formatTraceLabel(traced), formatCount(step))));
}

FigureFactory buildStepMapFigure(const TraceInput& input, const FigureOptions& options,
                                 const ExecutionContext& context) {
  const ModelTrace& traced = *input.traced;
  const int view = parseView(input, options);
  const std::vector<AttentionView> views = computeOrderedAttention(traced.trace, 1).views;
  WeightGrid grid =
      computeStepGrid(traced.trace, getTraceViewIndex(view, views.size()), traced.getTour(), context);
  return makeConstantFactory(
      WeightMap::fromStepGrid(std::move(grid), traced.instance, traced.getTour())
          .makeFigure({}, formatTraceLabel(traced) + ": " + getViewTitle(views.at(view)).toLower()));
}

FigureFactory buildEncoderMapFigure(const TraceInput& input, const FigureOptions& options,
                                    const ExecutionContext& /*context*/) {
  const ModelTrace& traced = *input.traced;
  const Config& config = traced.trace.getModel().getConfig();
  const auto layer =
      static_cast<int>(options.parseInteger("--layer", 1, 1, config.model.getEncoderLayerCount()));
  const auto head = static_cast<int>(options.parseInteger("--head", 1, 1, config.model.heads));
  WeightGrid grid =
      computeEncoderGrid(traced.trace.computeEncoderAttention(layer).at(head - 1), traced.getTour());
  const QString title = tr("%1: encoder layer %2, head %3")
                            .arg(toQString(traced.modelName), QString::number(layer), QString::number(head));
  return makeConstantFactory(
      WeightMap::fromEncoderGrid(std::move(grid), traced.instance, traced.getTour()).makeFigure({}, title));
}

FigureFactory buildComponentsFigure(const TraceInput& input, const FigureOptions& options,
                                    const ExecutionContext& /*context*/) {
  const bool isEncoded = options.has("--encoded");
  const QString title = isEncoded ? tr("%1: principal components after the encoder")
                                  : tr("%1: principal components of the embedding");
  return makeConstantFactory(makeSceneFigure(
      {}, title.arg(toQString(input.traced->modelName)),
      makeComponentScenes(input.cities, input.traced->trace.computeComponents(isEncoded, kComponentCount))));
}

FigureFactory buildRegretFigure(const TraceInput& input, const FigureOptions& options,
                                const ExecutionContext& context) {
  const ModelTrace& traced = *input.traced;
  const bool triesProof =
      traced.instance->cityCount <=
      options.parseInteger("--max-proof-cities", kDefaultMaxProofCities, 0, kMaxRegretCities);
  const Regret regret = measureRegret(*traced.instance, traced.getTour(), {},
                                      triesProof ? Cities::kExactTimeLimitSeconds : 0, context);
  return makeStepPlotFactory(StepPlot::Kind::Regret, traced, ". " + formatRegret(regret), regret.stepRegrets);
}

}  // namespace

TraceDefinition defineStepFigure() {
  return {.kind = "step",
          .label = tr("Current step"),
          .help = "One decoding step with its attention",
          .options = {makeViewOption(),
                      makeStepOption(),
                      {"--zoom", "Z", "Magnify the map about the current city (1)"}},
          .build = buildStepFigure};
}

TraceDefinition defineStepStripFigure() {
  return {.kind = "steps",
          .label = tr("A strip of steps"),
          .help = "A strip of steps",
          .options = {makeViewOption(),
                      {"--steps", "A,B,C", "The steps; 0 is the whole tour (six, evenly spaced)"}},
          .build = [](const TraceInput& input, const FigureOptions& options, const ExecutionContext&) {
            return makeConstantFactory(makeStepStrip(input.cities, *input.traced, parseView(input, options),
                                                     parseStepList(input, options)));
          }};
}

TraceDefinition defineHeadsFigure() {
  return {.kind = "heads",
          .label = tr("Each glimpse or head"),
          .help = "Each glimpse or head at one step",
          .options = {makeStepOption(), {"--layer", "L", "A step encoder's layer, from 1 (the last)"}},
          .listExportVariants =
              [](const TraceInput& input, const ExecutionContext&) {
                // With a single view, it would repeat the step figure.
                return input.traced->trace.computeCompactAttention(1).views.size() > 1
                           ? std::vector<ExportVariant>{{"heads"}}
                           : std::vector<ExportVariant>();
              },
          .build = buildHeadsFigure};
}

TraceDefinition defineLayersFigure() {
  return {.kind = "layers",
          .label = tr("Heat map of the layers"),
          .help = "A step encoder's attention to its tokens at one step, for every layer and head",
          .options = {makeStepOption()},
          .getUnavailableReason =
              [](const TraceInput& input) {
                return isStepEncoder(input) ? "" : input.traced->modelName + ": is not a step encoder";
              },
          .build = buildLayersFigure};
}

TraceDefinition defineStepMapFigure() {
  return {.kind = "step-map",
          .label = tr("Heat map of the steps"),
          .help = "The heat map of steps and cities",
          .options = {makeViewOption()},
          .build = buildStepMapFigure};
}

TraceDefinition defineEncoderMapFigure() {
  return {.kind = "encoder-map",
          .label = tr("Heat map of the encoder"),
          .help = "The heat map of the encoder's attention",
          .options = {{"--layer", "L", "The layer, from 1 (1)"}, {"--head", "H", "The head, from 1 (1)"}},
          .getUnavailableReason =
              [](const TraceInput& input) {
                return input.traced->trace.getModel().getConfig().model.getEncoderLayerCount() > 0
                           ? ""
                           : input.traced->modelName + ": has no encoder layers";
              },
          .build = buildEncoderMapFigure};
}

TraceDefinition defineComponentsFigure() {
  return {.kind = "components",
          .label = tr("Principal components"),
          .help = "The principal components of the cities' vectors",
          .options = {{"--encoded", "", "Use the encoder's output instead of the embedding"}},
          .getUnavailableReason =
              [](const TraceInput& input) {
                return isStepEncoder(input)
                           ? input.traced->modelName + ": a step encoder has no vector for each city"
                           : "";
              },
          .build = buildComponentsFigure};
}

TraceDefinition defineRegretFigure() {
  return {
      .kind = "regret",
      .label = tr("Regret"),
      .help = "The regret of each step: how much it lengthened the best completion of the tour",
      .options = {{"--max-proof-cities", "N",
                   fmt::format("Try to prove the regret for up to N cities; beyond, estimate it ({})",
                               kDefaultMaxProofCities),
                   /*appliesToExport=*/true}},
      .getUnavailableReason = [](const TraceInput& input) { return checkCityCount(input, kMaxRegretCities); },
      .build = buildRegretFigure};
}

TraceDefinition defineEntropyFigure() {
  return {.kind = "entropy",
          .label = tr("Entropy"),
          .help = "The entropy of the policy at each step",
          .build = [](const TraceInput& input, const FigureOptions&, const ExecutionContext&) {
            return makeStepPlotFactory(StepPlot::Kind::Entropy, *input.traced, {},
                                       input.traced->trace.getEntropies());
          }};
}

TraceDefinition defineCriticFigure() {
  return {.kind = "critic",
          .label = tr("Critic estimate"),
          .help = "The remaining length at each step, and the critic's estimate",
          .getUnavailableReason =
              [](const TraceInput& input) {
                return input.traced->trace.getModel().getCritic() != nullptr
                           ? ""
                           : input.traced->modelName + ": has no critic";
              },
          .listExportVariants =
              [](const TraceInput&, const ExecutionContext&) {
                return std::vector<ExportVariant>{{"length-left"}};
              },
          .build =
              [](const TraceInput& input, const FigureOptions&, const ExecutionContext&) {
                const ModelTrace& traced = *input.traced;
                return makeStepPlotFactory(StepPlot::Kind::Critic, traced, {},
                                           computeRemainingLengths(*traced.instance, traced.getTour()),
                                           traced.trace.computeCriticEstimates());
              }};
}

TraceDefinition defineBuildingAnimation() {
  return {.kind = "building",
          .label = tr("Animation of the decoding"),
          .help = "Animation: the tour being built, with its attention",
          .isAnimation = true,
          .options = {makeViewOption()},
          .build = [](const TraceInput& input, const FigureOptions& options, const ExecutionContext&) {
            return makeConstantFactory(
                makeBuildingAnimation(input.cities.copyWithDetails(input.showsCityNames), input.traced,
                                      parseView(input, options), input.viewport));
          }};
}

TraceDefinition defineProgressAnimation() {
  return {.kind = "progress",
          .label = tr("Animation of the training progress"),
          .help = "Animation: the tour of each of a run's checkpoints",
          .isAnimation = true,
          .getUnavailableReason =
              [](const TraceInput& input) {
                constexpr int kMaxCityCount = 2000;  // every frame decodes the whole instance
                return input.run ? checkCityCount(input, kMaxCityCount)
                                 : "--model: must be a run directory for this figure";
              },
          .build =
              [](const TraceInput& input, const FigureOptions&, const ExecutionContext&) {
                return makeConstantFactory(makeProgressAnimation(
                    input.cities.copyWithDetails(input.showsCityNames), input.run.value(), input.reference));
              }};
}

}  // namespace tourlab::ui
