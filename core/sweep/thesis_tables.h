#pragma once

#include <string>
#include <vector>

#include "core/evaluation/evaluation.h"
#include "core/formats/result_table.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {

/// The counterparts of the thesis's tables 4.3 to 4.47 for the completed stages, and one table on heads for
/// each number of cities. Tables for a number of cities that the thesis does not have are unnumbered.
std::vector<ResultTable> makeThesisTables(const SweepDirectory& sweep, const SweepSchedule& schedule);

/// The name under which a classical solver's test length is stored among the scores.
std::string makeSolverScoresName(Solver solver, std::string_view cities);

}  // namespace tourlab
