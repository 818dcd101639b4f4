#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/problem/metric.h"

namespace tourlab {

inline constexpr int kMaxCities = 1'000'000;
/// Above this, integer lengths are not exact in a double.
inline constexpr double kMaxCoordinate = 1e15;

/// A permutation of the 0-based city indices. The edge from the last back to the first is implied.
using Tour = std::vector<int>;
using Edge = std::pair<int, int>;

/// A column of an input table that holds neither coordinates nor names, such as an address.
struct ExtraColumn {
  std::string heading;
  std::vector<std::string> cells;  ///< one for each city
};

/// A symmetric travelling salesman problem.
struct Instance {
  std::string name = {};
  /// Its 0-based index in the file or generated set. It survives selection, so results and reference lengths
  /// are matched by it.
  int sourceIndex = 0;
  int cityCount = 0;
  Metric metric = Metric::Euclidean;
  /// One for each city. With Metric::Explicit they are only for display, and may be absent.
  std::vector<Point> points = {};
  /// With Metric::Explicit, the strict lower triangle, row by row: see `getWeightIndex`.
  std::vector<double> weights = {};
  /// One for each city, or empty.
  std::vector<std::string> cityNames = {};
  std::vector<ExtraColumn> extraColumns = {};
  /// A TSPLIB file's node numbers, which its tour files use; empty if they are 1, 2, 3….
  std::vector<std::int64_t> nodeNumbers = {};
  /// Edges that every tour must use. They form paths, or one whole tour.
  std::vector<Edge> fixedEdges = {};
  /// A tour that the input file supplied, which need not be optimal; usually empty.
  Tour suppliedTour = {};
  /// Names it in results: its file's name without the extensions, followed in a suite by ":index" if the file
  /// has several instances. Empty for a generated instance, and for one of a set that is read alone.
  std::string sourceName = {};

  static Instance fromPoints(std::vector<Point> points, Metric metric = Metric::Euclidean);

  static std::size_t getWeightIndex(int a, int b) {
    if (a < b) std::swap(a, b);
    return static_cast<std::size_t>(a) * (a - 1) / 2 + b;
  }

  double getDistance(int a, int b) const {
    if (metric == Metric::Euclidean) return computeEuclideanDistance(points[a], points[b]);
    if (a == b) return 0;
    return metric == Metric::Explicit ? weights[getWeightIndex(a, b)]
                                      : computeDistance(metric, points[a], points[b]);
  }

  /// The city's name, or else its 1-based index.
  std::string getCityLabel(int city) const;

  /// `sourceName`, or else "instance" and `sourceIndex`.
  std::string formatLabel() const;

  /// A hash of the fields that determine tour lengths.
  std::uint64_t computeHash() const;
};

/// Throws InputError if `cityCount` exceeds kMaxCities.
void checkMaxCityCount(std::size_t cityCount);

/// The length of the closed tour, summed in an order that does not depend on its start or direction, so that
/// equal tours have exactly equal lengths.
double computeTourLength(const Instance& instance, const Tour& tour);

std::vector<double> computeTourLengths(std::span<const Instance> instances, std::span<const Tour> tours);

bool isPermutation(const Tour& tour, int cityCount);
Tour makeIdentityTour(int cityCount);
/// Each city's successor and predecessor.
std::vector<Edge> findTourNeighbours(const Tour& tour);

/// The fraction of the undirected edges of `tour` that `other` lacks.
double computeChangedEdgeFraction(const Tour& tour, const Tour& other);

bool usesFixedEdges(const Instance& instance, const Tour& tour);

/// Throws InputError if no tour can use all the instance's fixed edges.
void checkFixedEdges(const Instance& instance);

/// The mean length of a uniformly random tour: exact up to 200 cities, estimated beyond.
double computeRandomTourLength(const Instance& instance);

/// 100 (length − reference) / |reference|, and 0 if the two are equal, even if both are 0.
double computeGapPercent(double length, double reference);

}  // namespace tourlab
