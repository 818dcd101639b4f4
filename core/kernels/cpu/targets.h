#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tourlab::kernels {

/// Returns the instruction sets that both this build and this processor support, best first, such as "AVX2".
std::vector<std::string> listSimdTargets();

/// Makes every kernel in the process use `name`, from `listSimdTargets()`, or the best target if it is empty.
/// For tests and benchmarks; no kernel may be running.
void useSimdTarget(std::string_view name);

}  // namespace tourlab::kernels
