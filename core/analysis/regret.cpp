#include "core/analysis/regret.h"

#include <algorithm>

#include "core/solvers/solver.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

// Returns 0 unless `length` is longer by more than rounding, which depends on the order of summation.
double computeExcess(double length, double bestLength) {
  constexpr double kRelativeTolerance = 1e-12;
  return length - bestLength > kRelativeTolerance * bestLength ? length - bestLength : 0;
}

// Finds the shortest completion of a partial tour, and tracks whether every completion was proven optimal.
class TourCompleter {
 public:
  TourCompleter(const Instance& instance, double secondsPerProof, std::stop_token stop)
      : instance_(instance), secondsPerProof_(secondsPerProof), stop_(std::move(stop)) {}

  bool isExact() const { return secondsPerProof_ > 0; }

  // Reorders the cities after the first `visitedCount`. One fixed edge replaces the visited path.
  void completeTour(Tour& tour, int visitedCount) {
    constexpr int kKickCount = 60;
    Tour cities(tour.begin() + visitedCount - 1, tour.end());
    if (visitedCount > 1) cities.push_back(tour.front());
    Instance subproblem{.cityCount = static_cast<int>(cities.size()), .metric = instance_.metric};
    for (const int city : cities) subproblem.points.push_back(instance_.points[city]);
    for (int a = 1; subproblem.metric == Metric::Explicit && a < subproblem.cityCount; ++a) {
      for (int b = 0; b < a; ++b) subproblem.weights.push_back(instance_.getDistance(cities[a], cities[b]));
    }
    if (visitedCount > 1) subproblem.fixedEdges = {{0, subproblem.cityCount - 1}};

    Tour order;
    if (isExact()) {
      Solution solution = solveInstance(Solver::Exact, subproblem, {secondsPerProof_, stop_});
      if (!solution.isProvenOptimal()) secondsPerProof_ = 0;
      order = std::move(solution.tour);
    } else {
      order = improveTour(subproblem, makeIdentityTour(subproblem.cityCount), stop_, kKickCount);
    }
    if (visitedCount > 1 && order.back() != subproblem.cityCount - 1)
      std::reverse(order.begin() + 1, order.end());
    for (int i = visitedCount; i < instance_.cityCount; ++i) tour[i] = cities[order[i - visitedCount + 1]];
  }

  // Moves `city` to index `step`, and reorders the cities after it.
  void completeAfterChoice(Tour& tour, int step, int city) {
    std::reverse(tour.begin() + step, std::ranges::find(tour, city) + 1);
    completeTour(tour, step + 1);
  }

 private:
  const Instance& instance_;
  double secondsPerProof_;
  std::stop_token stop_;
};

}  // namespace

Regret measureRegret(const Instance& instance, const Tour& tour, Tour initialTour, double secondsPerProof,
                     const ExecutionContext& context) {
  TourCompleter completer(instance, secondsPerProof, context.stopToken);
  if (initialTour.empty())
    initialTour = solveInstance(Solver::Lk, instance, {.stop = context.stopToken}).tour;
  std::ranges::rotate(initialTour, std::ranges::find(initialTour, tour.front()));
  if (completer.isExact()) completer.completeTour(initialTour, 1);

  // A choice that follows the best completion has zero regret and needs no search.
  std::vector<double> bestReachableLengths{computeTourLength(instance, initialTour)};
  std::vector<std::shared_ptr<const Tour>> completions;
  const auto recordCompletion = [&] {
    completions.push_back(
        instance.cityCount <= kMaxCompletionCities ? std::make_shared<const Tour>(initialTour) : nullptr);
  };
  if (instance.cityCount > 1 && initialTour.back() == tour[1])
    std::reverse(initialTour.begin() + 1, initialTour.end());
  recordCompletion();
  std::vector<int> bestCities;
  for (int step = 1; step < instance.cityCount; ++step) {
    bestCities.push_back(initialTour[step]);
    if (initialTour[step] == tour[step]) {
      bestReachableLengths.push_back(bestReachableLengths.back());
      completions.push_back(completions.back());
      continue;
    }
    completer.completeAfterChoice(initialTour, step, tour[step]);
    bestReachableLengths.push_back(computeTourLength(instance, initialTour));
    recordCompletion();
    context.reportProgress(static_cast<double>(step) / instance.cityCount);
  }

  // A completion found at a later step was also feasible at every earlier step.
  Regret regret{std::vector<double>(instance.cityCount - 1), 0, completer.isExact()};
  for (int step = instance.cityCount - 1; step > 0; --step) {
    if (computeExcess(bestReachableLengths[step], bestReachableLengths[step - 1]) == 0) {
      bestReachableLengths[step - 1] = bestReachableLengths[step];
      completions[step - 1] = completions[step];
      bestCities[step - 1] = tour[step];
    }
    regret.stepRegrets[step - 1] = bestReachableLengths[step] - bestReachableLengths[step - 1];
  }
  regret.bestCities = std::move(bestCities);
  regret.bestLength = bestReachableLengths.front();
  if (completions.front()) regret.bestCompletions = std::move(completions);
  return regret;
}

int Regret::findWorstStep() const {
  const auto worst = std::ranges::max_element(stepRegrets);
  return worst == stepRegrets.end() || *worst <= 0 ? 0 : 1 + static_cast<int>(worst - stepRegrets.begin());
}

std::vector<double> measureCandidateRegrets(const Instance& instance, const Tour& tour, const Regret& regret,
                                            int step, std::span<const int> candidates, double secondsPerProof,
                                            const ExecutionContext& context) {
  TourCompleter completer(instance, regret.isExact ? secondsPerProof : 0, context.stopToken);
  const Tour& best = *regret.bestCompletions.at(step - 1);
  std::vector<double> regrets;
  for (const int city : candidates) {
    if (context.stopToken.stop_requested()) throw Cancelled();
    if (city == tour[step] || city == best[step]) {
      regrets.push_back(city == tour[step] ? regret.stepRegrets[step - 1] : 0);
      continue;
    }
    Tour completion = best;
    // At step 1, the reversed tour is equally short.
    if (step == 1 && city == best.back()) std::reverse(completion.begin() + 1, completion.end());
    completer.completeAfterChoice(completion, step, city);
    regrets.push_back(
        computeExcess(computeTourLength(instance, completion), computeTourLength(instance, best)));
  }
  return regrets;
}

}  // namespace tourlab
