#pragma once

#include "core/sweep/runner.h"
#include "core/sweep/spec_resolution.h"
#include "tests/core/sweep/directory_snapshot.h"
#include "tests/core/training/training_fixture.h"

namespace tourlab {

inline SweepSpec makeTinySpec(const std::vector<Axis>& axes, std::int64_t seeds,
                              const Settings& changes = {}) {
  Settings settings{{"threads", "1"}};
  settings.insert(settings.end(), changes.begin(), changes.end());
  SweepSpec spec{listSettings(makeTinyConfig(settings)), axes};
  std::erase_if(spec.settings,
                [&](const auto& setting) { return std::ranges::count(axes, setting.first, &Axis::key) > 0; });
  spec.extractSeeds(seeds);
  return spec;
}

inline RunScores makeFinishedScores(double validationGap, double testGap) {
  return {.endStatus = Status::Finished, .seconds = 1, .validationGap = validationGap, .testGap = testGap};
}

class SweepTest : public Training {
 protected:
  std::filesystem::path getSweepPath() const { return parentDirectory_ / "sweep"; }
  SweepDirectory createSweep(const SweepSpec& spec) const {
    return SweepDirectory::create(getSweepPath(), resolveSweepSpec(spec, 2));
  }
  static SweepSchedule runSweep(const SweepDirectory& sweep) {
    SweepUpdate update(sweep, sweep.getSpec());
    return SweepRunner(2).runAll(update);
  }

 private:
  testing::TemporaryDirectory parentDirectory_;
};

}  // namespace tourlab
