#include "core/sweep/strategy.h"

#include <algorithm>

#include "core/support/names.h"

namespace tourlab {

// The registry, in the order of the window's list. Each line names a factory function from another file.
// clang-format off
#define TOURLAB_FOR_EACH_STRATEGY(APPLY) \
  APPLY(makeGridSearch)                  \
  APPLY(makeRandomSearch)                \
  APPLY(makeThesisStudy)
// clang-format on

#define TOURLAB_DECLARE_FACTORY(factory) std::unique_ptr<SweepStrategy> factory();
TOURLAB_FOR_EACH_STRATEGY(TOURLAB_DECLARE_FACTORY)

const std::vector<std::unique_ptr<const SweepStrategy>>& listStrategies() {
  static const auto strategies = [] {
    std::vector<std::unique_ptr<const SweepStrategy>> registered;
#define TOURLAB_CALL_FACTORY(factory) registered.push_back((factory)());
    TOURLAB_FOR_EACH_STRATEGY(TOURLAB_CALL_FACTORY)
    return registered;
  }();
  return strategies;
}

std::vector<std::string_view> listStudyNames() {
  std::vector<std::string_view> names;
  for (const auto& strategy : listStrategies()) {
    if (!strategy->getTraits().study.empty()) names.push_back(strategy->getTraits().study);
  }
  return names;
}

const SweepStrategy& findStudy(std::string_view name) {
  const std::vector<std::string_view> names = listStudyNames();
  return **std::ranges::find(listStrategies(), names[parseName<std::size_t>(names, name, "study")],
                             [](const auto& strategy) { return strategy->getTraits().study; });
}

const SweepStrategy& findStrategy(const SweepSpec& spec) {
  for (const auto& strategy : listStrategies()) {
    const StrategyTraits& traits = strategy->getTraits();
    if (traits.study == spec.study && (traits.design == SweepDesign::Sampled) == (spec.sampleCount > 0))
      return *strategy;
  }
  throw InputError("random: must be {} for study {}, got {}", spec.sampleCount > 0 ? "0" : "positive",
                   findStudy(spec.study).getTraits().study, spec.sampleCount);
}

SweepSpec makeStrategySpec(const SweepStrategy& strategy, Settings settings) {
  const StrategyTraits& traits = strategy.getTraits();
  SweepSpec spec{.settings = std::move(settings), .study = std::string(traits.study)};
  for (const auto& setting : traits.defaultSettings) {
    if (!spec.isFixed(setting.first)) spec.settings.push_back(setting);
  }
  const auto list = std::ranges::find(spec.settings, traits.flagAxis, &Settings::value_type::first);
  if (list != spec.settings.end()) {
    spec.axes.push_back(Axis::parse(list->first, list->second));
    spec.settings.erase(list);
  }
  return spec;
}

std::vector<ResultTable> makeStrategyTables(const SweepDirectory& sweep, const SweepSchedule& schedule) {
  return findStrategy(schedule.spec).makeTables(sweep, schedule);
}

}  // namespace tourlab
