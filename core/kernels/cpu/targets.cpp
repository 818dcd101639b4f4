#include "core/kernels/cpu/targets.h"

#include <hwy/targets.h>

#include <stdexcept>

namespace tourlab::kernels {
namespace {

const std::vector<std::int64_t>& getTargetBits() {
  static const std::vector<std::int64_t> bits = hwy::SupportedAndGeneratedTargets();
  return bits;
}

}  // namespace

std::vector<std::string> listSimdTargets() {
  std::vector<std::string> names;
  for (const std::int64_t target : getTargetBits()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void useSimdTarget(std::string_view name) {
  for (const std::int64_t target : getTargetBits()) {
    if (name.empty() || name == hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  throw std::invalid_argument("this processor or build does not support the SIMD target " +
                              std::string(name));
}

}  // namespace tourlab::kernels
