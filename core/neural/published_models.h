#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include "core/formats/torch_checkpoint.h"
#include "core/neural/model.h"

namespace tourlab {

/// What a published checkpoint does not record. The defaults are the authors'.
struct ImportOptions {
  std::optional<std::int64_t> headCount = {};  ///< only for POMO, whose tensors do not show it; 8 if absent
  std::optional<std::int64_t> cityCount = {};  ///< the size that fine-tuning starts with; 100 if absent
  double scoreClip = 10;
};

struct ImportedModel {
  std::string description;  ///< the architecture, and its dimensions
  Model model;
};

/// Whether `convertPublishedModel` needs `ImportOptions::headCount` for this checkpoint.
bool lacksHeadCount(const TorchCheckpoint& checkpoint);

/// Converts the attention model of Kool et al. or POMO, for the TSP. Throws InputError that lists these for
/// another architecture, and that names a tensor which is missing or has an unexpected shape.
ImportedModel convertPublishedModel(const TorchCheckpoint& checkpoint, const ImportOptions& options);

}  // namespace tourlab
