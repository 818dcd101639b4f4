#include "ui/figures/trace_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/run/model_source.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

// From step 1 to the whole tour, which is step 0.
std::vector<int> selectEvenSteps(int cityCount, int maxCount) {
  const int count = std::min(cityCount, maxCount);
  std::vector<int> steps;
  for (int i = 0; i + 1 < count; ++i)
    steps.push_back(1 + static_cast<int>(std::int64_t{i} * (cityCount - 1) / (count - 1)));
  steps.push_back(0);
  return steps;
}

QString formatFigureTitle(const ModelTrace& traced, int view) {
  return formatTraceLabel(traced) + ": " +
         (view == 0 ? tr("the probability of each next city")
                    : getViewTitle(computeOrderedAttention(traced.trace, 1).views.at(view)).toLower());
}

}  // namespace

StepAttention computeOrderedAttention(const Trace& trace, int step) {
  StepAttention attention = trace.computeCompactAttention(step);
  std::ranges::rotate(attention.views, attention.views.end() - 1);
  return attention;
}

std::string getViewKey(const AttentionView& view) {
  if (view.name.starts_with("layer")) return fmt::format("{}.{}", view.name, view.head);
  return view.name == "decoder" ? fmt::format("head{}", view.head) : view.name;
}

QString formatTraceLabel(const ModelTrace& traced) {
  return toQString(traced.modelName + ", " + traced.describeDecoding());
}

QString getViewTitle(const AttentionView& view) {
  if (view.name == "pointer") return tr("Output probabilities");
  if (view.name == "decoder") return tr("Head %1").arg(view.head);
  if (view.name.starts_with("layer"))
    return tr("Layer %1, head %2").arg(toQString(view.name).remove("layer")).arg(view.head);
  return toQString(view.name).replace("glimpse", tr("Glimpse "));
}

QString formatRegretValue(double regret) {
  constexpr int kMaxDecimalCount = 5;
  if (regret == std::floor(regret)) return formatLength(regret);
  return QLocale().toString(
      regret, 'f', std::clamp(2 - static_cast<int>(std::floor(std::log10(regret))), 0, kMaxDecimalCount));
}

QString formatRegret(const Regret& regret) {
  return (regret.isExact ? tr("Exact regret: %1") : tr("Estimated regret: %1"))
      .arg(formatLength(std::reduce(regret.stepRegrets.begin(), regret.stepRegrets.end())));
}

QString formatBriefLengthAndGap(double length, const std::optional<Reference>& reference) {
  return formatLength(length) +
         (reference ? " · " + formatPercent(computeGapPercent(length, reference->length), 2) : "");
}

QString formatLengthAndGap(double length, const std::optional<Reference>& reference) {
  const QString brief = formatBriefLengthAndGap(length, reference);
  return reference ? tr("%1 over %2").arg(brief, toQString(describeReferences({&*reference, 1}))) : brief;
}

void applyAttention(TourScene& scene, const StepAttention& attention, int view) {
  scene.weights = attention.views.at(view).weights;
  if (attention.tokens) scene.tokens = SceneTokens{*attention.tokens, attention.views[view].tokenWeights};
}

TourScene makeStepScene(TourScene cities, const ModelTrace& traced, int step, int view) {
  cities.tour = traced.getTour();
  cities.visitedCount = step;
  if (step > 0) applyAttention(cities, computeOrderedAttention(traced.trace, step), view);
  cities.caption =
      step > 0 ? tr("step %1").arg(formatCount(step)) : tr("length %1").arg(formatLength(traced.length));
  return cities;
}

std::vector<int> listHeadViews(const StepAttention& attention, int layer) {
  std::vector<int> views;
  for (int view = 1; view < std::ssize(attention.views); ++view) {
    if (!attention.tokens || attention.views[view].name == fmt::format("layer{}", layer))
      views.push_back(view);
  }
  return views;
}

