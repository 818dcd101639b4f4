#pragma once

#include <optional>
#include <vector>

#include "core/sweep/generalisation.h"
#include "core/sweep/sweep_history.h"
#include "ui/figures/curve_series.h"
#include "ui/models/sweep_slice.h"

/// The line plots of a sweep. Each series is a setting, or one value of a key on matched settings, with a
/// band over its seeds.
namespace tourlab::ui {

struct SweepSeries {
  std::vector<OverlayPlot::Series> series = {};
  std::vector<RunSet> runs = {};  ///< for each series that is not a reference line
  QString groupNote = {};         ///< on what the series average, and which are missing
  QString note = {};              ///< for a figure: `groupNote` with the training and any warning
};

/// Learning curves, with a line for nearest neighbour on each problem. Validation metrics come from
/// `history`, and the others are streamed from the runs.
SweepSeries computeSweepCurves(const SweepDirectory& sweep, const SweepSlice& slice,
                               const SweepHistory& history, std::optional<std::size_t> groupKey,
                               const CurveOptions& options, const ExecutionContext& context);

/// The gap against the number of cities, on one distribution.
SweepSeries computeGeneralisationSeries(const Generalisation& scores, const SweepSlice& slice,
                                        std::optional<std::size_t> groupKey, Distribution distribution);
void showGeneralisationSeries(OverlayPlot& plot, const SweepSeries& series, Distribution distribution);

}  // namespace tourlab::ui
