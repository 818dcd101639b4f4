#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "core/analysis/analysis_results.h"
#include "core/evaluation/comparison.h"
#include "core/run/model_source.h"

namespace tourlab {

struct AnalysisOptions {
  /// The reference lengths of Ablation and Sensitivity, and the solver of the others' reference tours. With
  /// Exact, Errors proves every instance; with Lk it proves none.
  ComparisonOptions reference = {};
  /// With an automatic reference, Errors proves the instances of at most this size.
  int maxProvenCities = 50;
  /// For Ablation: the components that each row disables together. If it is empty, each component has a row.
  std::vector<std::vector<std::string>> ablations = {};
};

/// Receives the results so far, on the calling thread, a few times a second.
using AnalysisObserver = std::function<void(const AnalysisResult&)>;

/// Measures a policy's greedy tours of `instances`; Errors also takes the tours of any other method. It works
/// in batches, so its memory depends on the number of instances only through the result.
///
/// Instances that the method or the analysis cannot take are listed in the result. Throws InputError if none
/// remains, and Cancelled if stopped.
AnalysisResult runAnalysis(AnalysisKind kind, const Method& method, std::span<const Instance> instances,
                           const AnalysisOptions& options, const ExecutionContext& context,
                           const AnalysisObserver& observer = {});

/// What to analyse. It loads its model only when it runs, so a run's checkpoints are never in memory
/// together.
struct AnalysisSubject {
  static AnalysisSubject fromModel(const ModelSource& source);
  /// At most 12 step checkpoints of the run, spaced evenly in log(step). Throws InputError if it has fewer
  /// than 2.
  static std::vector<AnalysisSubject> fromCheckpoints(const std::filesystem::path& runDirectory);

  std::function<Method()> loadMethod;
  std::optional<std::int64_t> checkpointStep = {};
};

/// Runs the analysis on each subject in turn. `observer` receives the finished results, followed by the
/// partial one.
std::vector<AnalysisResult> runAnalyses(
    AnalysisKind kind, std::span<const AnalysisSubject> subjects, std::span<const Instance> instances,
    const AnalysisOptions& options, const ExecutionContext& context,
    const std::function<void(const std::vector<AnalysisResult>&)>& observer = {});

}  // namespace tourlab
