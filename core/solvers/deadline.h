#pragma once

#include "core/solvers/solver.h"
#include "core/support/error.h"
#include "core/support/stopwatch.h"

namespace tourlab::solvers {

/// A solver's time limit and stop token. The time counts from construction.
class Deadline {
 public:
  explicit Deadline(SolverLimits limits) : limits_(std::move(limits)) {}

  bool hasTimeLimit() const { return limits_.seconds > 0; }
  bool hasExpired() const {
    return limits_.stop.stop_requested() ||
           (hasTimeLimit() && stopwatch_.getElapsedSeconds() >= limits_.seconds);
  }
  void throwIfCancelled() const {
    if (limits_.stop.stop_requested()) throw Cancelled();
  }

 private:
  SolverLimits limits_;
  Stopwatch stopwatch_;
};

}  // namespace tourlab::solvers
