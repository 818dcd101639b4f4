#pragma once

#include "core/sweep/schedule.h"

namespace tourlab {

/// The maximum fraction of the memory limit that concurrent runs may use.
inline constexpr double kSweepMemoryFraction = 0.8;

/// Completed training, in thread-seconds.
struct ThreadSeconds {
  double expected = 0;  ///< according to the step time estimate
  double measured = 0;
};

/// An approximation of a sweep's time, memory and disk usage.
struct SweepEstimate {
  std::size_t runCount = 0;  ///< including the ended ones
  std::size_t pendingRunCount = 0;
  std::string omittedPointsNote = {};

  std::size_t invalidRunCount = 0;  ///< runs whose config is invalid
  std::string invalidReason = {};
  std::size_t parallelRunCount = 0;
  ThreadSeconds completedWork = {};
  double completedFraction = 0;  ///< of the work
  double seconds = 0;
  double memoryBytes = 0;
  double diskBytes = 0;

  /// One or two sentences for the user.
  std::string formatSummary() const;
};

/// Estimates the remaining work of `schedule` on `coreCount` cores, calibrated by the measured times. The
/// work in `earlierWork` may have run on another machine, so it is used only until later work exists.

SweepEstimate estimateSweep(const SweepSchedule& schedule, int coreCount,
                            const ThreadSeconds& earlierWork = {});

}  // namespace tourlab
