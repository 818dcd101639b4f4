#include <algorithm>
#include <cmath>
#include <set>

#include "core/config/parameters.h"
#include "core/support/random.h"
#include "core/support/text.h"
#include "core/sweep/halving.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

std::string drawValue(const Axis& axis, Random& random) {
  if (!axis.range) return axis.values[random.nextIndex(static_cast<int>(axis.values.size()))];
  const auto [min, max] = *axis.range;
  if (findParameter(axis.key).field.type == Parameter::Type::Integer) {
    const double value = axis.range->isLogarithmic()
                             ? std::round(axis.range->interpolate(random.nextUniform()))
                             : std::floor(random.nextUniform(min, max + 1));
    return fmt::to_string(static_cast<std::int64_t>(value));
  }
  // Rounding to three digits that vary over the range keeps the run names short.
  const int digits = 3 + static_cast<int>(std::log10(std::max({-min, max, max - min}) / (max - min)));
  const double rounded =
      parseReal(fmt::format("{:.{}g}", axis.range->interpolate(random.nextUniform()), digits)).value_or(min);
  return fmt::to_string(std::clamp(rounded, min, max));
}

// The points are distinct and valid, so a small search space yields fewer than `spec.sampleCount`.
std::vector<SweepPoint> drawPoints(const SweepSpec& spec) {
  constexpr int kMaxFailedDraws = 1000;
  const std::vector<std::string> keys = getAxisKeys(spec.axes);
  std::vector<SweepPoint> points;
  std::set<std::vector<std::string>> seenValues;
  Random random(spec.seeds.front(), RandomStream::Sweep);
  for (int failedDrawCount = 0; std::ssize(points) < spec.sampleCount && failedDrawCount < kMaxFailedDraws;) {
    std::vector<std::string> values;
    for (const Axis& axis : spec.axes) values.push_back(drawValue(axis, random));
    SweepPoint point = SweepPoint::fromValues(spec.settings, keys, std::move(values));
    const bool isAccepted = seenValues.insert(point.values).second && point.findConfigError().empty();
    if (isAccepted) points.push_back(std::move(point));
    failedDrawCount = isAccepted ? 0 : failedDrawCount + 1;
  }
  if (points.empty()) throw InputError("no point of the random search is valid");
  return points;
}

class RandomSearch final : public SweepStrategy {
 public:
  RandomSearch() : SweepStrategy({.title = "Random search", .design = SweepDesign::Sampled}) {}

  void planStages(SweepSchedule& schedule) const override {
    planHalvingRounds(schedule, drawPoints(schedule.spec));
  }

  std::string describeOmittedPoints(const SweepSchedule& outline) const override {
    if (std::ssize(outline.points) == outline.spec.sampleCount) return {};
    return fmt::format("Only {} could be drawn for the {} requested samples.",
                       formatQuantity(outline.points.size(), "distinct point"), outline.spec.sampleCount);
  }
};

}  // namespace

std::unique_ptr<SweepStrategy> makeRandomSearch() { return std::make_unique<RandomSearch>(); }

}  // namespace tourlab
