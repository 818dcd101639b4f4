#pragma once

#include <stop_token>

#include "core/neural/model/policy.h"

namespace tourlab::neural {

/// Advances `state` until it is terminal, keeping each instance's R most probable partial solutions at every
/// step, most probable first. An instance's rollouts must all start at the same city. `cities` is from
/// `Policy::encode`. Throws Cancelled if `stop` is requested.
void runBeamSearch(const Policy& policy, const Features& cities, const Tensor& coordinates,
                   DecodingState& state, const std::stop_token& stop);

}  // namespace tourlab::neural
