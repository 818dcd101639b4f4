#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/problem/instance.h"
#include "core/support/parallel.h"

namespace tourlab {

/// Attributes a tour's excess length to its decoding steps.
struct Regret {
  /// For each step, from the one that chooses the second city: the increase in the length of the best
  /// completion. The values are non-negative, and sum to the tour's length minus `bestLength`.
  std::vector<double> stepRegrets;
  double bestLength = 0;
  /// Whether every completion was proven optimal, so that `bestLength` is the optimum.
  bool isExact = false;
  /// For each step, the shortest tour found that begins with the cities visited before it. Steps share tours.
  /// It is empty beyond `kMaxCompletionCities`.
  std::vector<std::shared_ptr<const Tour>> bestCompletions = {};

  /// For each step, the next city of that tour, whatever the number of cities.
  std::vector<int> bestCities = {};

  /// The step of the largest regret; 0 if every regret is 0.
  int findWorstStep() const;
  /// The city that the best completion visits at `step`.
  int getBestCity(int step) const { return bestCities[step - 1]; }
};

/// Each step that deviates from the best completion costs one search, so the time is quadratic in the city
/// count.
inline constexpr int kMaxRegretCities = 5000;
/// The memory of `Regret::bestCompletions` is quadratic too.
inline constexpr int kMaxCompletionCities = 1000;

/// Completions come from local search, which starts from `initialTour`, or from the `lk` tour if that is
/// empty. With `secondsPerProof`, they come from `exact` until one proof takes longer. The instance must
/// have coordinates and no fixed edges. Throws Cancelled if stopped.
Regret measureRegret(const Instance& instance, const Tour& tour, Tour initialTour, double secondsPerProof,
                     const ExecutionContext& context);

/// Returns the regret that each of the unvisited `candidates` would have had at `step`. `regret` is that of
/// `tour`, and must have `bestCompletions`. If it is exact, each search tries a proof of `secondsPerProof`.
std::vector<double> measureCandidateRegrets(const Instance& instance, const Tour& tour, const Regret& regret,
                                            int step, std::span<const int> candidates, double secondsPerProof,
                                            const ExecutionContext& context);

}  // namespace tourlab
