#include "core/solvers/solver.h"

#include <algorithm>

#include "core/solvers/construction.h"
#include "core/solvers/exact.h"
#include "core/solvers/iterated_lk.h"
#include "core/solvers/two_opt.h"

namespace tourlab {

using namespace solvers;

namespace {

Solution runSolver(Solver solver, const Instance& instance, const Deadline& deadline) {
  if (instance.cityCount <= 3) return {makeIdentityTour(instance.cityCount)};
  const FixedEdges fixedEdges(instance);
  if (solver == Solver::Insertion)
    return {fixedEdges.applyToTour(buildFarthestInsertionTour(instance, deadline))};
  Tour initialTour = fixedEdges.applyToTour(buildNearestNeighbourTour(instance, deadline));
  if (solver == Solver::Nearest) return {std::move(initialTour)};
  if (solver == Solver::TwoOpt) return {runTwoOpt(instance, fixedEdges, std::move(initialTour), deadline)};

  const CandidateLists candidates(instance, deadline);
  // A shorter initial tour lets `exact` prune more branches.
  const int kickCount = getDefaultKickCount(instance.cityCount) *
                        (solver == Solver::Exact && instance.cityCount <= 1000 ? 10 : 1);
  const bool runsUntilDeadline = solver == Solver::Lk && deadline.hasTimeLimit();
  Tour tour = runIteratedLinKernighan(instance, candidates, fixedEdges, std::move(initialTour),
                                      runsUntilDeadline ? std::nullopt : std::optional(kickCount), deadline);
  if (solver == Solver::Lk) return {std::move(tour)};
  return runBranchAndCut(instance, candidates, std::move(tour), deadline);
}

}  // namespace

Tour improveTour(const Instance& instance, Tour tour, const std::stop_token& stop, int kickCount) {
  if (instance.cityCount <= 3) return tour;
  const Deadline deadline({.stop = stop});
  const int firstCity = tour.front();
  tour = runIteratedLinKernighan(instance, CandidateLists(instance, deadline), FixedEdges(instance),
                                 std::move(tour), kickCount, deadline);
  deadline.throwIfCancelled();
  std::ranges::rotate(tour, std::ranges::find(tour, firstCity));
  return tour;
}

Solution solveInstance(Solver solver, const Instance& instance, const SolverLimits& limits) {
  checkFixedEdges(instance);
  const Deadline deadline(limits);
  Solution solution = runSolver(solver, instance, deadline);
  deadline.throwIfCancelled();
  std::ranges::rotate(solution.tour, std::ranges::find(solution.tour, 0));
  solution.length = computeTourLength(instance, solution.tour);
  if (solver == Solver::Exact && instance.cityCount <= 3) solution.lowerBound = solution.length;
  return solution;
}

}  // namespace tourlab
