#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/run/metrics.h"

/// Learning curves, as they are compared between runs.
namespace tourlab {

enum class CurveMetric : std::uint8_t {
  ValidationGap,
  ValidationLength,
  ValidationReward,
  TrainGap,
  TrainLength,
  TrainReward,
  ActorLoss,
  CriticLoss,
  Entropy,
  GradientNorm,
};
inline constexpr auto kCurveMetricNames = std::to_array<std::string_view>(
    {"validation gap (%)", "validation length", "validation reward", "training gap (%)", "training length",
     "training reward", "actor loss", "critic loss", "entropy (nats)", "gradient norm"});

enum class XAxis : std::uint8_t { Step, Instances, Seconds };
inline constexpr auto kXAxisNames = std::to_array<std::string_view>({"step", "instances", "seconds"});

struct CurvePoint {
  double x = 0;
  double y = 0;
  bool operator==(const CurvePoint&) const = default;
};

/// Points in ascending x, with a block index that downsamples any range without reading every point.
class Curve {
 public:
  Curve() = default;
  explicit Curve(std::vector<CurvePoint> points);

  const std::vector<CurvePoint>& getPoints() const { return points_; }
  bool isEmpty() const { return points_.empty(); }

  /// Interpolated; none outside the curve.
  std::optional<double> interpolateValue(double x) const;

  /// The points from `left` to `right`, and one more on each side. The range is divided into `bucketCount`
  /// equal buckets, and only the minimum and maximum of each are kept, which preserves spikes.
  std::vector<CurvePoint> downsample(double left, double right, int bucketCount) const;

 private:
  /// The indices of the points with minimum and maximum y.
  struct Extremes {
    std::size_t minIndex, maxIndex;
  };
  static constexpr std::size_t kBlockSize = 32;
  void mergeExtremes(Extremes& extremes, const Extremes& other) const;
  std::size_t findLowerBound(double x) const;

  std::vector<CurvePoint> points_;
  std::vector<Extremes> blocks_;
};

/// The mean, minimum and maximum of several curves.
struct Band {
  Curve mean, minimum, maximum;
};

}  // namespace tourlab
