#pragma once

#include <string>

#include "core/sweep/schedule.h"

namespace tourlab {

/// The CSV headings of the varied keys, each followed by a comma.
std::string formatKeyHeadings(const SweepSchedule& schedule);

/// The content of results.csv: one row for each run.
std::string formatResultsCsv(const SweepSchedule& schedule);

}  // namespace tourlab
