#include "core/sweep/spec_resolution.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/sweep/schedule.h"

namespace tourlab {

SweepSpec resolveSweepSpec(SweepSpec spec, int coreCount) {
  spec.checkConsistency();
  std::erase(spec.settings, Settings::value_type("threads", "0"));
  const SweepSchedule outline = SweepSchedule::makeOutline(spec);
  if (std::ranges::none_of(outline.points,
                           [](const SweepPoint& point) { return point.findConfigError().empty(); }))
    throw InputError("{}", outline.points.back().findConfigError());
  if (outline.runs.size() > kMaxSweepRunCount)
    throw InputError("the sweep would have {} runs, and the limit is {}", outline.runs.size(),
                     kMaxSweepRunCount);
  if (makeConfig(spec.settings).runtime.threads == 0 && !spec.isVaried("threads")) {
    // One thread per run is the most efficient, so a run gets more only if cores would be idle.
    const std::size_t threadCount = std::max<std::size_t>(1, coreCount / outline.stages.front().runs.size());
    std::erase_if(spec.settings, [](const auto& setting) { return setting.first == "threads"; });
    spec.settings.emplace_back("threads", std::to_string(threadCount));
  }
  return spec;
}

}  // namespace tourlab
