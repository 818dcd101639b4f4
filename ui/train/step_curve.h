#pragma once

#include <vector>

#include "core/analysis/curves.h"

namespace tourlab::ui {

/// A growing curve with one value for each step, from step 1. Blocks of values are summarised as they arrive,
/// so that drawing a long run reads few of them.
class StepCurve {
 public:
  /// What is drawn for a range of steps.
  struct Summary {
    std::vector<CurvePoint> raw;       ///< the minimum and maximum of each bucket
    std::vector<CurvePoint> smoothed;  ///< a centred moving average of the buckets' means
  };

  void appendValue(double value);
  std::size_t getStepCount() const { return values_.size(); }
  double getValue(std::size_t step) const { return values_.at(step - 1); }
  /// The mean of the latest steps; the curve must not be empty.
  double computeRecentMean() const;
  /// Divides the steps from `firstStep` to `lastStep` into at most about `maxBucketCount` buckets.
  Summary summarise(double firstStep, double lastStep, int maxBucketCount) const;

 private:
  struct Bucket {
    void merge(const Bucket& other);

    double minimum, maximum, sum;
    std::size_t count;
  };
  static constexpr std::size_t kBlockSize = 64;

  /// `begin` and `end` index `values_`.
  Bucket computeBucket(std::size_t begin, std::size_t end) const;

  std::vector<double> values_;
  std::vector<Bucket> blocks_;  // of each complete block of `kBlockSize` values
};

}  // namespace tourlab::ui
