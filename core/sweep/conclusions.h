#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/formats/result_table.h"
#include "core/sweep/schedule.h"
#include "core/sweep/sweep_metric.h"

/// What a sweep shows about each of its axes. docs/sweeps.md describes the method.
namespace tourlab {

/// The family-wise error rate of all the conclusions of one sweep.
inline constexpr double kSignificanceLevel = 0.05;

struct AxisConclusion {
  /// One value of the axis, on the matched settings.
  struct Value {
    std::string label;
    RunSet runs;
    std::vector<double> seedMeans;  ///< for the same seeds in every value
    ResultCell mean;                ///< the winner, if it is significantly lower than every other value
  };
  /// A paired t-test over the seeds. The interval and the p-values need two seeds.
  struct Difference {
    std::size_t lowerIndex = 0;  ///< into `values`
    std::size_t higherIndex = 0;
    double mean = 0;                      ///< not negative
    std::optional<double> interval = {};  ///< the half-width of the unadjusted 95% interval
    std::optional<double> pValue = {};
    std::optional<double> adjustedPValue = {};

    bool isSignificant() const { return adjustedPValue && *adjustedPValue < kSignificanceLevel; }
  };

  std::size_t key = 0;
  std::string name;
  SweepMetric metric = SweepMetric::TestGap;
  std::vector<Value> values = {};            ///< empty if fewer than two can be compared
  std::vector<Difference> differences = {};  ///< one for each pair of values
  std::optional<Difference> effect = {};     ///< the difference that the conclusion states
  std::size_t settingCount = 0;              ///< of the matched settings of the other keys

  std::string finding = {};   ///< a few words, such as "256 has the lowest test gap"
  std::string evidence = {};  ///< the effect with its interval and p-value, or why there is none
  std::string basis = {};     ///< sentences on the runs that were compared; may be empty

  std::size_t getSeedCount() const { return values.empty() ? 0 : values.front().seedMeans.size(); }
  /// The name, the finding and the evidence.
  std::string formatSentence() const;
};

/// One conclusion for each key that varies in `runs`. Under successive halving, they compare the validation
/// gaps after the first round, which every setting completes, whatever `metric` is.
std::vector<AxisConclusion> drawConclusions(const SweepSchedule& schedule, const RunSet& runs,
                                            SweepMetric metric);

/// One row for each axis, with its effect.
ResultTable makeConclusionsTable(const SweepSchedule& schedule, const RunSet& runs,
                                 std::span<const AxisConclusion> conclusions);
/// One row for each pair of values of each axis.
std::string formatDifferencesCsv(std::span<const AxisConclusion> conclusions);

}  // namespace tourlab
