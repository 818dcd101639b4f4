#pragma once

#include <QPolygonF>

#include <array>

#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// The step encoder's cells on a scene's plane, or in its token diagram. The scene must have tokens.
class CellGeometry {
 public:
  explicit CellGeometry(const TourScene& scene);

  QPointF getCentre() const { return centre_; }
  /// Ring 0 starts at the farthest near city.
  double getInnerRadius(int ring) const { return innerRadii_[ring]; }
  /// The point at `radius` on the clockwise boundary of `sector`; a fraction of a sector interpolates.
  QPointF getBoundaryPoint(double sector, double radius) const;
  /// The outer ring is unbounded, so every outline is cut at `maxRadius`.
  QPolygonF makeOutline(int cell, double maxRadius) const;
  /// Requires a non-empty cell, and a scene that is not a diagram.
  QPointF getCentroid(int cell) const;
  /// Returns -1 inside the radius of the near cities.
  int findCell(QPointF point) const;

 private:
  const StepTokens& tokens_;
  QPointF centre_;
  double scale_ = 1;  // from the tokens' layout, which differs from the scene's after an edit of the cities
  double axisAngle_;
  std::array<double, kRingCount> innerRadii_{};
};

/// Returns a city's position in the token diagram. A city beyond the near cities is on the rim.
QPointF mapCityToDiagram(const TourScene& scene, int city);

}  // namespace tourlab::ui
