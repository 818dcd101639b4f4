#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "core/problem/instance.h"
#include "core/support/statistics.h"

namespace tourlab {

enum class AnalysisKind : std::uint8_t { Heads, Ablation, Errors, Sensitivity, Probe };
inline constexpr auto kAnalysisNames =
    std::to_array<std::string_view>({"heads", "ablation", "errors", "sensitivity", "probe"});

/// A mean over instances.
struct Measurement {
  static Measurement fromMean(std::string label, const RunningMean& mean) {
    return {std::move(label), mean.getMean(), mean.computeInterval95()};
  }

  /// Such as "6.12 ± 0.08", after multiplying both by `factor`.
  std::string format(int decimals, double factor = 1) const;

  std::string label = {};
  double mean = 0;
  std::optional<double> interval = {};  ///< the half-width of the 95% interval
};

/// Statistics of rows of attention weights. Each is averaged over an instance's rows, and then over
/// instances. A rank counts the candidates by their distance from the query city: the nearest is 1, and the
/// query itself is 0.
struct AttentionStatistics {
  RunningMean entropy;  ///< in nats
  RunningMean meanRank;
  RunningMean onNearest;
  RunningMean onOptimal;  ///< on the query's two neighbours in the reference tour
  RunningMean onFirst;    ///< on the tour's first city, or on a step encoder's destination token
};

enum class HeadKind : std::uint8_t { Nearest, Local, FirstCity, Global, Diffuse };
inline constexpr auto kHeadKindNames =
    std::to_array<std::string_view>({"nearest neighbour", "local", "first city", "global", "diffuse"});

struct HeadResult {
  /// The side of `map`, in cells. The query city is in the central one.
  static constexpr int kMapSide = 13;
  /// The side of a cell, in units of the mean spacing of uniform cities.
  static constexpr double kCellSize = 0.7;

  /// `AnalysisResult::methodDescription` states the rule.
  HeadKind classify() const;

  std::string view;
  int head = 1;
  AttentionStatistics measured = {};
  AttentionStatistics uniform = {};  ///< of equal weights on the same candidates
  /// The weight of a city at each offset from the query, divided by that under uniform attention. Rows run
  /// from north to south; NaN marks an offset that never occurred.
  std::vector<float> map = {};
};

/// The effect of disabling components, or of transforming the input, on greedy tours.
struct InterventionResult {
  std::string name;
  RunningMean gap = {};             ///< in percent
  RunningMean gapDifference = {};   ///< paired with the unchanged model and input, in percentage points
  RunningMean changedChoices = {};  ///< the fraction of the original tour's edges that the new tour lacks
  RunningMean changedTours = {};    ///< 1 for a tour with any such edge
  int mostAffectedIndex = 0;        ///< in the input: the instance whose gap rose most
  double maxGapDifference = -std::numeric_limits<double>::infinity();
};

inline constexpr auto kTransformationNames = std::to_array<std::string_view>(
    {"permutation", "rotation", "reflection", "translation", "scale", "first city"});

/// The decisions of one tour. Element i of each vector belongs to step i + 1.
struct InstanceErrors {
  int index = 0;  ///< in the input
  int sourceIndex = 0;
  std::string name = {};
  Tour tour = {};
  std::vector<int> bestCities = {};
  std::vector<double> regrets = {};
  std::vector<float> probabilities = {};  ///< of the chosen city; empty for imported tours
  std::vector<float> densities =
      {};  ///< around the current city, relative to uniform cities in the bounding box
  double bestLength = 0;
  bool isProven = false;

  double computeRegretPercent(std::size_t stepIndex) const {
    return bestLength > 0 ? 100 * regrets[stepIndex] / bestLength : 0;
  }
};

/// The decisions that have a value of some variable in one range.
struct ErrorBin {
  double meanVariable = 0;
  std::size_t decisionCount = 0;
  Measurement regretPercent = {};    ///< of one decision, relative to the best tour; its label is the range
  Measurement optimalFraction = {};  ///< of decisions without regret
};

struct Decision {
  std::shared_ptr<const InstanceErrors> instance;
  int step = 0;

  double computeRegretPercent() const { return instance->computeRegretPercent(step - 1); }
};

struct ErrorResult {
  std::vector<std::shared_ptr<const InstanceErrors>> instances = {};
  std::size_t provenCount = 0;
  RunningMean excessPercent = {};         ///< a tour's total regret
  RunningMean mistakeFraction = {};       ///< of a tour's decisions, those with regret
  std::vector<ErrorBin> byProgress = {};  ///< by the completed fraction of the tour
  std::vector<ErrorBin> byDensity = {};
  std::vector<ErrorBin> byProbability = {};
  std::vector<Decision> worstDecisions = {};  ///< in descending order
};

inline constexpr auto kProbeTargetNames =
    std::to_array<std::string_view>({"coordinates", "density", "convex hull", "optimal edges"});

/// R² on held-out instances.
struct ProbeResult {
  std::string layer;
  std::string target;
  RunningMean trained = {};
  RunningMean untrained = {};
};

/// One analysis of one model. Only the member that belongs to `kind` is filled.
struct AnalysisResult {
  AnalysisKind kind = AnalysisKind::Heads;
  std::string modelName = {};
  std::optional<std::int64_t> checkpointStep = {};
  std::string methodDescription = {};  ///< what the numbers mean
  std::size_t instanceCount = 0;       ///< those that have been measured
  int minCityCount = 0;                ///< of the instances that the analysis takes
  int maxCityCount = 0;
  std::vector<std::string> skippedInstances = {};  ///< one line for each reason

  std::vector<HeadResult> heads = {};
  std::vector<InterventionResult> interventions = {};  ///< of Ablation and Sensitivity; the first is `none`
  ErrorResult errors = {};
  std::vector<ProbeResult> probes = {};  ///< by layer, and within it by target

  /// The model's name, with any checkpoint step.
  std::string formatLabel() const;
  /// Such as "100 instances of 20 to 50 cities".
  std::string describeInstances() const;
};

}  // namespace tourlab
