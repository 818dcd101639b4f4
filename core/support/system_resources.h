#pragma once

#include <filesystem>
#include <optional>

/// The memory and cores available to this process, which a container or a Slurm job may limit.
namespace tourlab {

struct CgroupLimits {
  std::optional<double> memoryBytes = {};
  std::optional<double> cpuQuota = {};  ///< in cores; it may be fractional
};

/// The lowest limits among this process's cgroups (v1 and v2) and their ancestors. `root` is the directory
/// that contains `proc` and `sys`.
CgroupLimits readCgroupLimits(const std::filesystem::path& root = "/");

/// RLIMIT_AS, if it is set. It also counts mapped libraries, thread stacks and the allocator's arenas.
std::optional<double> getAddressSpaceLimitBytes();

/// The minimum of the physical memory, the cgroup memory limit and RLIMIT_AS.
double getMemoryLimitBytes();

/// The size of the CPU affinity mask, limited to the cgroup CPU quota rounded up.
int getUsableCoreCount();

}  // namespace tourlab
