#include "core/analysis/curves.h"

#include <algorithm>
#include <cmath>

namespace tourlab {

Curve::Curve(std::vector<CurvePoint> points) : points_(std::move(points)) {
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (i % kBlockSize == 0) blocks_.push_back({i, i});
    mergeExtremes(blocks_.back(), {i, i});
  }
}

void Curve::mergeExtremes(Extremes& extremes, const Extremes& other) const {
  if (points_[other.minIndex].y < points_[extremes.minIndex].y) extremes.minIndex = other.minIndex;
  if (points_[other.maxIndex].y > points_[extremes.maxIndex].y) extremes.maxIndex = other.maxIndex;
}

std::size_t Curve::findLowerBound(double x) const {
  return std::ranges::lower_bound(points_, x, {}, &CurvePoint::x) - points_.begin();
}

std::optional<double> Curve::interpolateValue(double x) const {
  const std::size_t i = findLowerBound(x);
  if (i == points_.size() || x < points_.front().x) return std::nullopt;
  if (points_[i].x == x) return points_[i].y;
  return std::lerp(points_[i - 1].y, points_[i].y,
                   (x - points_[i - 1].x) / (points_[i].x - points_[i - 1].x));
}

std::vector<CurvePoint> Curve::downsample(double left, double right, int bucketCount) const {
  std::vector<CurvePoint> keptPoints;
  std::size_t nextIndex = findLowerBound(left);
  if (nextIndex > 0) keptPoints.push_back(points_[nextIndex - 1]);
  for (int bucket = 1; bucket <= bucketCount; ++bucket) {
    const std::size_t end = findLowerBound(std::lerp(left, right, static_cast<double>(bucket) / bucketCount));
    if (nextIndex >= end) continue;
    Extremes extremes{nextIndex, nextIndex};
    while (nextIndex < end) {
      const bool isWholeBlock = nextIndex % kBlockSize == 0 && nextIndex + kBlockSize <= end;
      mergeExtremes(extremes,
                    isWholeBlock ? blocks_[nextIndex / kBlockSize] : Extremes{nextIndex, nextIndex});
      nextIndex += isWholeBlock ? kBlockSize : 1;
    }
    const auto [first, second] = std::minmax(extremes.minIndex, extremes.maxIndex);
    keptPoints.push_back(points_[first]);
    if (second != first) keptPoints.push_back(points_[second]);
  }
  if (nextIndex < points_.size()) keptPoints.push_back(points_[nextIndex]);
  return keptPoints;
}

}  // namespace tourlab
