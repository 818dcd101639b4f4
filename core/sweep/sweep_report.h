#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/sweep/conclusions.h"
#include "core/sweep/sweep_history.h"

namespace tourlab {

/// The paragraphs that the command line and the exports print: each axis's conclusion, the best settings, and
/// a warning about runs that were still improving.
std::vector<std::string> listFindings(const SweepSchedule& schedule, const RunSet& runs,
                                      std::span<const AxisConclusion> conclusions,
                                      const SweepHistory& history);

}  // namespace tourlab
