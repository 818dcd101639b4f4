#include "core/problem/metric.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace tourlab {
namespace {

constexpr double kEarthRadiusKm = 6371.0088;
constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// TSPLIB rounds halves up; rounding them to even would change published optima.
double roundHalfUp(double value) { return std::floor(value + 0.5); }

double computeGreatCircleDistance(const Point& a, const Point& b) {
  const double latitudeSine = std::sin((a.y - b.y) * kRadiansPerDegree / 2);
  const double longitudeSine = std::sin((a.x - b.x) * kRadiansPerDegree / 2);
  const double haversine = latitudeSine * latitudeSine + std::cos(a.y * kRadiansPerDegree) *
                                                             std::cos(b.y * kRadiansPerDegree) *
                                                             longitudeSine * longitudeSine;
  return 2 * kEarthRadiusKm * std::asin(std::sqrt(std::clamp(haversine, 0.0, 1.0)));
}

// The published optima depend on TSPLIB's truncated π and its Earth radius.
double computeTsplibGeoDistance(const Point& a, const Point& b) {
  const auto toRadians = [](double degrees) { return 3.141592 * degrees / 180; };  // NOLINT(*-std-numbers)
  const double q1 = std::cos(toRadians(a.x) - toRadians(b.x));
  const double q2 = std::cos(toRadians(a.y) - toRadians(b.y));
  const double q3 = std::cos(toRadians(a.y) + toRadians(b.y));
  return std::floor(6378.388 * std::acos(std::clamp(0.5 * ((1 + q1) * q2 - (1 - q1) * q3), -1.0, 1.0)) + 1);
}

// The positioning time of a diffractometer's three motors. The first axis wraps at 360°.
double computeXrayDistance(const Point& offset, const Point& speed) {
  const double turn = std::min(offset.x, std::abs(offset.x - 360));
  return roundHalfUp(100 * std::max({turn / speed.x, offset.y / speed.y, offset.z / speed.z}));
}

}  // namespace

std::string_view getMetricName(Metric metric) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"Euclidean", "great-circle km", "EUC_2D", "EUC_3D", "CEIL_2D", "MAN_2D", "MAN_3D", "MAX_2D", "MAX_3D",
       "GEO", "ATT", "XRAY1", "XRAY2", "EXPLICIT", "Euclidean 3D"});
  return kNames[static_cast<std::size_t>(metric)];
}

bool isGeographic(Metric metric) { return metric == Metric::GreatCircle || metric == Metric::Geo; }

bool hasThreeCoordinates(Metric metric) {
  using enum Metric;
  return metric == Euclidean3d || metric == Euc3d || metric == Man3d || metric == Max3d || metric == Xray1 ||
         metric == Xray2;
}

bool isUnrounded(Metric metric) {
  using enum Metric;
  return metric == Euclidean || metric == Euclidean3d || metric == GreatCircle;
}

bool supportsKdTree(Metric metric) {
  using enum Metric;
  return isUnrounded(metric) || metric == Euc2d || metric == Euc3d || metric == Ceil2d || metric == Att ||
         isGeographic(metric);
}

Point toCartesianPoint(Metric metric, const Point& point) {
  if (!isGeographic(metric)) return point;
  const double longitude = point.x * kRadiansPerDegree;
  const double latitude = point.y * kRadiansPerDegree;
  return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
          std::sin(latitude)};
}

double computeDistance(Metric metric, const Point& a, const Point& b) {
  const Point offset{std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
  switch (metric) {
    case Metric::GreatCircle:
      return computeGreatCircleDistance(a, b);
    case Metric::Euc2d:
    case Metric::Euc3d:
      return roundHalfUp(computeEuclideanDistance(a, b));
    case Metric::Ceil2d:
      return std::ceil(computeEuclideanDistance(a, b));
    case Metric::Man2d:
    case Metric::Man3d:
      return roundHalfUp(offset.x + offset.y + offset.z);
    case Metric::Max2d:
    case Metric::Max3d:
      return roundHalfUp(std::max({offset.x, offset.y, offset.z}));
    case Metric::Geo:
      return computeTsplibGeoDistance(a, b);
    case Metric::Att:
      return std::ceil(std::sqrt((offset.x * offset.x + offset.y * offset.y) / 10));
    case Metric::Xray1:
      return computeXrayDistance(offset, {1, 1, 1});
    case Metric::Xray2:
      return computeXrayDistance(offset, {1.25, 1.5, 1.15});
    case Metric::Euclidean:
    case Metric::Euclidean3d:
    case Metric::Explicit:
      break;
  }
  return computeEuclideanDistance(a, b);
}

}  // namespace tourlab
