#include <map>
#include <numbers>
#include <set>

#include "core/problem/generators.h"
#include "core/problem/layout.h"
#include "core/support/statistics.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(Tour, LengthIsClosedAndNotSquared) {
  const Instance triangle = Instance::fromPoints({{0, 0}, {3, 0}, {3, 4}});
  EXPECT_EQ(computeTourLength(triangle, {0, 1, 2}), 12);
  EXPECT_EQ(computeTourLength(Instance::fromPoints({{0, 0}, {3, 4}}), {1, 0}), 10);
  EXPECT_EQ(computeTourLength(Instance::fromPoints({{5, 5}}, Metric::Geo), {0}), 0);
}

TEST(Projection, InverseRestoresEveryCity) {
  for (const Instance& instance :
       {Instance::fromPoints({{-5, 2}, {90, 14}, {33, -8}}),
        Instance::fromPoints({{-9.1, 38.7}, {24.9, 60.2}, {32.9, 39.9}}, Metric::GreatCircle),
        Instance::fromPoints({{139.7, 35.7}, {-70.7, -33.4}, {-157.9, 21.3}}, Metric::GreatCircle)}) {
    const Projection projection(instance);
    for (const Point& city : instance.points)
      EXPECT_LT(computeEuclideanDistance(projection.fromPlane(projection.toPlane(city)), city), 1e-9);
  }
}

TEST(Tour, LengthIsInvariantUnderRotationAndReversal) {
  const Instance instance = generateTestSet({.cityCount = 50}).front();
  Tour tour = makeIdentityTour(50);
  const double length = computeTourLength(instance, tour);
  for (int rotation = 0; rotation < 50; ++rotation) {
    std::ranges::rotate(tour, tour.begin() + 7);
    if (rotation % 3 == 0) std::ranges::reverse(tour);
    EXPECT_EQ(computeTourLength(instance, tour), length);
  }
}

TEST(Tour, RandomLengthIsTheMeanOverAllTours) {
  const Instance instance = generateTestSet({.cityCount = 6}).front();
  std::vector<double> lengths;
  testing::forEachTour(6, [&](const Tour& tour) { lengths.push_back(computeTourLength(instance, tour)); });
  EXPECT_NEAR(computeRandomTourLength(instance), computeMean(lengths), 1e-12);
}

TEST(Metric, MatchesSpecifiedFormulas) {
  const Point origin;
  EXPECT_EQ(computeDistance(Metric::Euc2d, origin, {2.5, 0}), 3) << "halves round up";
  EXPECT_EQ(computeDistance(Metric::Ceil2d, origin, {1, 1}), 2);
  EXPECT_EQ(computeDistance(Metric::Euc3d, origin, {2, 3, 6}), 7);
  EXPECT_EQ(computeDistance(Metric::Man2d, origin, {1.3, -2.3}), 4);
  EXPECT_EQ(computeDistance(Metric::Man3d, origin, {1, 2, -3}), 6);
  EXPECT_EQ(computeDistance(Metric::Max2d, origin, {1.3, -2.6}), 3);
  EXPECT_EQ(computeDistance(Metric::Max3d, origin, {1, 2, -3}), 3);
  EXPECT_EQ(computeDistance(Metric::Att, origin, {10, 0}), 4);
  EXPECT_EQ(computeDistance(Metric::Xray1, {350, 0, 0}, {5, 3, 4}), 1500);
  EXPECT_EQ(computeDistance(Metric::Xray2, origin, {1, 3, 1}), 200);
  EXPECT_NEAR(computeDistance(Metric::GreatCircle, {179, 0}, {-179, 0}),
              6371.0088 * 2 * std::numbers::pi / 180, 1e-9);
}

TEST(Layout, ScalesBothAxesUniformly) {
  const auto layout = computePlanarLayout(Instance::fromPoints({{1000, 50}, {1400, 50}, {1200, 150}}));
  EXPECT_EQ(layout, (std::vector<Point>{{-1, -0.25}, {1, -0.25}, {0, 0.25}}));
  EXPECT_EQ(computePlanarLayout(Instance::fromPoints({{7, 7}, {7, 7}})), std::vector<Point>(2));
}

TEST(Layout, PreservesDistanceRatiosAtHighLatitudeAcrossDateLine) {
  const Instance geographic =
      Instance::fromPoints({{178, 65}, {-178, 65}, {178, 67}, {-175, 63}}, Metric::GreatCircle);
  const auto layout = computePlanarLayout(geographic);
  const double scale = computeEuclideanDistance(layout[0], layout[1]) / geographic.getDistance(0, 1);
  for (const auto& [a, b] : {Edge{0, 2}, {1, 2}, {2, 3}})
    EXPECT_NEAR(computeEuclideanDistance(layout[a], layout[b]) / geographic.getDistance(a, b) / scale, 1,
                0.01);
  EXPECT_LT(layout[0].x, layout[1].x) << "east is right";
  EXPECT_LT(layout[0].y, layout[2].y) << "north is up";
}

