#include "core/problem/generators.h"

#include <algorithm>
#include <random>

#include "core/problem/varied_points.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

// Three to eight Gaussian clusters of different standard deviations, truncated to the unit square.
void sampleClusteredPoints(std::vector<Point>& points, Random& random) {
  struct Cluster {
    double x, y, spread;
  };
  std::vector<Cluster> clusters(3 + random.nextIndex(6));
  for (Cluster& cluster : clusters) {
    cluster = {random.nextUniform(0.1, 0.9), random.nextUniform(0.1, 0.9), random.nextUniform(0.02, 0.08)};
  }
  for (Point& point : points) {
    const Cluster& cluster = clusters[random.nextIndex(static_cast<int>(clusters.size()))];
    do {
      point = {cluster.x + cluster.spread * random.nextNormal(),
               cluster.y + cluster.spread * random.nextNormal()};
    } while (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 1);
  }
}

// A random subset of about two thirds of a square lattice's nodes.
void sampleGridPoints(std::vector<Point>& points, Random& random) {
  const auto side = static_cast<int>(std::ceil(std::sqrt(1.5 * static_cast<double>(points.size()))));
  std::vector<int> nodes = makeIdentityTour(side * side);
  random.shuffleFront(nodes, static_cast<int>(points.size()));
  for (int i = 0; i < std::ssize(points); ++i) {
    const int row = nodes[i] / side;
    points[i] = {(nodes[i] % side + 0.5) / side, (row + 0.5) / side};
  }
}

void sampleRingPoints(std::vector<Point>& points, Random& random) {
  const double innerRadius = random.nextUniform(0.3, 0.45);
  for (Point& point : points) {
    const double angle = random.nextUniform(0, 2 * std::numbers::pi);
    const double radius = random.nextUniform(innerRadius, 0.5);
    point = {0.5 + radius * std::cos(angle), 0.5 + radius * std::sin(angle)};
  }
}

std::vector<Instance> generateNumpyUniformSet(const InstanceSpec& spec) {
  std::mt19937 twister(static_cast<std::uint32_t>(spec.seed));
  const auto nextUniform = [&] {
    const auto high = static_cast<double>(twister() >> 5);
    const auto low = static_cast<double>(twister() >> 6);
    return (high * 0x1p26 + low) * 0x1p-53;
  };
  std::vector<Instance> instances(spec.instanceCount);
  for (Instance& instance : instances) {
    std::vector<Point> points(spec.cityCount);
    for (Point& point : points) point = {nextUniform(), nextUniform()};
    instance = Instance::fromPoints(std::move(points));
  }
  return instances;
}

}  // namespace

void checkSetSize(std::int64_t instanceCount, std::int64_t cityCount) {
  if (instanceCount > kMaxInstances || cityCount > kMaxCitiesInSet) {
    throw InputError("a set holds at most {} instances, and {} cities in all", kMaxInstances,
                     kMaxCitiesInSet);
  }
}

Instance generateInstance(Distribution distribution, std::int64_t cityCount, Random random) {
  if (distribution == Distribution::Mixed) {
    distribution = static_cast<Distribution>(random.nextIndex(static_cast<int>(Distribution::Mixed)));
  }
  if (distribution == Distribution::Varied) {
    constexpr std::array kChoices{Distribution::Uniform,   Distribution::Uniform, Distribution::Uniform,
                                  Distribution::Clustered, Distribution::Varied,  Distribution::Varied,
                                  Distribution::Varied,    Distribution::Varied};
    distribution = kChoices[random.nextIndex(kChoices.size())];
  }
  std::vector<Point> points(cityCount);
  if (distribution == Distribution::Varied) {
    sampleStructuredPoints(points, random);
  } else if (distribution == Distribution::Clustered) {
    sampleClusteredPoints(points, random);
  } else if (distribution == Distribution::Grid) {
    sampleGridPoints(points, random);
  } else if (distribution == Distribution::Ring) {
    sampleRingPoints(points, random);
  } else {
    for (Point& point : points) point = {random.nextUniform(), random.nextUniform()};
  }
  return Instance::fromPoints(std::move(points));
}

std::vector<Instance> generateInstances(const InstanceSpec& spec, RandomStream stream, std::int64_t step) {
  std::vector<Instance> instances;
  instances.reserve(spec.instanceCount);
  for (std::int64_t i = 0; i < spec.instanceCount; ++i) {
    instances.push_back(
        generateInstance(spec.distribution, spec.cityCount, Random(spec.seed, stream, step, i)));
  }
  return instances;
}

std::vector<Instance> generateTestSet(const InstanceSpec& spec) {
  if (spec.cityCount < 1 || spec.cityCount > kMaxCities) {
    throw InputError("cities: {} is outside 1..{}", spec.cityCount, kMaxCities);
  }
  if (spec.instanceCount < 1) throw InputError("count: {} is less than 1", spec.instanceCount);
  prefixErrorsWithSource("count", [&] {
    checkSetSize(spec.instanceCount, std::min(spec.instanceCount, kMaxCitiesInSet) * spec.cityCount);
  });
  if (spec.seed < 0 || spec.seed > kMaxSeed) {
    throw InputError("seed: {} is outside 0..{}", spec.seed, kMaxSeed);
  }
  std::vector<Instance> instances = spec.distribution == Distribution::Uniform
                                        ? generateNumpyUniformSet(spec)
                                        : generateInstances(spec, RandomStream::Test);
  for (int i = 0; i < std::ssize(instances); ++i) instances[i].sourceIndex = i;
  return instances;
}

}  // namespace tourlab
