#pragma once

#include <filesystem>

#include <string>
#include <vector>

namespace tourlab {

/// The jobs of one submission, in the order of their dependencies.
struct SlurmJobs {
  static constexpr const char* kIdsFile = "jobs.txt";
  static constexpr const char* kClusterFile = "cluster.txt";

  std::vector<std::string> ids = {};
  std::string cluster = {};  ///< empty for the local cluster

  std::vector<std::string> makeCancelCommand() const;
};

/// Runs sbatch, with `arguments` ending in the script and its arguments, and appends the job to `jobs`.
/// Returns false if Slurm rejects the array's size. Throws std::runtime_error on any other failure.
[[nodiscard]] bool trySubmitJob(std::vector<std::string> arguments, SlurmJobs& jobs);

/// Errors are ignored.
void cancelJobs(const SlurmJobs& jobs);

/// Throws InputError if the sweep has jobs in the queue, or if squeue fails. A machine without squeue passes,
/// because the directory may have been copied to it.
void requireNoSlurmJobs(const std::filesystem::path& sweepDirectory);

}  // namespace tourlab
