#include "core/evaluation/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <numeric>
#include "core/evaluation/reference_file.h"
#include "core/neural/requirements.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// Whether `lk` takes well under a second.
bool isQuickToSolve(std::span<const Instance> instances) {
  constexpr double kMaxPairCount = 1e6;
  double pairCount = 0;
  for (const Instance& instance : instances) pairCount += std::pow(std::max(instance.cityCount, 20), 2);
  return pairCount <= kMaxPairCount;
}

// The shortest suffix of `path` that no other element of `paths` ends with.
std::string findUniqueSuffix(const fs::path& path, const std::set<fs::path>& paths) {
  std::string suffix;
  for (fs::path rest = path; rest.has_relative_path(); rest = rest.parent_path()) {
    suffix = fmt::format("/{}{}", rest.filename().string(), suffix);
    const auto hasSuffix = [&](const fs::path& other) { return other.string().ends_with(suffix); };
    if (std::ranges::count_if(paths, hasSuffix) == 1) return suffix.substr(1);
  }
  return path.string();
}

// Models with one name and different paths become "a/run" and "b/run", or "label [run1]" and "label [run2]".
void disambiguateModelNames(std::vector<Method>& methods) {
  std::map<std::string, std::set<fs::path>> pathsByName;
  for (const Method& method : methods) {
    if (const auto* policy = std::get_if<PolicyMethod>(&method))
      pathsByName[policy->modelName].insert(policy->modelPath.empty() ? fs::path()
                                                                      : normalisePath(policy->modelPath));
  }
  for (Method& method : methods) {
    auto* policy = std::get_if<PolicyMethod>(&method);
    if (policy == nullptr || policy->modelPath.empty() || pathsByName[policy->modelName].size() == 1)
      continue;
    const fs::path suffix =
        findUniqueSuffix(normalisePath(policy->modelPath), pathsByName[policy->modelName]);
    const bool isNamedAfterPath =
        suffix.has_parent_path() && policy->modelName.starts_with(suffix.stem().string());
    policy->modelName = isNamedAfterPath ? (suffix.parent_path() / policy->modelName).string()
                                         : fmt::format("{} [{}]", policy->modelName, suffix.string());
  }
}

template <class Value>
void keepElements(std::vector<Value>& values, const std::vector<bool>& isKept) {
  std::vector<Value> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (isKept[i]) kept.push_back(std::move(values[i]));
  }
  values = std::move(kept);
}

// Appends a result to each row, which is still without a length. Throws InputError if the method takes no
// instance.
void addResults(const Method& method, std::span<const Instance> instances, std::vector<InstanceRow>& rows) {
  std::vector<InstanceResult> results(instances.size());
  for (std::size_t i = 0; i < instances.size(); ++i)
    results[i].errorMessage = findRejectionReason(method, instances, i);
  if (std::ranges::none_of(results, &InstanceResult::isSolved)) {
    const auto* policy = std::get_if<PolicyMethod>(&method);
    throw InputError("{}: {}", policy != nullptr ? policy->modelName : formatMethodName(method),
                     results.front().errorMessage);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].results.push_back(std::move(results[i]));
}

// Evaluates the method of column `column` on the instances that it takes, and stores its results in `rows`.
// The result covers only the instances that every method takes.
Evaluation evaluateColumn(Method method, std::size_t column, std::span<const Instance> instances,
                          std::vector<InstanceRow>& rows, const ExecutionContext& context) {
  std::vector<bool> isTaken;
  std::vector<bool> isCommon;
  for (const InstanceRow& row : rows) {
    isTaken.push_back(row.results[column].isSolved());
    if (isTaken.back()) isCommon.push_back(row.isSolvedByAll());
  }
  std::vector<Instance> subset;
  if (isCommon.size() < instances.size()) {
    subset.assign(instances.begin(), instances.end());
    keepElements(subset, isTaken);
    instances = subset;
    if (auto* imported = std::get_if<ImportedTours>(&method)) keepElements(imported->tours, isTaken);
  }
  Evaluation evaluation = evaluateMethod(method, instances, context);
  for (std::size_t i = 0, solvedCount = 0; i < rows.size(); ++i) {
    if (!isTaken[i]) continue;
    rows[i].results[column] = {evaluation.solutions[solvedCount].length, evaluation.seconds[solvedCount]};
    ++solvedCount;
  }
  const auto sumSeconds = [&] { return std::reduce(evaluation.seconds.begin(), evaluation.seconds.end()); };
  const double totalSeconds = sumSeconds();
  keepElements(evaluation.solutions, isCommon);
  keepElements(evaluation.seconds, isCommon);
  keepElements(evaluation.instanceNames, isCommon);
  keepElements(evaluation.sourceIndices, isCommon);
  if (totalSeconds > 0) evaluation.wallSeconds *= sumSeconds() / totalSeconds;
  return evaluation;
}

}  // namespace

