#pragma once

#include <string>
#include <string_view>

#include "core/formats/result_table.h"
#include "core/sweep/schedule.h"

/// The text that lets a table or a figure stand alone.
namespace tourlab {

/// Such as "1 seed" or "1,500 steps".
std::string formatCountOf(std::size_t count, std::string_view noun);

/// Such as "10 or 20 cities, uniform; 1,500 steps; 3 seeds". Empty if `runs` is.
std::string describeTraining(const SweepSchedule& schedule, const RunSet& runs);
/// The same for one run's config.
std::string describeTraining(const Config& config);

struct CaptionOptions {
  std::string_view winnerMeaning = "significantly best on validation";
  bool describesReference = true;  ///< false for a table whose gaps are not from the runs' own sets
};

/// Appends the meaning of the intervals and of bold entries, if the table has any, and then the problem, the
/// budget, the seeds and the reference of `runs`.
void completeCaption(ResultTable& table, const SweepSchedule& schedule, const RunSet& runs,
                     const CaptionOptions& options = {});

}  // namespace tourlab
