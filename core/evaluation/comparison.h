#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <algorithm>
#include "core/evaluation/evaluation.h"

namespace tourlab {

/// Where a comparison's reference lengths come from.
enum class ReferenceSource : std::uint8_t {
  Automatic,         ///< published optima or supplied tours, else `lk`; proven optima replace the last two
  AutomaticIfQuick,  ///< the same, but without `lk` if it would take about a second or more
  Lk,
  Exact,
  None,
  File,
};

inline ReferenceSource toReferenceSource(ReferenceSolver solver) {
  return solver == ReferenceSolver::Exact ? ReferenceSource::Exact : ReferenceSource::Lk;
}

struct ComparisonOptions {
  ReferenceSource referenceSource = ReferenceSource::Automatic;
  std::filesystem::path referencePath = {};  ///< for ReferenceSource::File
  /// If true, a method that rejects every instance is listed in `Comparison::errors`. If false, it throws
  /// InputError.
  bool skipsRejectingModels = false;
};

/// One method's result on one instance.
struct InstanceResult {
  double length = 0;
  double seconds = 0;
  std::string errorMessage = {};  ///< why the method cannot take the instance; empty if it solved it

  bool isSolved() const { return errorMessage.empty(); }
};

/// Every method's result on one instance.
struct InstanceRow {
  int sourceIndex = 0;
  std::string name = {};
  std::string label = {};  ///< from `Instance::formatLabel`
  int cityCount = 0;
  std::optional<Reference> reference = {};
  std::vector<InstanceResult> results = {};  ///< in the order of `Comparison::evaluations`

  bool isSolvedByAll() const { return std::ranges::all_of(results, &InstanceResult::isSolved); }
  /// nullopt without a reference, or if the method did not solve the instance.
  std::optional<double> computeGap(std::size_t evaluationIndex) const;
};

/// Several methods' results. `evaluations` and `references` cover only the instances that every method
/// solved, so that their means are comparable.
struct Comparison {
  std::vector<Evaluation> evaluations = {};  ///< in the order of the methods, with distinct names
  References references = {};
  std::vector<std::string> errors = {};
  /// For each evaluation of `runComparison`, the index of its method; they differ after a skipped model.
  std::vector<std::size_t> methodIndices = {};
  std::vector<InstanceRow> instanceRows = {};  ///< one for each instance of the input
};

/// Returns why `method` cannot take `instances[index]`; empty if it can.
std::string findRejectionReason(const Method& method, std::span<const Instance> instances, std::size_t index);

/// Throws InputError for a bad reference file, and Cancelled if a stop is requested.
References computeReferences(std::span<const Instance> instances, const ComparisonOptions& options,
                             const ExecutionContext& context);

/// The comparison behind `solve`, `compare`, the Compare page and the exports. It validates the methods and
/// the references before it evaluates any method. Throws InputError if no instance suits every method, and
/// Cancelled if a stop is requested.
Comparison runComparison(std::vector<Method> methods, std::span<const Instance> instances,
                         const ComparisonOptions& options, const ExecutionContext& context);

}  // namespace tourlab
