#pragma once

#include "core/analysis/regret.h"
#include "core/evaluation/references.h"
#include "core/run/run_directory.h"
#include "ui/figures/scene_figure.h"
#include "ui/figures/weight_map.h"
#include "ui/models/inspection.h"

/// Scenes and figures of a trace, shared by the Inspect page and the registered figures. `cities` is the
/// scene that each starts from, and `view` is an index into `computeOrderedAttention`.
namespace tourlab::ui {

/// The number of principal components that are shown.
inline constexpr int kComponentCount = 4;

/// The trace's attention at `step`, with the output probabilities moved to the front of the views.
StepAttention computeOrderedAttention(const Trace& trace, int step);
/// Converts an index into `computeOrderedAttention` to the trace's own order, for `count` views.
inline std::size_t getTraceViewIndex(int view, std::size_t count) { return (view + count - 1) % count; }
/// The value of --view that selects it.
std::string getViewKey(const AttentionView& view);
/// Such as "general (taught), greedy".
QString formatTraceLabel(const ModelTrace& traced);
/// Three significant digits, or all the digits of a larger integer part.
QString formatRegretValue(double regret);
/// Such as "Exact regret: 0.31".
QString formatRegret(const Regret& regret);
/// Such as "Output probabilities", "Head 2" or "Layer 3, head 1".
QString getViewTitle(const AttentionView& view);
/// Such as "7,913 · 4.92% over the published optimum".
QString formatLengthAndGap(double length, const std::optional<Reference>& reference);
/// The same without the reference's name.
QString formatBriefLengthAndGap(double length, const std::optional<Reference>& reference);

/// Sets the scene's weights or tokens to those of `attention.views[view]`.
void applyAttention(TourScene& scene, const StepAttention& attention, int view);
/// Step 0 is the whole tour.
TourScene makeStepScene(TourScene cities, const ModelTrace& traced, int step, int view);
/// The number of a step encoder's layers.
inline int countLayers(const StepAttention& attention) {
  return static_cast<int>(attention.views.size() - 1) / attention.views.back().head;
}
/// The indices of the glimpses or heads; for a step encoder, of the heads of `layer`, which counts from 1.
std::vector<int> listHeadViews(const StepAttention& attention, int layer);
/// A small scene for each of `views`, on one scale. A step encoder's are token diagrams.
std::vector<TourScene> makeHeadScenes(const TourScene& cities, const Tour& tour, int step,
                                      const StepAttention& attention, std::span<const int> views);
/// Such as "general (taught), greedy: step 7, layer 10".
QString formatHeadsTitle(const ModelTrace& traced, int step, int layer);
/// The attention of a step encoder's layers and heads to its tokens.
WeightMap makeLayerMap(const ModelTrace& traced, const StepAttention& attention);
std::vector<TourScene> makeComponentScenes(const TourScene& cities,
                                           std::span<const PrincipalComponent> components);

/// If `steps` is empty, it shows six evenly spaced steps, the last of which is the whole tour.
Figure makeStepStrip(const TourScene& cities, const ModelTrace& traced, int view,
                     std::vector<int> steps = {});
/// One frame for each step, or 150 evenly spaced frames for a longer tour.
Figure makeBuildingAnimation(const TourScene& cities, const std::shared_ptr<const ModelTrace>& traced,
                             int view, const Viewport& viewport = {});
/// The greedy tour of each of the run's step checkpoints, and then of its best.
Figure makeProgressAnimation(const TourScene& cities, const RunDirectory& run,
                             const std::optional<Reference>& reference);

}  // namespace tourlab::ui
