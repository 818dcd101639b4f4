#include "core/problem/layout.h"

#include <algorithm>
#include <numbers>

namespace tourlab {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

double computeDotProduct(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Point toUnitSphere(const Point& location) { return toCartesianPoint(Metric::GreatCircle, location); }

// The first longitude east of the widest gap between the points' longitudes.
double findWestmostLongitude(const std::vector<Point>& locations) {
  std::vector<double> longitudes;
  longitudes.reserve(locations.size());
  for (const Point& location : locations) longitudes.push_back(std::remainder(location.x, 360));
  std::ranges::sort(longitudes);
  double westmost = longitudes.front();
  double widestGap = westmost + 360 - longitudes.back();
  for (std::size_t i = 1; i < longitudes.size(); ++i) {
    if (longitudes[i] - longitudes[i - 1] > widestGap) {
      widestGap = longitudes[i] - longitudes[i - 1];
      westmost = longitudes[i];
    }
  }
  return westmost;
}

}  // namespace

Projection::Projection(const Instance& instance) {
  const std::vector<Point>& cities = instance.points;
  if (cities.empty()) return;
  if (isGeographic(instance.metric)) {
    Point sum;
    for (const Point& location : cities) {
      const Point p = toUnitSphere(location);
      sum = {sum.x + p.x, sum.y + p.y, sum.z + p.z};
    }
    const double longitude = std::atan2(sum.y, sum.x);
    const double latitude = std::atan2(sum.z, std::hypot(sum.x, sum.y));
    const Point east{-std::sin(longitude), std::cos(longitude), 0};
    const Point north{-std::sin(latitude) * east.y, std::sin(latitude) * east.x, std::cos(latitude)};
    const Point up{std::cos(latitude) * east.y, -std::cos(latitude) * east.x, std::sin(latitude)};
    constexpr double kCosineOf60 = 0.5;
    if (std::ranges::all_of(cities, [&](const Point& location) {
          return computeDotProduct(toUnitSphere(location), up) >= kCosineOf60;
        })) {
      tangent_ = {east, north, up};
    } else {
      westmost_ = findWestmostLongitude(cities);
    }
  }
  Point minCorner = projectUnscaled(cities.front());
  Point maxCorner = minCorner;
  for (const Point& city : cities) {
    const Point p = projectUnscaled(city);
    minCorner = {std::min(minCorner.x, p.x), std::min(minCorner.y, p.y)};
    maxCorner = {std::max(maxCorner.x, p.x), std::max(maxCorner.y, p.y)};
  }
  centre_ = {(minCorner.x + maxCorner.x) / 2, (minCorner.y + maxCorner.y) / 2};
  const double side = std::max(maxCorner.x - minCorner.x, maxCorner.y - minCorner.y);
  halfSide_ = side > 0 ? side / 2 : 1;
}

Point Projection::projectUnscaled(const Point& city) const {
  if (westmost_) {
    const double longitude = std::remainder(city.x, 360);
    return {longitude + (longitude < *westmost_ ? 360 : 0), city.y};
  }
  if (!tangent_) return city;
  const Point p = toUnitSphere(city);
  const double sine = std::hypot(computeDotProduct(p, tangent_->east), computeDotProduct(p, tangent_->north));
  const double radialScale = sine > 0 ? std::atan2(sine, computeDotProduct(p, tangent_->up)) / sine : 1;
  return {radialScale * computeDotProduct(p, tangent_->east),
          radialScale * computeDotProduct(p, tangent_->north)};
}

Point Projection::toPlane(const Point& city) const {
  const Point p = projectUnscaled(city);
  return {(p.x - centre_.x) / halfSide_, (p.y - centre_.y) / halfSide_};
}

std::vector<Point> Projection::toPlane(std::vector<Point> cities) const {
  for (Point& city : cities) city = toPlane(city);
  return cities;
}

Point Projection::fromPlane(const Point& point) const {
  const Point p{centre_.x + point.x * halfSide_, centre_.y + point.y * halfSide_};
  if (westmost_) return {std::remainder(std::max(p.x, *westmost_), 360), std::clamp(p.y, -90.0, 90.0)};
  if (!tangent_) return p;
  const double angle = std::hypot(p.x, p.y);
  const double inverseRadialScale = angle > 0 ? std::sin(angle) / angle : 1;
  const auto computeComponent = [&, &axes = *tangent_](double Point::* axis) {
    return inverseRadialScale * (p.x * axes.east.*axis + p.y * axes.north.*axis) +
           std::cos(angle) * axes.up.*axis;
  };
  const Point location{computeComponent(&Point::x), computeComponent(&Point::y), computeComponent(&Point::z)};
  return {kDegreesPerRadian * std::atan2(location.y, location.x),
          kDegreesPerRadian * std::atan2(location.z, std::hypot(location.x, location.y))};
}

std::vector<Point> computePlanarLayout(const Instance& instance) {
  return Projection(instance).toPlane(instance.points);
}

std::vector<Point> computeUnitSquareLayout(const Instance& instance) {
  constexpr double kMinSpan = 0.25;
  const auto [left, right] = std::ranges::minmax(instance.points, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(instance.points, {}, &Point::y);
  if (!isGeographic(instance.metric) && std::min(left.x, bottom.y) >= 0 && std::max(right.x, top.y) <= 1 &&
      std::max(right.x - left.x, top.y - bottom.y) >= kMinSpan)
    return instance.points;
  std::vector<Point> points = computePlanarLayout(instance);
  for (Point& point : points) point = {(point.x + 1) / 2, (point.y + 1) / 2};
  return points;
}

double computeLengthPerLayoutUnit(const Instance& instance, const Tour& tour) {
  const double layoutLength = computeTourLength(Instance::fromPoints(computePlanarLayout(instance)), tour);
  return layoutLength > 0 ? computeTourLength(instance, tour) / layoutLength : 0;
}

}  // namespace tourlab
