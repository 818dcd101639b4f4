#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/evaluation/references.h"
#include "core/neural/model.h"

namespace tourlab {

struct SolverMethod {
  Solver solver = Solver::Lk;
  double timeLimitSeconds = 0;  ///< the time limit for each instance; 0 means none
};

struct PolicyMethod {
  std::string modelName;
  Model model;
  DecodeOptions decode = {};
  bool usesLocalSearch = false;
  std::filesystem::path modelPath = {};  ///< distinguishes models with equal names; empty for a bundled one
};

/// Tours that were read from a file. They are measured like any other method's.
struct ImportedTours {
  std::string name;
  std::vector<Tour> tours;  ///< one for each instance; empty if the file has none for it
};

using Method = std::variant<SolverMethod, PolicyMethod, ImportedTours>;

/// The label of a result: the solver's name, or the model's name with its decoding and local search.
std::string formatMethodName(const Method& method);

/// One method's results on a set.
struct Evaluation {
  std::string method;
  std::vector<Solution> solutions;
  /// For a solver, each instance's time on one thread. A policy solves a batch on all its threads, so its
  /// wall time is divided equally among the instances.
  std::vector<double> seconds;
  std::vector<std::string> instanceNames = {};  ///< each instance's `Instance::sourceName`
  std::vector<int> sourceIndices = {};          ///< each instance's `Instance::sourceIndex`
  double wallSeconds = 0;
  bool isPolicy = false;
};

/// Throws Cancelled if a stop is requested, and InputError if a policy rejects an instance.
Evaluation evaluateMethod(const Method& method, std::span<const Instance> instances,
                          const ExecutionContext& context);

/// Replaces non-optimal references by the optima that `evaluation` proved. Empty `references` are filled only
/// if it proved every instance.
void applyProvenOptima(const Evaluation& evaluation, References& references);

struct EvaluationSummary {
  double meanLength = 0;
  std::vector<double> gaps = {};  ///< in percent; empty without references
  std::optional<double> meanGap = {};
  std::optional<double> gapInterval = {};  ///< the half-width of the mean's 95% interval
};

EvaluationSummary summariseEvaluation(const Evaluation& evaluation, const References& references);

/// How much longer one method's tours are than another's, on the same instances.
struct PairedDifference {
  double mean = 0;                      ///< of the gaps, in percentage points
  std::optional<double> interval = {};  ///< the half-width of its 95% interval

  bool isSignificant() const { return interval && std::abs(mean) > *interval; }
};

/// The baseline of the paired differences: the policy with the shortest mean tour, or the best solver if
/// there is no policy.
const Evaluation& findBaseline(std::span<const Evaluation> evaluations);

/// Both summaries must have gaps.
PairedDifference computePairedDifference(const EvaluationSummary& summary, const EvaluationSummary& baseline);

}  // namespace tourlab
