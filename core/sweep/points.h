#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/sweep/spec.h"

namespace tourlab {

/// One combination of a sweep's axis values. It is trained once for each seed.
struct SweepPoint {
  /// One for each of the sweep's keys; empty where the parameter does not apply.
  std::vector<std::string> values;
  Config config;

  /// Gaps are comparable only between points with the same number of cities and distribution.
  using Problem = std::pair<std::int64_t, Distribution>;
  Problem getProblem() const { return {config.problem.cityCount, config.problem.distribution}; }

  /// Applies `sharedSettings` and then each non-empty value. It does not call `checkConfig`.
  static SweepPoint fromValues(const Settings& sharedSettings, std::span<const std::string> keys,
                               std::vector<std::string> values);

  /// The error message of `checkConfig`; empty if the config is valid.
  std::string findConfigError() const;
};

std::vector<std::string> getAxisKeys(std::span<const Axis> axes);

}  // namespace tourlab
