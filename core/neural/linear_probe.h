#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

namespace tourlab {

/// Rows of a regression problem, in row-major order.
struct ProbeSamples {
  std::int64_t rowCount = 0;
  std::vector<float> features = {};
  std::vector<float> targets = {};
};

/// Ridge regression on standardised features, with an intercept. Its memory does not depend on the number of
/// rows.
class LinearProbe {
 public:
  /// Adds training rows. It is thread-safe.
  void addSamples(const ProbeSamples& samples);
  /// Solves for the weights. It must follow every `addSamples`.
  void fitWeights();
  /// Returns 1 minus the mean squared error on `samples` over the targets' variance in training, whose mean
  /// over instances is R²; nullopt if that variance is 0 or there are no rows. It is thread-safe.
  std::optional<double> computeScore(const ProbeSamples& samples) const;

 private:
  std::mutex mutex_;
  // With A = [1, features, targets], this is AᵀA.
  std::vector<double> products_;
  std::int64_t inputCount_ = 0;  // the intercept and the features
  std::int64_t targetCount_ = 0;
  double targetVariance_ = 0;    // summed over the targets
  std::vector<double> weights_;  // [inputs, targets]
};

}  // namespace tourlab
