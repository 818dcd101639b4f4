#pragma once

#include <optional>

#include "ui/models/run_record.h"

namespace tourlab::ui {

/// The current figures of a run that has at least one row.
struct RunStatistics {
  explicit RunStatistics(const RunRecord& record);

  double stepsPerSecond = 0;            ///< over the latest steps
  double remainingSeconds = 0;          ///< until the budget is used, at the mean speed so far
  std::optional<double> validationGap;  ///< the latest one
};

}  // namespace tourlab::ui
