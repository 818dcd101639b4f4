#pragma once

#include <QString>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ui/figures/figure_inputs.h"
#include "ui/figures/interval_plots.h"
#include "ui/figures/parallel_coordinates.h"
#include "ui/figures/sweep_series.h"

namespace tourlab::ui {

enum class SweepTab : std::uint8_t { Curves, Pivot, Effects, Parallel, Time, Generalisation, Study };

/// The selections of the Sweep page. Keys are names, so that they can be stored; an unknown one selects the
/// default.
struct SweepSelection {
  static constexpr const char* kEachSetting = "setting";
  static constexpr const char* kNoKey = "none";

  SweepTab tab = SweepTab::Curves;
  SweepMetric metric = SweepMetric::TestGap;
  QString filter = {};  ///< as for `filterRuns`
  QString groupKey = {};
  QString rowKey = {};
  QString columnKey = {};
  QString distribution = {};
  bool listsRuns = false;  ///< whether the table has a row for each run, and not each setting
  ParallelCoordinates::Brushes brushes = {};
};

/// All that the Sweep page shows. Of the tabs, only the selected one is computed.
struct SweepAnalysis {
  /// On any thread. `input` has all runs, and no history until that has been read.
  static SweepAnalysis compute(const SweepInput& input, SweepSelection selection,
                               const ExecutionContext& context);

  SweepSelection selection;  ///< with the defaults filled in
  SweepSlice slice;          ///< the runs that pass the filter and the brushes
  ParallelCoordinates parallel;
  std::size_t unbrushedRunCount = 0;
  QStringList keys = {};  ///< those that vary in the slice

  std::vector<AxisConclusion> conclusions = {};
  QString bestSettings = {};
  QString improvingWarning = {};
  ResultTable table = {};
  std::vector<RunSet> tableRows = {};

  SweepSeries series = {};  ///< the learning curves, or the gaps against size
  std::optional<Pivot> pivot = {};
  IntervalMeans means = {};
  Generalisation generalisation = {};
  std::vector<ResultTable> tabTables = {};  ///< the study's tables, or that of `generalisation`
};

}  // namespace tourlab::ui
