#pragma once

#include <vector>

#include "core/neural/learner.h"

namespace tourlab::testing {

/// Trains for `steps` steps, with a linear schedule.
inline Model trainModel(const Config& config, int steps) {
  Learner learner(config);
  for (int step = 1; step <= steps; ++step)
    learner.trainStep(step, 1 - (step - 1.0) / steps, (step - 1.0) / steps);
  return learner.getSnapshot();
}

inline std::vector<Instance> makeUniformInstances(int cityCount, int count) {
  return generateTestSet({Distribution::Uniform, cityCount, count, 1234});
}

}  // namespace tourlab::testing
