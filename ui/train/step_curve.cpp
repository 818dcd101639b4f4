#include "ui/train/step_curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tourlab::ui {

void StepCurve::Bucket::merge(const Bucket& other) {
  *this = {std::min(minimum, other.minimum), std::max(maximum, other.maximum), sum + other.sum,
           count + other.count};
}

void StepCurve::appendValue(double value) {
  values_.push_back(value);
  if (values_.size() % kBlockSize == 0)
    blocks_.push_back(computeBucket(values_.size() - kBlockSize, values_.size()));
}

StepCurve::Bucket StepCurve::computeBucket(std::size_t begin, std::size_t end) const {
  Bucket bucket{INFINITY, -INFINITY, 0, 0};
  for (std::size_t i = begin; i < end; i = begin + bucket.count) {
    const bool isBlock = i % kBlockSize == 0 && i + kBlockSize <= end && i / kBlockSize < blocks_.size();
    bucket.merge(isBlock ? blocks_[i / kBlockSize] : Bucket{values_[i], values_[i], values_[i], 1});
  }
  return bucket;
}

double StepCurve::computeRecentMean() const {
  constexpr std::size_t kMaxWindowSize = 50;
  const std::size_t windowSize = std::clamp<std::size_t>(values_.size() / 10, 1, kMaxWindowSize);
  return computeBucket(values_.size() - windowSize, values_.size()).sum / static_cast<double>(windowSize);
}

StepCurve::Summary StepCurve::summarise(double firstStep, double lastStep, int maxBucketCount) const {
  const auto toIndex = [&](double step) {
    return static_cast<std::size_t>(std::clamp(step, 0.0, static_cast<double>(values_.size())));
  };
  // With a power of two, the buckets align with the blocks and stay the same as the curve grows.
  const std::size_t bucketSize =
      std::bit_ceil(static_cast<std::size_t>((lastStep - firstStep) / std::max(1, maxBucketCount)) + 1);
  const std::size_t end = toIndex(lastStep + 1);
  Summary summary;
  std::vector<CurvePoint> means;
  for (std::size_t i = toIndex(firstStep - 2) / bucketSize * bucketSize; i < end; i += bucketSize) {
    const Bucket bucket = computeBucket(i, std::min(i + bucketSize, values_.size()));
    if (!std::isfinite(bucket.sum)) continue;
    const double step = static_cast<double>(i) + (static_cast<double>(bucket.count) + 1) / 2;
    means.push_back({step, bucket.sum / static_cast<double>(bucket.count)});
    summary.raw.push_back({step, bucket.minimum});
    if (bucket.count > 1) summary.raw.push_back({step, bucket.maximum});
  }
  // The window grows from the first step, where a curve changes fastest, up to 5% of the buckets.
  for (std::size_t i = 0; i < means.size(); ++i) {
    const std::size_t radius = std::min(means.size() / 40, i / 4);
    const std::size_t windowEnd = std::min(means.size(), i + radius + 1);
    double sum = 0;
    for (std::size_t j = i - radius; j < windowEnd; ++j) sum += means[j].y;
    summary.smoothed.push_back({means[i].x, sum / static_cast<double>(windowEnd - i + radius)});
  }
  return summary;
}

}  // namespace tourlab::ui
