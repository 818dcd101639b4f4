#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>
#include "core/formats/dataset.h"
#include "ui/figures/chart.h"
#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

// `results` are of one kind, and not empty.

/// One chart of an analysis. `key` is its value of --plot.
struct AnalysisChart {
  std::string key;
  ChartData data;
};

/// The charts of `results`; none for the heads of models that are not checkpoints. In the charts of ablation
/// and sensitivity, a series belongs to a result, and a point's `id` is its index in `interventions`.
std::vector<AnalysisChart> makeAnalysisCharts(std::span<const AnalysisResult> results);

/// A small picture of each of the worst decisions, with the chosen and the best edge.
std::vector<TourScene> makeDecisionScenes(const ErrorResult& errors,
                                          const std::shared_ptr<const Dataset>& dataset,
                                          std::size_t maxCount);

}  // namespace tourlab::ui
