#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "core/run/run_directory.h"

namespace tourlab {

/// Accumulates what a diagnosis needs from a run's current stage, in constant memory.
class RunDiagnosis {
 public:
  explicit RunDiagnosis(Plan plan) : plan_(std::move(plan)) {}

  /// Rows must be added in step order.
  void addRow(const MetricsRow& row);
  /// 0 before the first row.
  std::int64_t getLastStep() const { return lastRow_.step; }

  /// Reports that the policy has collapsed, is diverging or is no better than nearest neighbour, with advice.
  /// Empty if none applies or there are too few rows. `nearestMeanLength` is that solver's mean length on the
  /// validation set of the last row.
  std::string formatAdvice(double nearestMeanLength) const;

 private:
  struct Stage {
    std::int64_t firstStep = 0;
    std::deque<double> recentEntropies = {};
    std::optional<double> previousLength = {};
    std::optional<double> latestLength = {};
    double bestLength = 0;
    std::int64_t bestStep = 0;
  };

  Plan plan_;
  MetricsRow lastRow_;
  Stage stage_;
};

/// `RunDiagnosis::formatAdvice` for rows in memory.
std::string diagnoseRows(std::span<const MetricsRow> rows, const Plan& plan, double nearestMeanLength);

/// The same for a stored run, whose metrics.csv it streams. Throws Cancelled if stopped.
std::string diagnoseRun(const RunDirectory& run, const std::stop_token& stop);

}  // namespace tourlab
