#pragma once

#include "core/formats/result_table.h"
#include "core/sweep/schedule.h"
#include "core/sweep/sweep_metric.h"

namespace tourlab {

/// One row for each point, with the mean and interval of the main metrics and of the requested one.
ResultTable makePointsTable(const SweepSchedule& schedule, const RunSet& runs,
                            SweepMetric requestedMetric = SweepMetric::TestGap);
/// One row for each run, with its status.
ResultTable makeRunsTable(const SweepSchedule& schedule, const RunSet& runs);

}  // namespace tourlab
