// A scene's attention: the halos and rays of the cities, and the step encoder's cells.

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "ui/graphics/cell_geometry.h"
#include "ui/graphics/scene_painter.h"

namespace tourlab::ui {

void ScenePainter::findWeightedCities() {
  constexpr double kMinHaloWeight = 0.004;  // these two are fractions of the scale
  constexpr double kMinTintWeight = 0.15;
  constexpr std::ptrdiff_t kMaxHaloCount = 100;
  if (!scene_.hasWeights()) return;
  weightedCities_ =
      scene_.tokens ? scene_.tokens->listCities() : makeIdentityTour(static_cast<int>(scene_.points.size()));
  std::erase_if(weightedCities_, [&](int city) { return getRelativeWeight(city) < kMinHaloWeight; });
  const auto haloEnd = weightedCities_.begin() + std::min(kMaxHaloCount, std::ssize(weightedCities_));
  std::ranges::partial_sort(weightedCities_, haloEnd, std::greater(),
                            [&](int city) { return scene_.getWeight(city); });
  std::copy_if(haloEnd, weightedCities_.end(), std::back_inserter(tintedCities_),
               [&](int city) { return getRelativeWeight(city) >= kMinTintWeight; });
  weightedCities_.erase(haloEnd, weightedCities_.end());
}

// A halo's area, outside its city's dot, grows with the weight.
double ScenePainter::getHaloRadius(int city) const {
  const double maxRadius = scene_.isTokenDiagram ? scale_ / 5
                           : scene_.detailed     ? std::clamp(spacing_ / 3, 10.0, 26.0)
                                                 : std::clamp(spacing_ / 2.5, 5.0, 14.0);
  return std::sqrt(radius_ * radius_ + maxRadius * maxRadius * getRelativeWeight(city));
}

// An empty cell is blank, and the others are tinted by their weight.
void ScenePainter::drawCells() {
  const SceneTokens& tokens = *scene_.tokens;
  const CellGeometry geometry(scene_);
  const QPointF centre = mapToPixel(geometry.getCentre());
  const double maxRadius =
      scene_.isTokenDiagram
          ? 1
          : (QLineF(centre, map_.center()).length() + std::hypot(map_.width(), map_.height()) / 2 + 8) /
                scale_;
  // The grid's lines cover the aliased borders, and large fills are much faster without antialiasing.
  painter_.setRenderHint(QPainter::Antialiasing, false);
  painter_.setPen(Qt::NoPen);
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (tokens.cells[cell].count == 0) continue;
    QPolygonF outline = geometry.makeOutline(cell, maxRadius);
    for (QPointF& point : outline) point = mapToPixel(point);
    const double weight = std::min(1.0F, tokens.getCellWeight(cell) / weightScale_);
    const double maxOpacity = scene_.isTokenDiagram ? 0.9 : 0.5;
    painter_.setBrush(weight > 0
                          ? makeTranslucent(colours_.orange, 0.06 + maxOpacity * std::pow(weight, 0.75))
                          : makeTranslucent(colours_.muted, scene_.isTokenDiagram ? 0.12 : 0.05));
    painter_.drawPolygon(outline);
  }

  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setPen(QPen(makeTranslucent(colours_.muted, 0.35), 0));
  painter_.setBrush(Qt::NoBrush);
  for (int ring = 0; ring <= kRingCount; ++ring) {
    const double radius = ring < kRingCount ? geometry.getInnerRadius(ring) : maxRadius;
    if (radius < maxRadius || scene_.isTokenDiagram)
      painter_.drawEllipse(centre, scale_ * radius, scale_ * radius);
  }
  for (int sector = 0; sector < kSectorCount && geometry.getInnerRadius(0) < maxRadius; ++sector) {
    painter_.drawLine(mapToPixel(geometry.getBoundaryPoint(sector, geometry.getInnerRadius(0))),
                      mapToPixel(geometry.getBoundaryPoint(sector, maxRadius)));
  }
  for (int cell = 0; cell < kCellCount && scene_.detailed; ++cell) {
    if (tokens.cells[cell].count > 0) drawCentroidMark(mapToPixel(geometry.getCentroid(cell)));
  }
}

void ScenePainter::drawWeights() {
  constexpr double kMinRayWeight = 0.05;
  constexpr std::size_t kMaxRayCount = 12;
  if (!scene_.hasWeights()) return;
  const QPointF source = getCityPixel(isChoice() ? getCurrentCity() : scene_.queryCity);
  for (std::size_t i = 0; i < weightedCities_.size(); ++i) {
    const int city = weightedCities_[i];
    const double weight = getRelativeWeight(city);
    drawHalo(getCityPixel(city), getHaloRadius(city));
    if (i >= kMaxRayCount || weight < kMinRayWeight || !scene_.detailed ||
        (isChoice() && city == getChosenCity()))
      continue;
    painter_.setPen(QPen(makeTranslucent(colours_.orange, 0.25 + 0.35 * weight), 1 + radius_ * weight));
    painter_.drawLine(source, getCityPixel(city));
  }
  if (scene_.tokens) {
    for (const int city : scene_.tokens->nearCities) drawNearMark(getCityPixel(city), radius_ * 0.9);
  }
  if (isChoice() && scene_.detailed) drawArrow(source, getCityPixel(getChosenCity()), radius_ + 1);
}

void ScenePainter::drawHalo(QPointF centre, double radius) {
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(makeTranslucent(colours_.orange, scene_.detailed ? 0.3 : 0.42));
  painter_.drawEllipse(centre, radius, radius);
}

void ScenePainter::drawArrow(QPointF from, QPointF to, double gap) {
  QLineF shaft(from, to);
  if (shaft.length() <= gap + 1) return;
  shaft.setLength(shaft.length() - gap - 1);
  painter_.setPen(QPen(colours_.orange, 2.4, Qt::SolidLine, Qt::RoundCap));
  painter_.drawLine(shaft);
  for (const double turn : {155, -155})
    painter_.drawLine(QLineF::fromPolar(9, shaft.angle() + turn).translated(shaft.p2()));
}

void ScenePainter::drawNearMark(QPointF centre, double radius) {
  painter_.setPen(QPen(colours_.foreground, radius < 2 ? 0 : 1.2));
  painter_.setBrush(radius < 2 ? colours_.foreground : colours_.background);
  painter_.drawEllipse(centre, radius, radius);
}

void ScenePainter::drawCentroidMark(QPointF centre) {
  painter_.setPen(QPen(colours_.muted, 1));
  for (const QPointF arm : {QPointF(4, 0), QPointF(0, 4)}) painter_.drawLine(centre - arm, centre + arm);
}

}  // namespace tourlab::ui
