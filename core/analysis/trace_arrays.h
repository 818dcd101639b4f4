#pragma once

#include <string>
#include "core/neural/trace.h"

namespace tourlab {

/// Returns an `.npz` archive of the tour, the coordinates, the logits, each view's attention and each layer's
/// vectors; docs/own-data.md lists the arrays. `trace` is that of `instance`. Throws InputError if it would
/// exceed 2 GiB, and Cancelled if stopped.
std::string encodeTraceArrays(const Trace& trace, const Instance& instance, const ExecutionContext& context);

}  // namespace tourlab
