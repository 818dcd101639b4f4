#pragma once

#include <functional>
#include <vector>

#include "core/support/statistics.h"
#include "core/support/stopwatch.h"

namespace tourlab {

/// Returns the median duration of at least three calls after one warm-up call, as the baseline measures it.
inline double measureMedianSeconds(const std::function<void()>& call, double budget = 2) {
  call();
  std::vector<double> times;
  for (const Stopwatch all; times.size() < 3 || all.getElapsedSeconds() < budget;) {
    const Stopwatch one;
    call();
    times.push_back(one.getElapsedSeconds());
  }
  return computeQuartiles(times)[2];
}

}  // namespace tourlab
