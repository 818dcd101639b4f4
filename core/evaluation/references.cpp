#include "core/evaluation/references.h"

#include <algorithm>

#include "core/evaluation/reference_cache.h"
#include "core/problem/published_optima.h"

namespace tourlab {

using Kind = Reference::Kind;

std::string_view describeReferences(std::span<const Reference> references) {
  static constexpr auto kPhrases = std::to_array<std::string_view>(
      {"the proven optimum", "the published optimum", "the lk heuristic", "the supplied reference"});
  return kPhrases[static_cast<std::size_t>(std::ranges::max(references, {}, &Reference::kind).kind)];
}

Reference makeReference(const Solution& solution) {
  return {solution.length, solution.isProvenOptimal() ? Kind::Proven : Kind::Heuristic};
}

std::optional<Reference> findKnownReference(const Instance& instance) {
  if (const auto optimum = findPublishedOptimum(instance)) return Reference{*optimum, Kind::Published};
  if (!instance.suppliedTour.empty())
    return Reference{computeTourLength(instance, instance.suppliedTour), Kind::Supplied};
  return std::nullopt;
}

References findKnownReferences(std::span<const Instance> instances) {
  References references;
  for (const Instance& instance : instances) {
    const auto known = findKnownReference(instance);
    if (!known) return {};
    references.push_back(*known);
  }
  return references;
}

References solveReferences(std::span<const Instance> instances, ReferenceSolver solver,
                           const ExecutionContext& context) {
  const bool isExact = solver == ReferenceSolver::Exact;
  const Kind cachedKind = isExact ? Kind::Proven : Kind::Heuristic;
  ReferenceCache cache(instances, solver);
  References references(instances.size());
  forEachInParallel(instances.size(), context, [&](std::size_t i) {
    if (const auto optimum = findPublishedOptimum(instances[i])) {
      references[i] = {*optimum, Kind::Published};
    } else if (const auto cachedLength = cache.findLength(i)) {
      references[i] = {*cachedLength, cachedKind};
    } else {
      references[i] = makeReference(
          solveInstance(isExact ? Solver::Exact : Solver::Lk, instances[i], {.stop = context.stopToken}));
      if (references[i].kind == cachedKind) cache.addLength(i, references[i].length);
    }
  });
  return references;
}

}  // namespace tourlab
