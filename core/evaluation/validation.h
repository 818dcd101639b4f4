#pragma once

#include <vector>

#include "core/data/run_instances.h"
#include "core/evaluation/references.h"

namespace tourlab {

/// Mean tour lengths on the validation set: the horizontal lines of a learning curve.
struct ReferenceLengths {
  std::int64_t cityCount = 0;
  double randomLength = 0;
  double nearestLength = 0;
  double referenceLength = 0;
  std::vector<Reference> references = {};
};

/// The mean length of nearest neighbour's tours of the validation set.
double computeNearestLength(const Config& config, const std::stop_token& stop);

/// `config` must enable validation. Throws Cancelled if a stop is requested.
ReferenceLengths computeReferenceLengths(const Config& config, const ExecutionContext& context);

}  // namespace tourlab
