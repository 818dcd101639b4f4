#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "core/neural/model/step_tree.h"
#include "core/problem/generators.h"

namespace tourlab {
namespace {

constexpr int kNearCityCount = 14;

std::vector<Vector2> generatePositions(Distribution distribution, int cityCount, int seed) {
  std::vector<Vector2> positions;
  for (const Point& point :
       generateInstance(distribution, cityCount, {1, RandomStream::Test, 0, static_cast<std::uint64_t>(seed)})
           .points)
    positions.push_back({static_cast<float>(point.x), static_cast<float>(point.y)});
  return positions;
}

std::complex<double> toComplex(Vector2 position) { return {position.x, position.y}; }

void expectEqualCells(const std::array<CitySum, kCellCount>& actual,
                      const std::array<CitySum, kCellCount>& expected) {
  for (int cell = 0; cell < kCellCount; ++cell) {
    ASSERT_EQ(actual[cell].count, expected[cell].count) << "cell " << cell;
    EXPECT_LT((actual[cell].positionSum - expected[cell].positionSum).computeSquaredLength(), 1e-18);
  }
}

std::vector<float> computeFeatures(const std::vector<Vector2>& positions, int destination,
                                   bool isMirrored = false) {
  const Tour cities = makeIdentityTour(static_cast<int>(positions.size()));
  std::vector<float> features(static_cast<std::size_t>(StepTokens::getMaxTokenCount(kNearCityCount)) *
                              StepTokens::kFeatureCount);
  StepTokens::scanCities(positions, 0, destination, std::span(cities).subspan(2), kNearCityCount)
      .writeFeatures(positions, isMirrored, features.data());
  return features;
}

TEST(StepTokens, ScanMatchesSortingAndPolarCoordinates) {
  for (int seed = 0; seed < 40; ++seed) {
    const auto positions = generatePositions(seed % 2 == 0 ? Distribution::Uniform : Distribution::Clustered,
                                             3 + seed * 7, seed);
    Tour unvisited = makeIdentityTour(static_cast<int>(positions.size()));
    unvisited.erase(unvisited.begin(), unvisited.begin() + 2);
    const StepTokens tokens = StepTokens::scanCities(positions, 0, 1, unvisited, kNearCityCount);

    const auto getOffset = [&](int city) { return toComplex(positions[city] - positions[0]); };
    std::ranges::stable_sort(unvisited, {}, [&](int city) { return std::abs(getOffset(city)); });
    const Tour nearCities(unvisited.begin(), unvisited.begin() + std::min<std::ptrdiff_t>(
                                                                     kNearCityCount, std::ssize(unvisited)));
    EXPECT_EQ(tokens.nearCities, nearCities);
    const std::size_t scaleCount = std::min<std::size_t>(8, nearCities.size());
    double distanceSum = 0;
    for (const int city : std::span(nearCities).first(scaleCount)) distanceSum += std::abs(getOffset(city));
    EXPECT_NEAR(tokens.scale, distanceSum / static_cast<double>(scaleCount), 1e-12);

    std::array<CitySum, kCellCount> cells;
    for (const int city : std::span(unvisited).subspan(nearCities.size())) {
      const double ratio = std::abs(getOffset(city)) / std::abs(getOffset(nearCities.back()));
      const auto sector =
          (std::lround(std::arg(getOffset(city) / getOffset(1)) / (std::numbers::pi / 4)) + 8) % 8;
      cells[sector + (ratio > 3.0001 ? 16 : ratio > 1.5001 ? 8 : 0)].add({1, positions[city]});
    }
    expectEqualCells(tokens.cells, cells);
  }
}

TEST(StepTokens, TreeMatchesTheScanThroughoutATour) {
  std::vector<std::vector<Vector2>> instances{
      std::vector<Vector2>(300, {0.25, 0.5}), generatePositions(Distribution::Grid, 900, 0), {}};
  for (int i = 0; i < 500; ++i) instances.back().push_back({i * 37 % 500 / 512.0, i * 37 % 500 / 1024.0});
  for (int seed = 0; seed < 12; ++seed)
    instances.push_back(generatePositions(Distribution::Varied, 2 + seed * 97, seed));
  for (const std::vector<Vector2>& positions : instances) {
    UnvisitedTree tree(positions);
    Tour unvisited = makeIdentityTour(static_cast<int>(positions.size()));
    Random random(1, RandomStream::Search);
    for (int current = 0; unvisited.size() > 1;) {
      tree.removeCity(current);
      std::erase(unvisited, current);
      const StepTokens expected = StepTokens::scanCities(positions, current, 0, unvisited, kNearCityCount);
      const StepTokens actual = tree.computeTokens(positions, current, 0, kNearCityCount);
      ASSERT_EQ(actual.nearCities, expected.nearCities);
      ASSERT_EQ(actual.unvisitedCount, expected.unvisitedCount);
      ASSERT_NO_FATAL_FAILURE(expectEqualCells(actual.cells, expected.cells));
      current = expected.nearCities[random.nextIndex(static_cast<int>(expected.nearCities.size()))];
    }
  }
}

TEST(StepTokens, LargeTreeApproximatesOnlyTheOuterRing) {
  const auto positions = generatePositions(Distribution::Uniform, 3 * UnvisitedTree::kMaxExactCityCount, 1);
  UnvisitedTree tree(positions);
  Tour unvisited = makeIdentityTour(static_cast<int>(positions.size()));
  for (int i = 0; i < 20; ++i) {
    const int current = unvisited.back();
    unvisited.pop_back();
    tree.removeCity(current);
    const int destination = static_cast<int>(positions.size()) - 1;
    const StepTokens expected =
        StepTokens::scanCities(positions, current, destination, unvisited, kNearCityCount);
    const StepTokens actual = tree.computeTokens(positions, current, destination, kNearCityCount);
    EXPECT_EQ(actual.nearCities, expected.nearCities);
    int surplusCount = 0;
    for (int cell = 0; cell < kCellCount; ++cell) {
      surplusCount += actual.cells[cell].count - expected.cells[cell].count;
      if (cell < 2 * kSectorCount) {
        EXPECT_EQ(actual.cells[cell].count, expected.cells[cell].count);
      } else if (expected.cells[cell].count > 0) {
        const auto getOffset = [&](const StepTokens& tokens) {
          return toComplex(tokens.cells[cell].computeCentroid() - tokens.origin);
        };
        EXPECT_LT(std::abs(getOffset(actual) / getOffset(expected) - 1.0), 0.087)
            << "5 degrees, half of a node's span";
      }
    }
    EXPECT_EQ(surplusCount, 0);
  }
}

TEST(StepTokens, FeaturesAreInvariantToTranslationRotationAndScale) {
  const auto positions = generatePositions(Distribution::Clustered, 80, 1);
  std::vector<Vector2> moved;
  for (const Vector2& position : positions) {
    const std::complex<double> image =
        toComplex(position) * std::polar(370.0, 2.1) + std::complex(-50.0, 9.0);
    moved.push_back({image.real(), image.imag()});
  }
  // At a tour's first step, the destination is the current city.
  for (const int destination : {0, 1}) {
    const std::vector<float> expected = computeFeatures(positions, destination);
    const std::vector<float> actual = computeFeatures(moved, destination);
    for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(actual[i], expected[i], 1e-5) << i;
  }
}

TEST(StepTokens, MirroredFeaturesAreThoseOfTheMirrorImage) {
  const auto positions = generatePositions(Distribution::Uniform, 2 + kNearCityCount, 1);
  std::vector<Vector2> image = positions;
  for (Vector2& position : image) position.x = -position.x;
  EXPECT_EQ(computeFeatures(positions, 1, /*isMirrored=*/true), computeFeatures(image, 1));
  EXPECT_NE(computeFeatures(positions, 1), computeFeatures(image, 1));
}

}  // namespace
}  // namespace tourlab
