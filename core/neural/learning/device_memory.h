#pragma once

#include "core/neural/model/policy.h"

namespace tourlab::neural {

/// Returns the largest of half `config`'s batch size, a quarter and so on at which training steps fit in the
/// device's free memory, or 0 if none does. It runs the steps, on a copy of `policy`.
int64_t findFittingBatchSize(Config config, const Policy& policy, bool isImitation);

}  // namespace tourlab::neural
