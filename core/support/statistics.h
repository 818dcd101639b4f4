#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace tourlab {

double computeMean(std::span<const double> values);

/// The minimum, the three quartiles (linearly interpolated, as in NumPy) and the maximum.
std::array<double, 5> computeQuartiles(std::vector<double> values);

/// The half-width of the 95% Student-t interval of the mean; nullopt for fewer than two values.
std::optional<double> computeMeanInterval95(std::span<const double> values);

/// A mean and its interval, in constant memory (Welford's method).
class RunningMean {
 public:
  void addValue(double value);

  std::size_t getCount() const { return count_; }
  /// 0 without values.
  double getMean() const { return mean_; }
  /// As `computeMeanInterval95`.
  std::optional<double> computeInterval95() const;

 private:
  std::size_t count_ = 0;
  double mean_ = 0;
  double squaredDeviations_ = 0;
};

/// The one-sided p-value of a paired t-test whose alternative is that `lower` has the lower mean.
double computePairedPValue(std::span<const double> lower, std::span<const double> higher);

/// The p-value of Student's t-test of a zero mean; nullopt for fewer than two values.
std::optional<double> computeTwoSidedPValue(std::span<const double> values);

struct WeightedPValue {
  double pValue = 1;
  double weight = 1;  ///< proportional to the hypothesis's fraction of the error rate
};

/// Holm's step-down adjustment. Rejecting those below α keeps the probability of any false rejection within
/// α, whatever the dependence between the tests.
std::vector<double> adjustByHolm(std::span<const WeightedPValue> pValues);

struct Trend {
  double slope = 0;
  std::optional<double> pValue = {};  ///< two-sided; it needs three values
};

/// The least-squares line through at least two values, against their indices.
Trend fitTrend(std::span<const double> values);

}  // namespace tourlab