TEST(Layout, GlobalSetIsCutAtWidestLongitudeGap) {
  const auto layout = computePlanarLayout(
      Instance::fromPoints({{80, 0}, {170, 0}, {-170, 0}, {-80, 0}}, Metric::GreatCircle));
  EXPECT_TRUE(std::ranges::is_sorted(layout, {}, &Point::x));
}

TEST(Generators, UniformEqualsNumpy) {
  // numpy.random.seed(1234); numpy.random.uniform(size=(2, 2, 2))
  const auto set = generateTestSet({Distribution::Uniform, 2, 2, 1234});
  EXPECT_EQ(set[0].points, (std::vector<Point>{{0.1915194503788923, 0.6221087710398319},
                                               {0.4377277390071145, 0.7853585837137692}}));
  EXPECT_EQ(set[1].points[0], (Point{0.7799758081188035, 0.2725926052826416}));
}

TEST(Generators, PointsLieInUnitSquareWithExpectedSpacing) {
  const auto computeMeanNearestDistance = [](Distribution distribution) {
    double total = 0;
    for (const Instance& instance : generateTestSet({distribution, 100, 20, 5})) {
      for (int a = 0; a < 100; ++a) {
        const auto [x, y, z] = instance.points[a];
        EXPECT_TRUE(x >= 0 && x <= 1 && y >= 0 && y <= 1);
        EXPECT_TRUE(distribution != Distribution::Ring || std::hypot(x - 0.5, y - 0.5) >= 0.3);
        double nearest = 2;
        for (int b = 1; b < 100; ++b) nearest = std::min(nearest, instance.getDistance(a, (a + b) % 100));
        total += nearest / 2000;
      }
    }
    return total;
  };
  EXPECT_NEAR(computeMeanNearestDistance(Distribution::Uniform), 0.052, 0.003);
  EXPECT_LT(computeMeanNearestDistance(Distribution::Clustered), 0.035);
  EXPECT_GE(computeMeanNearestDistance(Distribution::Grid), 1.0 / 13);
  EXPECT_LT(computeMeanNearestDistance(Distribution::Ring), 0.04);
  EXPECT_NE(computeMeanNearestDistance(Distribution::Mixed),
            computeMeanNearestDistance(Distribution::Uniform));
}

TEST(Generators, VariedInstancesCoverDuplicatesLinesAndUnequalDensities) {
  int duplicateCount = 0;
  int lineCount = 0;
  int unequalCount = 0;
  for (const Instance& instance : generateTestSet({Distribution::Varied, 100, 300, 1})) {
    std::vector<double> nearestDistances(100, INFINITY);
    std::map<double, int> countByY;
    for (int a = 0; a < 100; ++a) {
      const Point& point = instance.points[a];
      ASSERT_TRUE(point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1);
      ++countByY[point.y];
      for (int b = 0; b < 100; ++b) {
        if (a != b) nearestDistances[a] = std::min(nearestDistances[a], instance.getDistance(a, b));
      }
    }
    std::ranges::sort(nearestDistances);
    duplicateCount += nearestDistances[0] == 0 ? 1 : 0;
    lineCount += std::ranges::any_of(countByY, [](const auto& row) { return row.second >= 10; }) ? 1 : 0;
    unequalCount += nearestDistances[10] > 0 && nearestDistances[90] > 20 * nearestDistances[10] ? 1 : 0;
  }
  EXPECT_GT(std::min({duplicateCount, lineCount, unequalCount}), 10);
  for (int cityCount = 1; cityCount < 9; ++cityCount) {
    for (const Instance& instance : generateTestSet({Distribution::Varied, cityCount, 200, 1}))
      ASSERT_TRUE(std::isfinite(computeTourLength(instance, makeIdentityTour(cityCount))));
  }
}

TEST(Generators, TrainingValidationAndTestSetsAreDisjoint) {
  std::set<std::uint64_t> seen;
  const auto expectAllUnseen = [&](const std::vector<Instance>& set) {
    for (const Instance& instance : set) EXPECT_TRUE(seen.insert(instance.computeHash()).second);
  };
  for (const std::int64_t seed : {0, 1, 1234}) {
    const InstanceSpec spec{Distribution::Uniform, 5, 50, seed};
    expectAllUnseen(generateTestSet(spec));
    expectAllUnseen(generateInstances(spec, RandomStream::Validation));
    for (int step = 0; step < 20; ++step)
      expectAllUnseen(generateInstances(spec, RandomStream::Training, step));
  }
}

TEST(Generators, RejectsOversizedSetBeforeAllocation) {
  EXPECT_INPUT_ERROR(generateTestSet({Distribution::Uniform, 1000, 1'000'000, 1}),
                     "count: a set holds at most");
}

}  // namespace
}  // namespace tourlab
