#pragma once

#include <memory>
#include <vector>

#include "core/evaluation/comparison.h"
#include "ui/figures/chart.h"
#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// A point for each instance that both methods solved: the gap, or else the length, of evaluation `yIndex`
/// against that of `xIndex`. A point's `id` is its index in `instanceRows`.
ChartData makeScatterChart(const Comparison& comparison, std::size_t xIndex, std::size_t yIndex);

/// Each method's tour of `instance`, which is at `instanceIndex` among the instances that were compared.
std::vector<TourScene> makeComparisonScenes(const Comparison& comparison,
                                            const std::shared_ptr<const Instance>& instance,
                                            std::size_t instanceIndex);

}  // namespace tourlab::ui
