#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>
#include "core/analysis/model_analysis.h"

namespace tourlab {

/// Consecutive usable instances of the input, with the analysed method's tours.
struct AnalysisBatch {
  std::vector<Instance> instances;
  std::vector<int> indices;  ///< in the input
  std::vector<Tour> tours;
};

/// The arguments of every analyser. They outlive it.
struct AnalyserContext {
  const Model* model;  ///< null only for Errors
  const AnalysisOptions& options;
  std::span<const Instance> instances;  ///< the whole input
  std::span<const int> usableIndices;
};

/// The implementation of one AnalysisKind, which `runAnalysis` drives.
class Analyser {
 public:
  virtual ~Analyser() = default;

  virtual void addBatch(const AnalysisBatch& batch, const ExecutionContext& context) = 0;

  /// After the last batch: improves a few of the results. Returns the fraction of that work that is complete.
  virtual double refineResults(const ExecutionContext& /*context*/) { return 1; }

  /// Sets `methodDescription` and its kind's member. It may lower `instanceCount`.
  virtual void writeResult(AnalysisResult& result) const = 0;
};

std::unique_ptr<Analyser> makeHeadAnalyser(const AnalyserContext& context);
std::unique_ptr<Analyser> makeAblationAnalyser(const AnalyserContext& context);
std::unique_ptr<Analyser> makeErrorAnalyser(const AnalyserContext& context);
std::unique_ptr<Analyser> makeSensitivityAnalyser(const AnalyserContext& context);
std::unique_ptr<Analyser> makeProbeAnalyser(const AnalyserContext& context);

/// Returns the tour whose edges count as optimal. It does not depend on the analysed model.
Tour findReferenceTour(const Instance& instance, const AnalysisOptions& options, const std::stop_token& stop);
/// A sentence that says what `findReferenceTour` returns.
std::string describeReferenceTours(const AnalysisOptions& options);

/// Returns each city's `count` nearest others, or all if there are fewer, nearest first.
std::vector<std::vector<int>> findNearestCities(const Instance& instance, int count);

/// Returns the density of cities around each city, from its 5 nearest neighbours, as a multiple of that of
/// uniform cities in the bounding square.
std::vector<float> computeLocalDensities(const Instance& instance);

}  // namespace tourlab
