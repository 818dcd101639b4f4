#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/neural/model.h"

namespace tourlab {

/// A hash of the policy's weights. It excludes the critic, which a fork may not inherit.
std::uint64_t computePolicyDigest(const Model& model);

/// Ties a run's other files to its last checkpoint, in whose metadata it is stored. The other checkpoints
/// contain nothing specific to one execution, so equal seeds still give identical files.
struct RunDigests {
  std::optional<std::uint64_t> metrics = {};           ///< MetricsPrefix::digest at the checkpoint's step
  std::map<std::string, std::uint64_t> policies = {};  ///< by the checkpoint's file name

  std::optional<std::uint64_t> findPolicyDigest(const std::filesystem::path& checkpointFile) const;

  void writeTo(TensorFile& checkpoint) const;
  /// Empty for a checkpoint of version 0.3.0 or earlier. Throws InputError if the entry is corrupt.
  static RunDigests readFrom(const TensorFile& checkpoint);
};

}  // namespace tourlab
