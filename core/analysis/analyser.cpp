#include "core/analysis/analyser.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "core/problem/layout.h"
#include "core/solvers/city_index.h"

namespace tourlab {

Tour findReferenceTour(const Instance& instance, const AnalysisOptions& options,
                       const std::stop_token& stop) {
  const ReferenceSource source = options.reference.referenceSource;
  if (source == ReferenceSource::Exact || source == ReferenceSource::Lk)
    return solveInstance(source == ReferenceSource::Exact ? Solver::Exact : Solver::Lk, instance,
                         {.stop = stop})
        .tour;
  if (!instance.suppliedTour.empty()) return instance.suppliedTour;
  constexpr int kMinKickCount = 10;
  return improveTour(instance, solveInstance(Solver::Nearest, instance, {.stop = stop}).tour, stop,
                     std::max(kMinKickCount, instance.cityCount / 4));
}

std::string describeReferenceTours(const AnalysisOptions& options) {
  if (options.reference.referenceSource == ReferenceSource::Exact) return "Optimal edges are proven.";
  if (options.reference.referenceSource == ReferenceSource::Lk)
    return "Optimal edges are those of the lk heuristic.";
  return "Optimal edges are those of the input's own tour, or else of a short Lin-Kernighan search; the "
         "reference exact proves them.";
}

std::vector<std::vector<int>> findNearestCities(const Instance& instance, int count) {
  const solvers::CityIndex index(instance, makeIdentityTour(instance.cityCount));
  std::vector<std::vector<int>> nearest(instance.cityCount);
  for (int city = 0; city < instance.cityCount; ++city)
    nearest[city] = index.findNearest(city, count, [city](int other) { return other != city; });
  return nearest;
}

std::vector<float> computeLocalDensities(const Instance& instance) {
  constexpr int kNeighbourCount = 5;
  constexpr double kLayoutArea = 4;
  constexpr double kMaxDensity = 1e4;  // bounds that of duplicate cities
  const Instance layout = Instance::fromPoints(computePlanarLayout(instance));
  std::vector<float> densities;
  for (int city = 0; const std::vector<int>& nearest : findNearestCities(layout, kNeighbourCount)) {
    const double area = std::numbers::pi * std::pow(layout.getDistance(city++, nearest.back()), 2);
    const double uniformCount = area / kLayoutArea * layout.cityCount;
    densities.push_back(
        static_cast<float>(std::min(kMaxDensity, static_cast<double>(nearest.size()) / uniformCount)));
  }
  return densities;
}

}  // namespace tourlab
