#include "core/neural/learning/label_pool.h"

#include <algorithm>
#include <cmath>

#include "core/data/run_instances.h"
#include "core/solvers/solver.h"

namespace tourlab::neural {
namespace {

constexpr std::int64_t kStepsPerBlock = 32;
constexpr std::int64_t kBlocksInPool = 32;

// Returns the sizes of a block's instances, largest first. Their density is proportional to 1 / size², so
// each doubling of the size contributes the same number of cities.
std::vector<std::int64_t> drawCityCounts(const Config& config, std::int64_t block) {
  const ProblemConfig& problem = config.problem;
  const auto minCount = static_cast<double>(problem.minCities > 0 ? problem.minCities : problem.cityCount);
  const auto maxCount = static_cast<double>(std::max(problem.cityCount, config.learning.maxLabelCities));
  const double requestedTotal =
      static_cast<double>(kStepsPerBlock * config.learning.batchSize) / config.learning.labelReuse;
  Random random(config.runtime.seed, RandomStream::Size, block, 1);
  std::vector<std::int64_t> cityCounts;
  for (std::int64_t total = 0; static_cast<double>(total) < requestedTotal; total += cityCounts.back())
    cityCounts.push_back(std::llround(1 / random.nextUniform(1 / maxCount, 1 / minCount)));
  std::ranges::sort(cityCounts, std::greater());
  return cityCounts;
}

LabelledTour labelInstance(const Instance& instance, double kicksPerCity) {
  LabelledTour label{{},
                     !instance.suppliedTour.empty()
                         ? instance.suppliedTour
                         : improveTour(instance, solveInstance(Solver::Nearest, instance).tour, {},
                                       static_cast<int>(std::lround(kicksPerCity * instance.cityCount))),
                     std::vector<int>(instance.cityCount)};
  for (const Point& point : instance.points) label.positions.push_back({point.x, point.y});
  for (int i = 0; i < instance.cityCount; ++i) label.indexByCity[label.tour[i]] = i;
  return label;
}

std::vector<LabelledTour> labelBlock(const Config& config, std::int64_t block, int threadCount) {
  const std::vector<std::int64_t> cityCounts = drawCityCounts(config, block);
  std::vector<LabelledTour> tours(cityCounts.size());
  forEachInParallel(tours.size(), {threadCount}, [&](std::size_t i) {
    tours[i] =
        labelInstance(drawTrainingInstance(config, cityCounts[i],
                                           Random(config.runtime.seed, RandomStream::Labels, block, i)),
                      config.learning.labelKicksPerCity);
  });
  return tours;
}

}  // namespace

void LabelPool::update(const Plan& plan, std::int64_t step) {
  const std::int64_t newestBlock = (step - 1) / kStepsPerBlock;
  const std::int64_t oldestBlock = std::max<std::int64_t>(0, newestBlock - kBlocksInPool + 1);
  std::erase_if(blocks_, [&](const auto& entry) { return entry.first < oldestBlock; });
  tours_.clear();
  cumulativeCityCounts_.clear();
  double cityCount = 0;
  for (std::int64_t index = oldestBlock; index <= newestBlock + (prefetches_ ? 1 : 0); ++index) {
    const Config config = plan.getConfigAt(index * kStepsPerBlock + 1);
    Block& block = blocks_[index];
    const bool isPrefetch = index > newestBlock;
    if (!block.tours.valid() || block.config != config) {
      // A prefetch leaves threads for driving the device and for sampling states.
      constexpr int kReservedThreadCount = 3;
      const int threadCount =
          std::max(1, config.runtime.getThreadCount() - (isPrefetch ? kReservedThreadCount : 0));
      block = {config, std::async(isPrefetch ? std::launch::async : std::launch::deferred, labelBlock, config,
                                  index, threadCount)};
    }
    if (isPrefetch) break;
    for (const LabelledTour& tour : block.tours.get()) {
      tours_.push_back(&tour);
      cumulativeCityCounts_.push_back(cityCount += static_cast<double>(tour.tour.size()));
    }
  }
}

const LabelledTour& LabelPool::drawTour(Random& random) const {
  const auto found =
      std::ranges::lower_bound(cumulativeCityCounts_, random.nextUniform() * cumulativeCityCounts_.back());
  return *tours_[found - cumulativeCityCounts_.begin()];
}

}  // namespace tourlab::neural
