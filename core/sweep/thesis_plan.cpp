#include "core/sweep/thesis_plan.h"

#include <algorithm>

namespace tourlab {
namespace {

// Plans each value with every embedding, and returns the best setting once all those runs have ended.
std::optional<ThesisSetting> planSelection(SweepSchedule& schedule, std::size_t stage,
                                           const std::optional<ThesisSetting>& baseSetting,
                                           ThesisSetting::Member member, Values values) {
  if (!baseSetting) return std::nullopt;
  std::vector<RunSet> groups;
  for (const std::string_view value : values) {
    RunSet& group = groups.emplace_back();
    for (const std::string_view embedding : kThesisEmbeddings) {
      const SweepPoint point =
          SweepPoint::fromValues(schedule.spec.settings, schedule.keys,
                                 baseSetting->copyWith(member, value).makePointValues(embedding));
      std::ranges::copy(schedule.addPoint(point, schedule.stages[stage]), std::back_inserter(group));
    }
  }
  const std::vector<std::size_t> order = schedule.rankGroups(groups, schedule.stages[stage]);
  return order.empty() ? std::nullopt : std::optional(baseSetting->copyWith(member, values[order.front()]));
}

}  // namespace

std::vector<std::string> ThesisSetting::makePointValues(std::string_view embedding) const {
  const std::array<std::string_view, kThesisKeys.size()> fields{
      cities,
      isPointer ? "thesis-pointer" : "thesis-self-attention",
      embedding,
      batchSize,
      epsilon,
      layers,
      isPointer ? glimpses : "",
      isPointer ? "" : heads};
  return {fields.begin(), fields.end()};
}

std::vector<ThesisSelections> planThesisStudy(SweepSchedule& schedule) {
  using S = ThesisSetting;
  schedule.keys.assign(kThesisKeys.begin(), kThesisKeys.end());
  schedule.stages = {{"batch size"}, {"epsilon"}, {"LSTM layers and glimpses"}, {"heads"}};

  std::vector<ThesisSelections> allSelections;
  for (const std::string& cities : schedule.spec.axes.front().values) {
    for (const bool isPointer : {true, false}) {
      ThesisSelections& selections = allSelections.emplace_back(ThesisSelections{{cities, isPointer}});
      selections.afterBatchSize =
          planSelection(schedule, 0, selections.initialSetting, &S::batchSize, kThesisBatchSizes);
      selections.afterEpsilon =
          planSelection(schedule, 1, selections.afterBatchSize, &S::epsilon, kThesisEpsilons);
      selections.afterLayers = planSelection(schedule, 2, selections.afterEpsilon, &S::layers, kThesisLayers);
      if (!isPointer) {
        planSelection(schedule, 3, selections.afterLayers, &S::heads, kThesisHeads);
      } else if (selections.afterEpsilon) {
        selections.withGlimpses = planSelection(
            schedule, 2, selections.afterEpsilon->copyWith(&S::glimpses, kThesisGlimpses.back()), &S::layers,
            kThesisLayers);
      }
    }
  }
  return allSelections;
}

}  // namespace tourlab
