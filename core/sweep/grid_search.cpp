#include <set>

#include "core/support/error.h"
#include "core/sweep/halving.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

std::size_t countCombinations(const SweepSpec& spec) {
  std::size_t count = 1;
  for (const Axis& axis : spec.axes) count *= axis.values.size();
  return count;
}

// The last axis changes fastest. Combinations that differ only in parameters that do not apply are merged.
std::vector<SweepPoint> enumerateGrid(const SweepSpec& spec) {
  const std::vector<std::string> keys = getAxisKeys(spec.axes);
  std::vector<SweepPoint> points;
  std::set<std::vector<std::string>> seenValues;
  std::vector<std::string> values(keys.size());
  for (std::size_t index = 0; index < countCombinations(spec); ++index) {
    for (std::size_t i = keys.size(), quotient = index; i-- > 0; quotient /= spec.axes[i].values.size())
      values[i] = spec.axes[i].values[quotient % spec.axes[i].values.size()];
    SweepPoint point = SweepPoint::fromValues(spec.settings, keys, values);
    if (seenValues.insert(point.values).second) points.push_back(std::move(point));
  }
  return points;
}

class GridSearch final : public SweepStrategy {
 public:
  GridSearch() : SweepStrategy({.title = "Grid search", .design = SweepDesign::FullFactorial}) {}

  void planStages(SweepSchedule& schedule) const override {
    planHalvingRounds(schedule, enumerateGrid(schedule.spec));
  }

  std::string describeOmittedPoints(const SweepSchedule& outline) const override {
    const std::size_t duplicateCount = countCombinations(outline.spec) - outline.points.size();
    if (duplicateCount == 0) return {};
    if (duplicateCount == 1) return "1 grid point is a duplicate and is omitted.";
    return fmt::format("{} grid points are duplicates and are omitted.", duplicateCount);
  }
};

}  // namespace

std::unique_ptr<SweepStrategy> makeGridSearch() { return std::make_unique<GridSearch>(); }

}  // namespace tourlab
