#pragma once

#include <vector>

#include "core/sweep/schedule.h"

namespace tourlab {

/// Plans `points` as one stage or, if `spec.halvingFactor` is set, as rounds of successive halving. Points
/// compete only with points of the same problem.
void planHalvingRounds(SweepSchedule& schedule, std::vector<SweepPoint> points);

}  // namespace tourlab
