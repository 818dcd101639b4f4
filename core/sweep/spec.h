#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/config/presets.h"
#include "core/sweep/axis.h"

namespace tourlab {

inline constexpr std::size_t kMaxSweepRunCount = 20'000;
inline constexpr std::int64_t kMaxSweepSeedCount = 1000;

/// The definition of a sweep. Together with the runs' scores, it determines every run.
struct SweepSpec {
  Settings settings = {};  ///< shared by all runs
  std::vector<Axis> axes = {};
  std::vector<std::int64_t> seeds = {1};
  std::int64_t sampleCount = 0;    ///< the number of points of a random search; 0 for other strategies
  std::int64_t halvingFactor = 0;  ///< each round keeps 1 of this many points; 0 disables successive halving
  std::string study = {};          ///< the strategy's name; empty for a grid or random search

  /// Sets `seeds` from the axis `seed`, or else from the setting `seed`, and removes that axis or setting.
  /// Then it extends them to `count`.
  void extractSeeds(std::optional<std::int64_t> count);
  /// Appends new seeds until there are `count`. Throws InputError if there are already more.
  void extendSeeds(std::int64_t count);

  bool isFixed(std::string_view key) const;
  bool isVaried(std::string_view key) const;

  /// Throws InputError, naming the cause, if the members are inconsistent or exceed a limit.
  void checkConsistency() const;

  /// The options of `tourlab sweep` that produce this spec.
  std::string formatFlags() const;

  bool operator==(const SweepSpec&) const = default;
};

}  // namespace tourlab
