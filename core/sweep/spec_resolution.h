#pragma once

#include "core/sweep/spec.h"

namespace tourlab {

/// Validates a spec before it is stored. Unless it fixes or varies `threads`, it gets the thread count with
/// which its first stage fills `coreCount` cores. Throws InputError if the spec is invalid or has no valid
/// point.
SweepSpec resolveSweepSpec(SweepSpec spec, int coreCount);

}  // namespace tourlab
