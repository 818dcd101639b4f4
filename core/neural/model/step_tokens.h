#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

/// The step encoder's input, as geometry. Nothing here uses tensors.
namespace tourlab {

inline constexpr int kSectorCount = 8;
inline constexpr int kRingCount = 3;
inline constexpr int kCellCount = kSectorCount * kRingCount;

/// A position or an offset in the planar layout.
struct Vector2 {
  double x = 0;
  double y = 0;

  Vector2 operator+(Vector2 other) const { return {x + other.x, y + other.y}; }
  Vector2 operator-(Vector2 other) const { return {x - other.x, y - other.y}; }
  Vector2 operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Vector2 other) const { return x * other.x + y * other.y; }
  double cross(Vector2 other) const { return x * other.y - y * other.x; }
  double computeSquaredLength() const { return dot(*this); }
};

/// The number and the position sum of some cities.
struct CitySum {
  int count = 0;
  Vector2 positionSum = {};

  void add(const CitySum& other, int sign = 1) {
    count += sign * other.count;
    positionSum = positionSum + other.positionSum * sign;
  }
  /// Requires a positive `count`.
  Vector2 computeCentroid() const { return positionSum * (1.0 / count); }
};

/// Keeps the nearest `capacity` of the cities that it is given. The lower index wins a tie.
class NearestCities {
 public:
  /// A squared distance and a city index.
  using Entry = std::pair<double, int>;

  explicit NearestCities(int capacity) : capacity_(capacity) { entries_.reserve(capacity); }

  bool accepts(const Entry& entry) const {
    return std::ssize(entries_) < capacity_ || entry < entries_.back();
  }
  void insert(const Entry& entry);
  /// In ascending order.
  const std::vector<Entry>& getEntries() const { return entries_; }

 private:
  int capacity_;
  std::vector<Entry> entries_;
};

/// What the policy sees of a path problem: from the current city, through every unvisited city, to the
/// destination. For a tour, the destination is its first city.
///
/// The tokens are, in order: the current city, the destination, the near cities, and the non-empty cells.
struct StepTokens {
  static constexpr int kCurrentToken = 0;
  static constexpr int kDestinationToken = 1;
  static constexpr int kFirstNearToken = 2;
  static constexpr int kFeatureCount = 12;

  /// Makes the frame and the near tokens, and leaves `cells` empty. `nearest` must not be empty.
  StepTokens(std::span<const Vector2> positions, int current, int destination, int unvisited,
             const NearestCities& nearest);

  /// Computes all tokens in time linear in `unvisitedCities`, which must not be empty.
  static StepTokens scanCities(std::span<const Vector2> positions, int current, int destination,
                               std::span<const int> unvisitedCities, int nearCityCount);

  static int getMaxTokenCount(int nearCityCount) { return kFirstNearToken + nearCityCount + kCellCount; }

  /// Returns `ring × kSectorCount + sector`. Sector 0 is centred on `axis`, and the others follow
  /// anticlockwise.
  int findCell(Vector2 position) const;
  /// Returns the cell that contains the whole box, or -1.
  int findEnclosingCell(Vector2 centre, Vector2 halfSize) const;
  /// Whether an unvisited city is one of `nearCities`.
  bool isNear(int city, Vector2 position) const {
    return NearestCities::Entry{(position - origin).computeSquaredLength(), city} <= farthestNearEntry;
  }
  /// Adds an unvisited city to its cell, unless it is a near city.
  void addToCell(int city, Vector2 position) {
    if (!isNear(city, position)) cells[findCell(position)].add({1, position});
  }
  /// Returns each cell's token index, or -1 for an empty cell.
  std::array<int, kCellCount> listCellTokens() const;

  /// Writes kFeatureCount floats for each token, and returns the number of tokens. `isMirrored` reflects
  /// the problem in `axis`.
  int writeFeatures(std::span<const Vector2> positions, bool isMirrored, float* features) const;

  int currentCity;
  int destinationCity;
  int unvisitedCount;
  std::vector<int> nearCities;  ///< nearest first
  NearestCities::Entry farthestNearEntry;
  Vector2 origin;  ///< the current city
  /// A unit vector towards the destination, or towards the farthest near city if the destination is at
  /// `origin`.
  Vector2 axis;
  double scale = 0;                                ///< the frame's unit of length
  std::array<double, kRingCount - 1> ringRadii{};  ///< the boundaries between the rings
  /// Unit vectors; each line separates two pairs of sectors.
  std::array<Vector2, kSectorCount / 2> sectorBoundaries;
  std::array<CitySum, kCellCount> cells;  ///< every unvisited city that is not near
};

}  // namespace tourlab
