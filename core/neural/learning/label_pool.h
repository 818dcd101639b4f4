#pragma once

#include <future>
#include <map>
#include <vector>

#include "core/config/plan.h"
#include "core/neural/model/step_tokens.h"

namespace tourlab::neural {

/// A training instance, and its supplied or Lin-Kernighan tour.
struct LabelledTour {
  std::vector<Vector2> positions;
  Tour tour;
  std::vector<int> indexByCity;  ///< in `tour`
};

/// The labelled tours that each imitation step of the step encoder draws from. A new block of tours enters
/// every few steps, and the oldest leaves. The contents depend only on the plan and the step, so a checkpoint
/// stores nothing of them and a resumed run labels them again.
class LabelPool {
 public:
  /// With `prefetches`, the next block is labelled in the background.
  explicit LabelPool(bool prefetches) : prefetches_(prefetches) {}

  /// Makes the pool that of `step`, counted from 1.
  void update(const Plan& plan, std::int64_t step);
  /// Draws a tour with probability proportional to its number of cities. It is thread-safe.
  const LabelledTour& drawTour(Random& random) const;

 private:
  struct Block {
    Config config;  // at the block's first step
    std::shared_future<std::vector<LabelledTour>> tours;
  };

  bool prefetches_;
  std::map<std::int64_t, Block> blocks_;
  std::vector<const LabelledTour*> tours_;
  std::vector<double> cumulativeCityCounts_;
};

}  // namespace tourlab::neural