std::optional<double> InstanceRow::computeGap(std::size_t evaluationIndex) const {
  if (!reference || !results[evaluationIndex].isSolved()) return std::nullopt;
  return computeGapPercent(results[evaluationIndex].length, reference->length);
}

std::string findRejectionReason(const Method& method, std::span<const Instance> instances,
                                std::size_t index) {
  if (const auto* imported = std::get_if<ImportedTours>(&method))
    return imported->tours.at(index).empty() ? "there is no tour of this instance" : "";
  try {
    if (const auto* policy = std::get_if<PolicyMethod>(&method))
      checkPolicyInput(policy->model.getConfig().model, instances[index]);
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

References computeReferences(std::span<const Instance> instances, const ComparisonOptions& options,
                             const ExecutionContext& context) {
  switch (options.referenceSource) {
    case ReferenceSource::Automatic:
    case ReferenceSource::AutomaticIfQuick:
      if (References known = findKnownReferences(instances); !known.empty()) return known;
      if (options.referenceSource == ReferenceSource::AutomaticIfQuick && !isQuickToSolve(instances))
        return {};
      [[fallthrough]];
    case ReferenceSource::Lk:
      return solveReferences(instances, ReferenceSolver::Lk, context);
    case ReferenceSource::Exact:
      return solveReferences(instances, ReferenceSolver::Exact, context);
    case ReferenceSource::File:
      return readReferenceFile(options.referencePath, instances);
    case ReferenceSource::None:
      break;
  }
  return {};
}

Comparison runComparison(std::vector<Method> methods, std::span<const Instance> instances,
                         const ComparisonOptions& options, const ExecutionContext& context) {
  Comparison comparison;
  disambiguateModelNames(methods);
  std::vector<InstanceRow>& rows = comparison.instanceRows;
  for (const Instance& instance : instances)
    rows.push_back({instance.sourceIndex, instance.sourceName, instance.formatLabel(), instance.cityCount});
  for (std::size_t i = 0; i < methods.size(); ++i) {
    try {
      addResults(methods[i], instances, rows);
      comparison.methodIndices.push_back(i);
    } catch (const InputError& error) {
      if (!options.skipsRejectingModels) throw;
      comparison.errors.emplace_back(error.what());
    }
  }

  std::vector<bool> isCommon(rows.size());
  std::transform(rows.begin(), rows.end(), isCommon.begin(), std::mem_fn(&InstanceRow::isSolvedByAll));
  if (std::ranges::count(isCommon, true) == 0)
    throw InputError("no instance can be solved by every method; compare fewer methods");

  const std::size_t partCount = comparison.methodIndices.size() + 1;
  const bool adoptsProofs = options.referenceSource == ReferenceSource::Automatic ||
                            options.referenceSource == ReferenceSource::AutomaticIfQuick;
  comparison.references = computeReferences(instances, options, context.makePartContext(0, partCount));
  for (std::size_t i = 0; i < comparison.references.size(); ++i) rows[i].reference = comparison.references[i];
  keepElements(comparison.references, isCommon);
  std::map<std::string, int> countsByName;
  for (const std::size_t index : comparison.methodIndices) {
    Evaluation evaluation =
        evaluateColumn(std::move(methods[index]), comparison.evaluations.size(), instances, rows,
                       context.makePartContext(comparison.evaluations.size() + 1, partCount));
    if (const int count = ++countsByName[evaluation.method]; count > 1)
      evaluation.method += fmt::format(" #{}", count);
    if (adoptsProofs) applyProvenOptima(evaluation, comparison.references);
    comparison.evaluations.push_back(std::move(evaluation));
  }
  for (std::size_t i = 0, commonCount = 0; i < rows.size() && !comparison.references.empty(); ++i) {
    if (isCommon[i]) rows[i].reference = comparison.references[commonCount++];
  }
  return comparison;
}

}  // namespace tourlab
