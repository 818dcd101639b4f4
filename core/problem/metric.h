#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace tourlab {

/// In a geographic instance, x is the longitude and y the latitude, in decimal degrees.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
  bool operator==(const Point&) const = default;
};

/// Euclidean, Euclidean3d and GreatCircle are unrounded. The others are TSPLIB's, which round every edge.
/// Instance fingerprints include the numeric value, so append new enumerators.
enum class Metric : std::uint8_t {
  Euclidean,
  GreatCircle,
  Euc2d,
  Euc3d,
  Ceil2d,
  Man2d,
  Man3d,
  Max2d,
  Max3d,
  Geo,
  Att,
  Xray1,
  Xray2,
  Explicit,
  Euclidean3d,
};

/// For TSPLIB's metrics, the EDGE_WEIGHT_TYPE.
std::string_view getMetricName(Metric metric);

bool isGeographic(Metric metric);
bool hasThreeCoordinates(Metric metric);
bool isUnrounded(Metric metric);

/// Whether the metric is monotonic in the Euclidean distance between Cartesian points, so that
/// a k-d tree finds the true nearest neighbours.
bool supportsKdTree(Metric metric);

/// `point` itself or, for a geographic metric, its position on the unit sphere.
Point toCartesianPoint(Metric metric, const Point& point);

/// `metric` must not be Metric::Explicit.
double computeDistance(Metric metric, const Point& a, const Point& b);

inline double computeEuclideanDistance(const Point& a, const Point& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

}  // namespace tourlab
