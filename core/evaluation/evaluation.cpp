#include "core/evaluation/evaluation.h"

#include "core/support/names.h"
#include "core/support/statistics.h"
#include "core/support/stopwatch.h"

namespace tourlab {

std::string formatMethodName(const Method& method) {
  if (const auto* policy = std::get_if<PolicyMethod>(&method))
    return policy->modelName + " " + policy->decode.formatLabel() +
           (policy->usesLocalSearch ? " + polish" : "");
  if (const auto* imported = std::get_if<ImportedTours>(&method)) return imported->name;
  return std::string(getEnumName(kSolverNames, std::get<SolverMethod>(method).solver));
}

Evaluation evaluateMethod(const Method& method, std::span<const Instance> instances,
                          const ExecutionContext& context) {
  Evaluation result{formatMethodName(method), std::vector<Solution>(instances.size()),
                    std::vector<double>(instances.size())};
  for (const Instance& instance : instances) {
    result.instanceNames.push_back(instance.sourceName);
    result.sourceIndices.push_back(instance.sourceIndex);
  }
  const Stopwatch wall;
  if (const auto* policy = std::get_if<PolicyMethod>(&method)) {
    result.isPolicy = true;
    std::vector<Tour> tours = policy->model.solve(instances, policy->decode, context);
    if (policy->usesLocalSearch) {
      forEachInParallel(tours.size(), {context.requestedThreadCount, context.stopToken}, [&](std::size_t i) {
        tours[i] = improveTour(instances[i], tours[i], context.stopToken);
      });
    }
    std::ranges::fill(result.seconds, wall.getElapsedSeconds() / static_cast<double>(instances.size()));
    for (std::size_t i = 0; i < tours.size(); ++i) {
      const double length = computeTourLength(instances[i], tours[i]);
      result.solutions[i] = {std::move(tours[i]), length};
    }
  } else if (const auto* imported = std::get_if<ImportedTours>(&method)) {
    for (std::size_t i = 0; i < instances.size(); ++i)
      result.solutions[i] = {imported->tours.at(i), computeTourLength(instances[i], imported->tours[i])};
    return result;
  } else {
    const auto& classical = std::get<SolverMethod>(method);
    forEachInParallel(instances.size(), context, [&](std::size_t i) {
      const Stopwatch clock;
      result.solutions[i] =
          solveInstance(classical.solver, instances[i], {classical.timeLimitSeconds, context.stopToken});
      result.seconds[i] = clock.getElapsedSeconds();
    });
  }
  result.wallSeconds = wall.getElapsedSeconds();
  return result;
}

void applyProvenOptima(const Evaluation& evaluation, References& references) {
  const auto& solutions = evaluation.solutions;
  if (references.empty() && std::ranges::all_of(solutions, &Solution::isProvenOptimal))
    references.resize(solutions.size());
  for (std::size_t i = 0; i < references.size(); ++i) {
    if (solutions[i].isProvenOptimal() && !references[i].isOptimum())
      references[i] = makeReference(solutions[i]);
  }
}

EvaluationSummary summariseEvaluation(const Evaluation& evaluation, const References& references) {
  std::vector<double> lengths;
  lengths.reserve(evaluation.solutions.size());
  for (const Solution& solution : evaluation.solutions) lengths.push_back(solution.length);
  EvaluationSummary summary{computeMean(lengths)};
  if (references.empty()) return summary;
  for (std::size_t i = 0; i < lengths.size(); ++i)
    summary.gaps.push_back(computeGapPercent(lengths[i], references[i].length));
  summary.meanGap = computeMean(summary.gaps);
  summary.gapInterval = computeMeanInterval95(summary.gaps);
  return summary;
}

const Evaluation& findBaseline(std::span<const Evaluation> evaluations) {
  return *std::ranges::min_element(evaluations, {}, [](const Evaluation& evaluation) {
    return std::pair(!evaluation.isPolicy, summariseEvaluation(evaluation, {}).meanLength);
  });
}

PairedDifference computePairedDifference(const EvaluationSummary& summary,
                                         const EvaluationSummary& baseline) {
  std::vector<double> differences(summary.gaps.size());
  std::ranges::transform(summary.gaps, baseline.gaps, differences.begin(), std::minus());
  return {computeMean(differences), computeMeanInterval95(differences)};
}

}  // namespace tourlab
