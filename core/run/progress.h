#pragma once

#include <cstdint>

#include "core/config/config.h"
#include "core/formats/safetensors.h"

namespace tourlab {

/// The metadata key of a checkpoint's step count.
inline constexpr const char* kStepKey = "tourlab.step";

/// The training loop's state, which is stored in the metadata of the last checkpoint.
struct Progress {
  std::int64_t step = 0;
  double seconds = 0;
  std::int64_t bestStep = 0;  ///< 0 before the first validation
  double bestLength = 0;
  double earlyStoppingBestLength = 0;  ///< the length at the last improvement of at least `least-improvement`
  std::int64_t validationsWithoutImprovement = 0;

  /// Returns true if `length` is the minimum so far, by any margin.
  bool recordValidation(double length, const Config& config);
  bool shouldStopEarly(const Config& config) const {
    return config.stopping.patience > 0 && validationsWithoutImprovement >= config.stopping.patience;
  }

  void writeTo(TensorFile& checkpoint) const;
  /// Throws InputError if the checkpoint has no training state.
  static Progress readFrom(const TensorFile& checkpoint);

  bool operator==(const Progress&) const = default;
};

}  // namespace tourlab
