// Seeded properties: every instance or tour file that TourLab writes reads back to the same values.

#include <array>
#include <cmath>

#include "core/formats/city_file.h"
#include "core/formats/numpy.h"
#include "core/formats/tour_file.h"
#include "core/support/random.h"
#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

using testing::parseFirstInstance;

constexpr int kSeedCount = 60;

std::vector<std::string> generateNames(int count, Random& random) {
  constexpr auto kNames =
      std::to_array<const char*>({"Lisbon, PT", "東京", "3", "a \"b\"", "=1+1", "-", "x;y", "#1", "Total",
                                  "two\nlines", "Zürich", "<b>&", "a|b", "1.5"});
  std::vector<std::string> names(count);
  for (std::string& name : names) name = kNames[random.nextIndex(kNames.size())];
  return names;
}

// Geographic instances span the antimeridian. Plane instances vary in scale from 1e-6 to 1e12.
Instance generateInstance(Metric metric, Random& random) {
  const double scale = std::pow(10, random.nextUniform(-6, 12));
  std::vector<Point> points(1 + random.nextIndex(12));
  for (Point& point : points) {
    point = isGeographic(metric)
                ? Point{std::remainder(random.nextUniform(120, 240), 360), random.nextUniform(-90, 90)}
                : Point{scale * random.nextNormal(), scale * random.nextNormal()};
  }
  return Instance::fromPoints(std::move(points), metric);
}

Tour generateTour(int cityCount, Random& random) {
  Tour tour = makeIdentityTour(cityCount);
  for (int i = 1; i < cityCount; ++i) std::swap(tour[i], tour[random.nextIndex(i + 1)]);
  return tour;
}

TEST(RoundTrip, CityTableKeepsMetricPointsAndNames) {
  for (int seed = 0; seed < kSeedCount; ++seed) {
    Random random(seed, RandomStream::Test);
    Instance instance = generateInstance(seed % 2 == 0 ? Metric::Euclidean : Metric::GreatCircle, random);
    if (seed % 3 != 0) instance.cityNames = generateNames(instance.cityCount, random);
    const std::string content = encodeCities(instance).content;
    SCOPED_TRACE(content);
    const Instance actual = parseFirstInstance(content);
    EXPECT_EQ(actual.computeHash(), instance.computeHash());
    EXPECT_EQ(actual.cityNames, instance.cityNames);
  }
}

TEST(RoundTrip, TsplibFileKeepsMetricPointsAndNodeNumbers) {
  for (int seed = 0; seed < kSeedCount; ++seed) {
    using enum Metric;
    Random random(seed, RandomStream::Test);
    Instance instance = generateInstance(std::array{Euc2d, Ceil2d, Man2d, Max2d, Att}[seed % 5], random);
    for (const int city : generateTour(instance.cityCount, random)) instance.nodeNumbers.push_back(3 * city);
    const Instance actual = parseFirstInstance(encodeCities(instance).content);
    EXPECT_EQ(actual.computeHash(), instance.computeHash()) << seed;
    EXPECT_EQ(actual.nodeNumbers, instance.nodeNumbers);
  }
}

TEST(RoundTrip, TsplibGeoFileKeepsItsCoordinatesExactly) {
  Random random(0, RandomStream::Test);
  std::string text = "EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n";
  for (int node = 1; node <= 500; ++node) {
    text += fmt::format("{} {}.{:02} {}.{:02}\n", node, random.nextIndex(179) - 89, random.nextIndex(60),
                        random.nextIndex(359) - 179, random.nextIndex(60));
  }
  const Instance instance = parseFirstInstance(text);
  EXPECT_EQ(parseFirstInstance(encodeCities(instance).content).points, instance.points);
}

TEST(RoundTrip, NpzSetKeepsEveryBit) {
  for (int seed = 0; seed < kSeedCount; ++seed) {
    Random random(seed, RandomStream::Test);
    std::vector<Instance> instances(1 + seed % 3, generateInstance(Metric::Euclidean, random));
    for (Instance& instance : instances) instance.points.back().x = random.nextNormal();
    EXPECT_TRUE(std::ranges::equal(parseDataset(encodeNpz(instances), "set").instances, instances, {},
                                   &Instance::computeHash, &Instance::computeHash))
        << seed;
  }
}

TEST(RoundTrip, EveryTourFormatKeepsTheTour) {
  const testing::TemporaryDirectory directory;
  for (int seed = 0; seed < kSeedCount; ++seed) {
    using enum Metric;
    Random random(seed, RandomStream::Test);
    Instance instance =
        generateInstance(std::array{Euclidean, GreatCircle, Geo, Euc3d, Explicit}[seed % 5], random);
    instance.name = generateNames(1, random).front();
    instance.cityNames = generateNames(instance.cityCount, random);
    if (instance.metric == GreatCircle) instance.points.front().x = random.nextUniform(180, 360);
    if (instance.metric == Euc3d) instance.points.front().z = 7;
    if (instance.metric == Explicit)
      instance.weights.resize(Instance::getWeightIndex(instance.cityCount, 0), 1);
    if (instance.metric == Explicit && seed % 2 == 0) instance.points.clear();
    if (seed % 3 == 0) {
      for (const int city : generateTour(instance.cityCount, random)) instance.nodeNumbers.push_back(city);
    }
    const Tour tour = generateTour(instance.cityCount, random);
    for (const std::string name : {"a.tour", "a.csv", "a.geojson"}) {
      if (name == "a.geojson" && !isGeographic(instance.metric)) continue;
      saveTour(directory / name, instance, tour, "method");
      SCOPED_TRACE(readFile(directory / name));
      EXPECT_EQ(readTour(directory / name, instance), tour);
    }
  }
}

TEST(RoundTrip, TourTableAndGeoJsonAreAlsoInstancesInTourOrder) {
  const testing::TemporaryDirectory directory;
  for (int seed = 0; seed < kSeedCount; ++seed) {
    Random random(seed, RandomStream::Test);
    Instance instance = generateInstance(seed % 3 == 0 ? Metric::Euclidean : Metric::GreatCircle, random);
    instance.cityNames = generateNames(instance.cityCount, random);
    const Tour tour = generateTour(instance.cityCount, random);
    const auto path = directory / (seed % 3 == 1 ? "a.geojson" : "a.csv");
    saveTour(path, instance, tour, "method");
    SCOPED_TRACE(readFile(path));
    const Dataset dataset = readDataset(path);
    const Instance& actual = dataset.instances.at(0);
    EXPECT_TRUE(dataset.warnings.empty());
    EXPECT_EQ(actual.metric, instance.metric);
    ASSERT_EQ(actual.cityCount, instance.cityCount);
    for (int stop = 0; stop < actual.cityCount; ++stop) {
      EXPECT_EQ(actual.points[stop], instance.points[tour[stop]]);
      EXPECT_EQ(actual.getCityLabel(stop), instance.getCityLabel(tour[stop]));
    }
    EXPECT_EQ(readTour(path, actual), makeIdentityTour(actual.cityCount));
  }
}

}  // namespace
}  // namespace tourlab
