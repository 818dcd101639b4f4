#include "ui/graphics/cell_geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tourlab::ui {
namespace {

constexpr double kSectorAngle = 2 * std::numbers::pi / kSectorCount;
constexpr std::array<double, kRingCount> kDiagramRadii{0.61, 0.74, 0.87};

QPointF getOffset(const TourScene& scene, int city) {
  const Point& origin = scene.points[scene.tokens->currentCity];
  return {scene.points[city].x - origin.x, scene.points[city].y - origin.y};
}

double computeNorm(QPointF offset) { return std::hypot(offset.x(), offset.y()); }
double computeNearRadius(const TourScene& scene) {
  return computeNorm(getOffset(scene, scene.tokens->nearCities.back()));
}

}  // namespace

CellGeometry::CellGeometry(const TourScene& scene)
    : tokens_(*scene.tokens),
      axisAngle_(std::atan2(tokens_.axis.y, tokens_.axis.x)),
      innerRadii_(kDiagramRadii) {
  if (scene.isTokenDiagram) return;
  centre_ = scene.getCityPoint(tokens_.currentCity);
  innerRadii_[0] = computeNearRadius(scene);
  if (tokens_.farthestNearEntry.first > 0)
    scale_ = innerRadii_[0] / std::sqrt(tokens_.farthestNearEntry.first);
  for (int ring = 1; ring < kRingCount; ++ring) innerRadii_[ring] = scale_ * tokens_.ringRadii[ring - 1];
}

QPointF CellGeometry::getBoundaryPoint(double sector, double radius) const {
  const double angle = axisAngle_ + (sector - 0.5) * kSectorAngle;
  return centre_ + radius * QPointF(std::cos(angle), std::sin(angle));
}

QPolygonF CellGeometry::makeOutline(int cell, double maxRadius) const {
  constexpr int kArcSegmentCount = 10;
  const int ring = cell / kSectorCount;
  const int sector = cell % kSectorCount;
  const double innerRadius = std::min(innerRadii_[ring], maxRadius);
  const double outerRadius = ring + 1 < kRingCount ? std::min(innerRadii_[ring + 1], maxRadius) : maxRadius;
  QPolygonF outline;
  for (int i = 0; i <= kArcSegmentCount; ++i)
    outline << getBoundaryPoint(sector + static_cast<double>(i) / kArcSegmentCount, innerRadius);
  for (int i = kArcSegmentCount; i >= 0; --i)
    outline << getBoundaryPoint(sector + static_cast<double>(i) / kArcSegmentCount, outerRadius);
  return outline;
}

QPointF CellGeometry::getCentroid(int cell) const {
  const Vector2 offset = (tokens_.cells[cell].computeCentroid() - tokens_.origin) * scale_;
  return centre_ + QPointF(offset.x, offset.y);
}

int CellGeometry::findCell(QPointF point) const {
  const QPointF offset = point - centre_;
  const auto ring = std::ranges::lower_bound(innerRadii_, computeNorm(offset)) - innerRadii_.begin() - 1;
  const int sector = tokens_.findCell(tokens_.origin + Vector2{offset.x(), offset.y()}) % kSectorCount;
  return ring < 0 ? -1 : static_cast<int>(ring) * kSectorCount + sector;
}

QPointF mapCityToDiagram(const TourScene& scene, int city) {
  constexpr double kNearCityRadius = 0.55;
  const QPointF offset = getOffset(scene, city);
  const double distance = computeNorm(offset);
  const double nearRadius = computeNearRadius(scene);
  if (distance == 0) return {};
  return offset * (distance <= nearRadius ? kNearCityRadius / nearRadius : 1 / distance);
}

}  // namespace tourlab::ui
