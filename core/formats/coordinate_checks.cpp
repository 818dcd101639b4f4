#include "core/formats/coordinate_checks.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tourlab {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Interval {
  double min = kInfinity;
  double max = -kInfinity;

  void addValue(double value) {
    min = std::min(min, value);
    max = std::max(max, value);
  }
  double getMaxMagnitude() const { return std::max(-min, max); }
  bool isFartherFromZeroThanWide() const { return std::max(min, -max) > max - min; }
};

bool hasFraction(const Point& point) {
  return point.x != std::floor(point.x) || point.y != std::floor(point.y);
}

bool isOrigin(const Point& point) { return point.x == 0 && point.y == 0; }

// 0,0 is open sea, about 570 km from land. It is accepted in synthetic data: among close neighbours, or among
// integer degrees that are spread at least as widely as their distance from it.
void checkFailedGeocodes(std::span<const Point> points, const RecordDescriber& describeRecord) {
  constexpr double kMaxNeighbourDistanceKm = 300;
  const auto origin = std::ranges::find_if(points, isOrigin);
  const auto firstOther = std::ranges::find_if_not(points, isOrigin);
  if (origin == points.end() || firstOther == points.end()) return;
  double nearestKm = kInfinity;
  double spreadKm = 0;
  for (const Point& point : points) {
    if (isOrigin(point)) continue;
    nearestKm = std::min(nearestKm, computeDistance(Metric::GreatCircle, point, {}));
    spreadKm = std::max(spreadKm, computeDistance(Metric::GreatCircle, point, *firstOther));
  }
  const bool isSynthetic =
      std::ranges::none_of(points, hasFraction) && (spreadKm == 0 || nearestKm <= 2 * spreadKm);
  if (nearestKm <= kMaxNeighbourDistanceKm || isSynthetic) return;
  throw InputError(
      "{} has the position 0,0, which is {:.0f} km from the nearest city and indicates a failed geocode; "
      "correct or remove it",
      describeRecord(static_cast<std::size_t>(origin - points.begin())), nearestKm);
}

bool mayBeDegreesInOrder(std::span<const Point> points, bool isLikelyGeographic, bool isLatitudeFirst) {
  Interval latitudes;
  Interval longitudes;
  std::size_t inRangeCount = 0;
  for (const Point& point : points) {
    const double latitude = isLatitudeFirst ? point.x : point.y;
    const double longitude = isLatitudeFirst ? point.y : point.x;
    if (std::abs(latitude) > 90 || std::abs(longitude) > 180) continue;
    ++inRangeCount;
    if (isOrigin(point)) continue;
    latitudes.addValue(latitude);
    longitudes.addValue(longitude);
  }
  const double maxMagnitude = std::max(latitudes.getMaxMagnitude(), longitudes.getMaxMagnitude());
  if (isLikelyGeographic && inRangeCount == points.size() && maxMagnitude > 1) return true;
  // A few corrupt rows or failed geocodes must not turn a list of degrees into a plane instance.
  return inRangeCount >= 4 && 4 * inRangeCount >= 3 * points.size() && maxMagnitude >= 10 &&
         (latitudes.isFartherFromZeroThanWide() || longitudes.isFartherFromZeroThanWide());
}

}  // namespace

void checkGeographicPoints(std::span<const Point> points, const RecordDescriber& describeRecord) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i].y) > 90)
      throw InputError("latitude {} on {} is outside -90..90", points[i].y, describeRecord(i));
    if (points[i].x < -180 || points[i].x > 360)
      throw InputError("longitude {} on {} is outside -180..360", points[i].x, describeRecord(i));
  }
  checkFailedGeocodes(points, describeRecord);
}

bool mayBeDegrees(std::span<const Point> points, bool isLikelyGeographic) {
  return std::ranges::any_of(points, hasFraction) && (mayBeDegreesInOrder(points, isLikelyGeographic, true) ||
                                                      mayBeDegreesInOrder(points, isLikelyGeographic, false));
}

Instance makeInstance(std::vector<Point> points, CoordinateSystem system,
                      const RecordDescriber& describeRecord) {
  if (points.empty()) throw InputError("has no cities");
  checkMaxCityCount(points.size());
  if (system == CoordinateSystem::Plane) {
    const bool hasZ = std::ranges::any_of(points, [](const Point& point) { return point.z != 0; });
    return Instance::fromPoints(std::move(points), hasZ ? Metric::Euclidean3d : Metric::Euclidean);
  }
  for (Point& point : points)
    point = system == CoordinateSystem::LatLon ? Point{point.y, point.x} : Point{point.x, point.y};
  checkGeographicPoints(points, describeRecord);
  return Instance::fromPoints(std::move(points), Metric::GreatCircle);
}

Instance interpretUnlabelledPoints(std::vector<Point> points, const ReadOptions& options,
                                   const RecordDescriber& describeRecord, bool isLikelyGeographic) {
  if (!options.coordinateColumns.empty())
    throw InputError("--coordinate-columns does not apply, because the file is not a table");
  if (!options.coordinateSystem && mayBeDegrees(points, isLikelyGeographic))
    throw makePossibleDegreesError(makePointPreview(points));
  return makeInstance(std::move(points), options.coordinateSystem.value_or(CoordinateSystem::Plane),
                      describeRecord);
}

TablePreview makePointPreview(std::span<const Point> points) {
  TablePreview preview{.headings = {"", ""}};
  for (const Point& point : points.first(std::min(points.size(), kPreviewRowCount)))
    preview.rows.push_back({fmt::to_string(point.x), fmt::to_string(point.y)});
  return preview;
}

AmbiguousCoordinatesError makePossibleDegreesError(TablePreview preview) {
  return {
      "the coordinates may be degrees, but the file does not state their system and order; pass "
      "--coordinates lat-lon, lon-lat or plane (in a table, --coordinate-columns A,B selects other columns)",
      std::move(preview)};
}

}  // namespace tourlab
