#include "core/neural/model/step_tokens.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace tourlab {
namespace {

// The frame's unit is the mean distance of this many nearest cities.
constexpr int kScaleCityCount = 8;
// In units of the farthest near city's distance. The excess keeps a lattice's nodes off the boundaries, where
// rounding would decide their ring.
constexpr std::array<double, kRingCount - 1> kRingFactors{1.5001, 3.0001};

// Features saturate at these values, so that a large instance looks like the small ones of training.
constexpr float kMaxRadius = 32;
constexpr int kMaxCellCityCount = 64;
constexpr int kMaxUnvisitedCount = 256;

enum class TokenKind : std::uint8_t { Current, Destination, NearCity, Cell };

// A bit of `sides` is set if the position is to the left of that sector boundary.
int decodeSector(unsigned sides) {
  static constexpr std::array<int, 16> kSectorBySides{0, 1, 7, 2, 7, 2, 6, 3, 7, 2, 6, 3, 6, 3, 5, 4};
  return kSectorBySides[sides];
}

int findRing(const StepTokens& tokens, double squaredDistance) {
  int ring = 0;
  for (const double radius : tokens.ringRadii) ring += squaredDistance > radius * radius ? 1 : 0;
  return ring;
}

}  // namespace

void NearestCities::insert(const Entry& entry) {
  if (!accepts(entry)) return;
  if (std::ssize(entries_) < capacity_) entries_.emplace_back();
  auto slot = entries_.end() - 1;
  for (; slot != entries_.begin() && entry < slot[-1]; --slot) *slot = slot[-1];
  *slot = entry;
}

StepTokens::StepTokens(std::span<const Vector2> positions, int current, int destination, int unvisited,
                       const NearestCities& nearest)
    : currentCity(current),
      destinationCity(destination),
      unvisitedCount(unvisited),
      farthestNearEntry(nearest.getEntries().back()),
      origin(positions[current]),
      axis(positions[destination] - origin) {
  const int scaleCityCount = std::min(kScaleCityCount, static_cast<int>(nearest.getEntries().size()));
  nearCities.reserve(nearest.getEntries().size());
  for (const auto& [squaredDistance, city] : nearest.getEntries()) {
    if (std::ssize(nearCities) < scaleCityCount) scale += std::sqrt(squaredDistance) / scaleCityCount;
    nearCities.push_back(city);
  }
  const double nearRadius = std::sqrt(farthestNearEntry.first);
  // If every near city coincides with the current one, all actions are equivalent and any frame will do.
  scale = nearRadius > 0 ? std::max(scale, nearRadius / kMaxRadius) : 1;
  for (std::size_t i = 0; i < ringRadii.size(); ++i) ringRadii[i] = kRingFactors[i] * nearRadius;

  if (axis.computeSquaredLength() == 0)
    axis = nearRadius > 0 ? positions[nearCities.back()] - origin : Vector2{1, 0};
  axis = axis * (1 / std::sqrt(axis.computeSquaredLength()));
  for (std::size_t i = 0; i < sectorBoundaries.size(); ++i) {
    const double angle = (static_cast<double>(i) + 0.5) * 2 * std::numbers::pi / kSectorCount;
    sectorBoundaries[i] = axis * std::cos(angle) + Vector2{-axis.y, axis.x} * std::sin(angle);
  }
}

StepTokens StepTokens::scanCities(std::span<const Vector2> positions, int current, int destination,
                                  std::span<const int> unvisitedCities, int nearCityCount) {
  NearestCities nearest(nearCityCount);
  for (const int city : unvisitedCities)
    nearest.insert({(positions[city] - positions[current]).computeSquaredLength(), city});
  StepTokens tokens(positions, current, destination, static_cast<int>(unvisitedCities.size()), nearest);
  for (const int city : unvisitedCities) tokens.addToCell(city, positions[city]);
  return tokens;
}

int StepTokens::findCell(Vector2 position) const {
  const Vector2 offset = position - origin;
  unsigned sides = 0;
  for (std::size_t i = 0; i < sectorBoundaries.size(); ++i)
    sides |= (sectorBoundaries[i].cross(offset) > 0 ? 1U : 0U) << i;
  return findRing(*this, offset.computeSquaredLength()) * kSectorCount + decodeSector(sides);
}

int StepTokens::findEnclosingCell(Vector2 centre, Vector2 halfSize) const {
  const Vector2 offset = centre - origin;
  unsigned sides = 0;
  bool isCrossed = false;
  for (std::size_t i = 0; i < sectorBoundaries.size(); ++i) {
    const Vector2 boundary = sectorBoundaries[i];
    const double distance = boundary.cross(offset);
    isCrossed |= std::abs(distance) < std::abs(boundary.y) * halfSize.x + std::abs(boundary.x) * halfSize.y;
    sides |= (distance > 0 ? 1U : 0U) << i;
  }
  if (isCrossed) return -1;
  const Vector2 magnitudes{std::abs(offset.x), std::abs(offset.y)};
  const Vector2 nearestOffset{std::max(0.0, magnitudes.x - halfSize.x),
                              std::max(0.0, magnitudes.y - halfSize.y)};
  const int ring = findRing(*this, nearestOffset.computeSquaredLength());
  if (ring != findRing(*this, (magnitudes + halfSize).computeSquaredLength())) return -1;
  return ring * kSectorCount + decodeSector(sides);
}

std::array<int, kCellCount> StepTokens::listCellTokens() const {
  std::array<int, kCellCount> tokens{};
  int nextToken = kFirstNearToken + static_cast<int>(nearCities.size());
  for (int cell = 0; cell < kCellCount; ++cell) tokens[cell] = cells[cell].count > 0 ? nextToken++ : -1;
  return tokens;
}

int StepTokens::writeFeatures(std::span<const Vector2> positions, bool isMirrored, float* features) const {
  const float logUnvisitedCount = std::log(static_cast<float>(std::min(unvisitedCount, kMaxUnvisitedCount)));
  int tokenCount = 0;
  const auto writeToken = [&](TokenKind kind, Vector2 position, int cityCount = 1) {
    const Vector2 offset = position - origin;
    const double distance = std::sqrt(offset.computeSquaredLength());
    const Vector2 direction = distance > 0 ? offset * (1 / distance) : Vector2{};
    const auto cosine = static_cast<float>(axis.dot(direction));
    const auto sine = static_cast<float>(axis.cross(direction) * (isMirrored ? -1 : 1));
    const auto radius = static_cast<float>(std::min<double>(distance / scale, kMaxRadius));
    const float compressedRadius = 2 * std::asinh(radius / 2);
    std::array<float, kFeatureCount> values{
        compressedRadius * cosine,
        compressedRadius * sine,
        cosine,
        sine,
        std::log1p(radius),
        std::log(radius + 0.05F),
        std::log(static_cast<float>(std::min(cityCount, kMaxCellCityCount))) / 2,
        logUnvisitedCount / 2 - 2};
    values[kFeatureCount - 1 - static_cast<int>(kind)] = 1;
    features = std::ranges::copy(values, features).out;
    ++tokenCount;
  };
  writeToken(TokenKind::Current, origin);
  writeToken(TokenKind::Destination, positions[destinationCity]);
  for (const int city : nearCities) writeToken(TokenKind::NearCity, positions[city]);
  for (const CitySum& cell : cells) {
    if (cell.count > 0) writeToken(TokenKind::Cell, cell.computeCentroid(), cell.count);
  }
  return tokenCount;
}

}  // namespace tourlab
