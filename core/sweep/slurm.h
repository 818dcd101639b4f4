#pragma once

#include <filesystem>

#include "core/sweep/sbatch_options.h"
#include "core/sweep/slurm_client.h"
#include "core/sweep/sweep_update.h"

namespace tourlab {

/// Submits the remaining work of the sweep and commits `update`. Each stage is a job array that depends on
/// the previous one, and a final job collects the results. Every node must see the sweep directory and
/// `program` at the same paths. Throws std::runtime_error if sbatch fails, after cancelling the jobs already
/// submitted.
SlurmJobs submitToSlurm(SweepUpdate& update, const std::filesystem::path& program,
                        const SbatchOptions& options);

}  // namespace tourlab
