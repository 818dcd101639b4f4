#pragma once

#include <optional>
#include <vector>

#include "core/problem/instance.h"

namespace tourlab {

/// Projects an instance's cities onto a plane with north up, translated and scaled uniformly so that their
/// bounding box is centred on 0 and its longer side runs from -1 to 1.
///
/// Geographic points within 60° of their centre get an azimuthal equidistant projection. Wider sets get an
/// equirectangular one, cut at their widest gap in longitude.
class Projection {
 public:
  /// Without points, the bounding box is the unit square.
  explicit Projection(const Instance& instance);

  Point toPlane(const Point& city) const;
  std::vector<Point> toPlane(std::vector<Point> cities) const;
  Point fromPlane(const Point& point) const;

 private:
  /// Unit vectors at the points' centre.
  struct TangentBasis {
    Point east, north, up;
  };

  Point projectUnscaled(const Point& city) const;

  std::optional<TangentBasis> tangent_;
  std::optional<double> westmost_;
  Point centre_{0.5, 0.5};
  double halfSide_ = 0.5;
};

/// The cities under their own Projection: the input of the canvas and of every policy.
/// Empty if the instance has no coordinates.
std::vector<Point> computePlanarLayout(const Instance& instance);

/// The cities in the unit square: their own coordinates if they are planar, lie in it and span at least a
/// quarter of its side, and otherwise the planar layout, scaled into it.
std::vector<Point> computeUnitSquareLayout(const Instance& instance);

/// The length of `tour` in the instance's metric, divided by its length in the planar layout.
double computeLengthPerLayoutUnit(const Instance& instance, const Tour& tour);

}  // namespace tourlab