std::vector<TourScene> makeHeadScenes(const TourScene& cities, const Tour& tour, int step,
                                      const StepAttention& attention, std::span<const int> views) {
  std::vector<TourScene> scenes;
  for (const int view : views) {
    TourScene& scene = scenes.emplace_back(cities);
    scene.tour = tour;
    scene.visitedCount = step;
    applyAttention(scene, attention, view);
    scene.isTokenDiagram = attention.tokens.has_value();
    if (scene.isTokenDiagram) scene.halfExtent = {1, 1};
    scene.caption = view == 0              ? tr("Output")
                    : scene.isTokenDiagram ? tr("Head %1").arg(attention.views[view].head)
                                           : getViewTitle(attention.views[view]);
  }
  shareWeightScale(scenes);
  return scenes;
}

QString formatHeadsTitle(const ModelTrace& traced, int step, int layer) {
  const QString title = tr("%1: step %2").arg(formatTraceLabel(traced), formatCount(step));
  return traced.trace.getModel().getConfig().model.isStepEncoder() ? title + tr(", layer %1").arg(layer)
                                                                   : title;
}

WeightMap makeLayerMap(const ModelTrace& traced, const StepAttention& attention) {
  return WeightMap::fromTokens(std::span(attention.views).subspan(1), attention.tokens.value(),
                               traced.instance,
                               static_cast<int>(traced.trace.getModel().getConfig().model.nearCityCount));
}

std::vector<TourScene> makeComponentScenes(const TourScene& cities,
                                           std::span<const PrincipalComponent> components) {
  constexpr double kMinVarianceFraction = 1e-9;
  std::vector<TourScene> scenes;
  for (const auto& [varianceFraction, scores] : components) {
    TourScene& scene = scenes.emplace_back(cities);
    scene.values = varianceFraction > kMinVarianceFraction ? scores : std::vector<float>(scores.size());
    scene.caption = tr("%1: %2").arg(scenes.size()).arg(formatPercent(100 * varianceFraction));
  }
  return scenes;
}

Figure makeStepStrip(const TourScene& cities, const ModelTrace& traced, int view, std::vector<int> steps) {
  constexpr int kPanelCount = 6;
  if (steps.empty()) steps = selectEvenSteps(traced.instance->cityCount, kPanelCount);
  std::vector<TourScene> scenes;
  for (const int step : steps) scenes.push_back(makeStepScene(cities, traced, step, view));
  return makeSceneFigure({}, formatFigureTitle(traced, view), std::move(scenes));
}

Figure makeBuildingAnimation(const TourScene& cities, const std::shared_ptr<const ModelTrace>& traced,
                             int view, const Viewport& viewport) {
  constexpr int kMaxFrameCount = 150;
  const std::vector<int> steps = selectEvenSteps(traced->instance->cityCount, kMaxFrameCount);
  return makeSceneAnimation(
      {}, formatFigureTitle(*traced, view), static_cast<int>(steps.size()),
      [=](int frame) { return makeStepScene(cities, *traced, steps[frame], view); }, viewport);
}

Figure makeProgressAnimation(const TourScene& cities, const RunDirectory& run,
                             const std::optional<Reference>& reference) {
  const std::vector<std::int64_t> steps = run.listCheckpointSteps();
  const auto makeScene = [=](int frame) {
    const bool isBest = frame == std::ssize(steps);
    const Model model =
        ModelSource::fromRun(run.getPath(), isBest ? std::nullopt : std::optional(steps[frame])).load().model;
    TourScene scene = cities;
    scene.tour = model.solve({cities.instance.get(), 1}, {}, {.requestedThreadCount = 1}).front();
    scene.caption = (isBest ? tr("the best checkpoint")
                            : tr("after %1").arg(formatCount(steps[frame], tr("step"), tr("steps")))) +
                    '\n' + formatLengthAndGap(computeTourLength(*scene.instance, scene.tour), reference);
    return scene;
  };
  return makeSceneAnimation({}, tr("%1, greedy").arg(toQString(run.getLabel())),
                            static_cast<int>(steps.size()) + 1, makeScene);
}

}  // namespace tourlab::ui
