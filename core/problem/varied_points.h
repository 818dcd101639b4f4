#pragma once

#include <span>

#include "core/problem/metric.h"
#include "core/support/random.h"

namespace tourlab {

/// Fills `points` with a structure that real files have, in random order and in the unit square. It overlays
/// one to eight patches, each with its own size, aspect ratio, rotation and number of points. A patch is a
/// rectangle, a Gaussian cluster, a heavy-tailed cluster, a lattice, a set of rows, or a curve. Some
/// instances are then rounded to a coarse lattice, or get duplicate points.
void sampleStructuredPoints(std::span<Point> points, Random& random);

}  // namespace tourlab
