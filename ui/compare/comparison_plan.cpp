#include "ui/compare/comparison_plan.h"

#include "core/run/policy_methods.h"
#include "core/support/error.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

MethodResults ComparisonPlan::runOn(std::span<const Instance> instances,
                                    const ExecutionContext& context) const {
  std::vector<Method> methods(solvers.begin(), solvers.end());
  std::vector<MethodOrigin> origins;
  for (const SolverMethod& method : solvers)
    origins.push_back({.colour = Colours::getLight().getSolverColour(method.solver)});
  std::vector<std::string> loadErrors;
  for (const MethodOrigin& origin : models) {
    try {
      methods.push_back(
          makePolicyMethods(*origin.model, origin.model->load(), {&decode, 1}, usesLocalSearch).front());
      origins.push_back(origin);
    } catch (const InputError& error) {
      loadErrors.emplace_back(error.what());
    }
  }
  for (const ImportedTours& imported : tours) {
    methods.emplace_back(imported);
    origins.push_back({.colour = Colours::getLight().foreground, .isImported = true});
  }
  MethodResults results{runComparison(
      methods, instances, {.referenceSource = referenceSource, .skipsRejectingModels = true}, context)};
  results.comparison.errors.insert(results.comparison.errors.begin(), loadErrors.begin(), loadErrors.end());
  for (const std::size_t index : results.comparison.methodIndices) results.origins.push_back(origins[index]);
  return results;
}

}  // namespace tourlab::ui
