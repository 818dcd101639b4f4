#include "core/evaluation/validation.h"

namespace tourlab {

double computeNearestLength(const Config& config, const std::stop_token& stop) {
  double sum = 0;
  const std::vector<Instance> instances = generateValidationSet(config);
  for (const Instance& instance : instances)
    sum += solveInstance(Solver::Nearest, instance, {.stop = stop}).length;
  return sum / static_cast<double>(instances.size());
}

ReferenceLengths computeReferenceLengths(const Config& config, const ExecutionContext& context) {
  const std::vector<Instance> instances = generateValidationSet(config);
  ReferenceLengths lengths{.cityCount = config.problem.cityCount,
                           .nearestLength = computeNearestLength(config, context.stopToken),
                           .references = solveReferences(instances, config.evaluation.reference, context)};
  const auto count = static_cast<double>(instances.size());
  for (std::size_t i = 0; i < instances.size(); ++i) {
    lengths.randomLength += computeRandomTourLength(instances[i]) / count;
    lengths.referenceLength += lengths.references[i].length / count;
  }
  return lengths;
}

}  // namespace tourlab
