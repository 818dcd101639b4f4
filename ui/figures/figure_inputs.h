#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/analysis/analysis_results.h"
#include "core/evaluation/comparison.h"
#include "core/formats/dataset.h"
#include "core/sweep/sweep_directory.h"
#include "core/sweep/sweep_history.h"
#include "ui/figures/figure_options.h"
#include "ui/graphics/tour_scene.h"
#include "ui/models/inspection.h"
#include "ui/models/run_curves.h"
#include "ui/models/run_record.h"
#include "ui/models/sweep_slice.h"

/// The data that registered figures are built from. Pages, `tourlab figure` and `tourlab export` each supply
/// these types. They hold only values, so that a figure can be built on any thread.
namespace tourlab::ui {

/// One run.
struct RunInput {
  /// Validates the run. Throws InputError if it is invalid or has no step yet.
  static RunInput load(const std::filesystem::path& path, const ExecutionContext& context);
  static RunInput fromRecord(const RunRecord& record);

  const ReferenceLengths* findReferenceLengths(std::int64_t cityCount) const;

  RunDirectory directory;
  MetricsSource rows;
  Config config;  ///< at the last step
  std::vector<ReferenceLengths> referenceLengths = {};
  std::optional<Preview> preview = {};
  std::optional<RunResult> result = {};
};

/// Some or all of a sweep's runs.
struct SweepInput {
  /// Validates the sweep. Throws InputError if it is invalid.
  static SweepInput load(const std::filesystem::path& path);

  /// Applies the options --outcome and --only. Throws InputError if they are invalid.
  SweepSlice selectSlice(const FigureOptions& options) const;
  /// The key that --group-by names; none for a series for each setting.
  static std::optional<std::size_t> parseGroupKey(const SweepSlice& slice, const FigureOptions& options);

  QString title;
  SweepSlice slice;
  SweepDirectory directory;
  std::shared_ptr<const SweepHistory> history = {};  ///< if null, a figure that needs it reads it
};

/// The options of `SweepInput::selectSlice` and `SweepInput::parseGroupKey`.
FigureOption makeOutcomeOption();
FigureOption makeOnlyOption();
FigureOption makeGroupByOption();

/// Runs whose learning curves are overlaid.
struct CurvesInput {
  /// One sweep, or any runs and sweeps, whose runs are then treated as separate runs.
  static CurvesInput load(std::span<const std::filesystem::path> paths, const ExecutionContext& context);

  std::vector<RunMetrics> runs;
  std::optional<SweepInput> sweep = {};  ///< in place of `runs`
};

/// Several methods' tours of one instance.
struct ToursInput {
  QString title;
  std::shared_ptr<const Comparison> comparison;
  std::shared_ptr<const Instance> instance;
  std::size_t instanceIndex = 0;  ///< of `instance` among the instances that were compared
};

/// Several methods' results on a set of instances.
struct ComparisonInput {
  QString title;
  std::shared_ptr<const Comparison> comparison;
};

/// One model's decoding of one instance, which has at least two cities.
struct TraceInput {
  /// Decodes greedily. Throws InputError if the instance has fewer than two cities.
  static TraceInput decode(const NamedModel& model, const std::shared_ptr<const Instance>& instance,
                           const std::optional<Reference>& reference, const ExecutionContext& context);

  std::shared_ptr<const ModelTrace> traced;
  std::optional<Reference> reference;
  TourScene cities;                      ///< the scene that each panel starts from
  std::optional<RunDirectory> run = {};  ///< the model's run, if it has one
  bool showsCityNames = true;
  Viewport viewport = {};
};

/// One analysis of one or more models, or of a run's checkpoints.
struct AnalysisInput {
  std::shared_ptr<const std::vector<AnalysisResult>> results;
  std::shared_ptr<const Dataset> dataset;
};

using FigureInput =
    std::variant<RunInput, CurvesInput, ToursInput, ComparisonInput, TraceInput, SweepInput, AnalysisInput>;

/// The run or sweep directories from which `tourlab figure` loads the same input; empty if there are none.
std::vector<std::filesystem::path> listInputDirectories(const FigureInput& input);

}  // namespace tourlab::ui
