#pragma once

#include <span>
#include <string>
#include <vector>

namespace tourlab {

/// The user's options for sbatch, with those separated that cannot be passed to every job unchanged.
struct SbatchOptions {
  /// Slurm's default MaxArraySize is 1001.
  static constexpr std::size_t kDefaultMaxTaskCount = 1000;

  std::vector<std::string> arguments = {};  ///< without --array, and without --quiet, which hides the job ID
  std::size_t maxTaskCount = kDefaultMaxTaskCount;  ///< the length of the range in --array
  std::string arrayThrottle = {};                   ///< the suffix of --array, such as "%4"
  /// sbatch rejects these options in combination with --mem and --cpus-per-task.
  bool hasMemoryOption = false;
  bool hasCpusPerGpuOption = false;
};

/// Throws InputError if --array is not FIRST-LAST, FIRST-LAST%LIMIT or %LIMIT.
SbatchOptions parseSbatchOptions(std::span<const std::string> arguments);

}  // namespace tourlab
