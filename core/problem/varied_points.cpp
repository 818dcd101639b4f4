#include "core/problem/varied_points.h"

#include <algorithm>
#include <array>
#include <vector>

namespace tourlab {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

double drawLogUniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.nextUniform());
}
bool drawBoolean(Random& random, double probability) { return random.nextUniform() < probability; }
int getCount(std::span<const Point> points) { return static_cast<int>(points.size()); }

// Each patch is centred on the origin, and has a size of about 1.

void sampleRectangle(std::span<Point> points, Random& random) {
  for (Point& point : points) point = {random.nextUniform(-0.5, 0.5), random.nextUniform(-0.5, 0.5)};
}

void sampleGaussian(std::span<Point> points, Random& random) {
  for (Point& point : points) point = {random.nextNormal() / 4, random.nextNormal() / 4};
}

// A dense centre with sparse outskirts, like a town.
void sampleHeavyTail(std::span<Point> points, Random& random) {
  const double minRadius = drawLogUniform(random, 0.002, 0.1);
  for (Point& point : points) {
    const double radius = drawLogUniform(random, minRadius, 0.8) - minRadius;
    const double angle = random.nextUniform(0, kFullTurn);
    point = {radius * std::cos(angle), radius * std::sin(angle)};
  }
}

// A square or hexagonal lattice, complete or with missing nodes, and exact or perturbed.
void sampleLattice(std::span<Point> points, Random& random) {
  const double nodeCount = getCount(points) * (drawBoolean(random, 0.3) ? 1 : drawLogUniform(random, 1, 4));
  const int columnCount =
      std::max(1, static_cast<int>(std::sqrt(nodeCount) * drawLogUniform(random, 0.5, 2)));
  const double rowShift = drawBoolean(random, 0.2) ? 0.5 : 0;
  const double jitter = drawBoolean(random, 0.25) ? random.nextUniform(0, 0.3) : 0;
  const double spacing = 1 / std::sqrt(nodeCount);
  int remainingCount = getCount(points);
  for (int node = 0; remainingCount > 0; ++node) {
    if (!drawBoolean(random, remainingCount / std::max(1.0, std::floor(nodeCount) - node))) continue;
    const int row = node / columnCount;
    points[--remainingCount] = {
        (node % columnCount + row % 2 * rowShift + jitter * random.nextNormal()) * spacing - 0.5,
        (row + jitter * random.nextNormal()) * spacing - 0.5};
  }
}

// Horizontal and vertical runs of evenly spaced points on a common lattice, like the holes of a circuit
// board.
void sampleRows(std::span<Point> points, Random& random) {
  const int side = 2 + static_cast<int>(std::sqrt(getCount(points)) * drawLogUniform(random, 2, 12));
  const double verticalFraction = drawBoolean(random, 0.5) ? 0 : random.nextUniform(0, 0.5);
  const double maxRunLength = drawLogUniform(random, 4, 80);
  while (!points.empty()) {
    const int runLength = 1 + static_cast<int>(random.nextUniform(0, std::min<double>(maxRunLength, side)));
    const int rowCount = drawBoolean(random, 0.4) ? 2 : 1;
    const int rowGap = 1 + random.nextIndex(6);
    const int along = random.nextIndex(side - runLength + 1);
    const int across = random.nextIndex(side);
    const bool isVertical = drawBoolean(random, verticalFraction);
    const int count = std::min(getCount(points), runLength * rowCount);
    for (int i = 0; i < count; ++i) {
      const int row = i / runLength;
      Point& point = points[i];
      point = {static_cast<double>(along + i % runLength) / side - 0.5,
               static_cast<double>(across + row * rowGap) / side - 0.5};
      if (isVertical) std::swap(point.x, point.y);
    }
    points = points.subspan(count);
  }
}

// A line or a wave, like a road or a coast.
void sampleCurve(std::span<Point> points, Random& random) {
  const double amplitude = drawBoolean(random, 0.4) ? 0 : random.nextUniform(0, 0.4);
  const double frequency = kFullTurn * drawLogUniform(random, 0.3, 3);
  const double noise = drawBoolean(random, 0.3) ? 0 : drawLogUniform(random, 0.001, 0.05);
  for (Point& point : points) {
    const double x = random.nextUniform(-0.7, 0.7);
    point = {x, amplitude * std::sin(frequency * x) + noise * random.nextNormal()};
  }
}

void samplePatch(std::span<Point> points, bool isAxisAligned, Random& random) {
  constexpr std::array kSamplers{sampleRectangle, sampleGaussian, sampleHeavyTail, sampleLattice,
                                 sampleLattice,   sampleRows,     sampleRows,      sampleCurve};
  kSamplers[random.nextIndex(kSamplers.size())](points, random);
  const double width = drawBoolean(random, 0.4) ? 1 : drawLogUniform(random, 0.03, 1);
  const double height = width * (drawBoolean(random, 0.6) ? 1 : drawLogUniform(random, 0.15, 1));
  const double angle = isAxisAligned ? random.nextIndex(2) * kFullTurn / 4 : random.nextUniform(0, kFullTurn);
  const double range = 0.7 - width / 2;
  const Point centre{random.nextUniform(-range, range), random.nextUniform(-range, range)};
  for (Point& point : points) {
    const double x = point.x * width;
    const double y = point.y * height;
    point = {centre.x + x * std::cos(angle) - y * std::sin(angle),
             centre.y + x * std::sin(angle) + y * std::cos(angle)};
  }
}

void fitToUnitSquare(std::span<Point> points) {
  const auto [minX, maxX] = std::ranges::minmax(points, {}, &Point::x);
  const auto [minY, maxY] = std::ranges::minmax(points, {}, &Point::y);
  const double side = std::max({maxX.x - minX.x, maxY.y - minY.y, 1e-9});
  for (Point& point : points) point = {(point.x - minX.x) / side, (point.y - minY.y) / side};
}

}  // namespace

void sampleStructuredPoints(std::span<Point> points, Random& random) {
  const bool isAxisAligned = drawBoolean(random, 0.5);
  std::span<Point> remainder = points;
  for (int patchCount = static_cast<int>(drawLogUniform(random, 1, 9)); patchCount > 0; --patchCount) {
    const double fraction = patchCount == 1 ? 1 : std::min(0.9, random.nextUniform(0.2, 1.8) / patchCount);
    const auto count = static_cast<std::size_t>(fraction * getCount(remainder));
    samplePatch(remainder.first(count), isAxisAligned, random);
    remainder = remainder.subspan(count);
  }
  fitToUnitSquare(points);
  if (drawBoolean(random, 0.15)) {
    const double side = std::ceil(std::sqrt(getCount(points)) * drawLogUniform(random, 3, 20));
    for (Point& point : points)
      point = {std::round(point.x * side) / side, std::round(point.y * side) / side};
  }
  const double duplicateFraction = drawBoolean(random, 0.1) ? random.nextUniform(0, 0.4) : 0;
  for (int i = 1; i < getCount(points); ++i) {
    if (drawBoolean(random, duplicateFraction)) points[i] = points[random.nextIndex(i)];
    std::swap(points[i], points[random.nextIndex(i + 1)]);
  }
}

}  // namespace tourlab
