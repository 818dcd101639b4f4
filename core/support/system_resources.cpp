#include "core/support/system_resources.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> readWords(std::istream&& stream) {
  return {std::istream_iterator<std::string>(stream), {}};
}

// Nothing if the file is missing or states no limit, which v2 writes as "max" and v1 as -1.
std::optional<double> readLimit(const fs::path& file, std::size_t wordIndex = 0) {
  const std::vector<std::string> words = readWords(std::ifstream(file));
  const std::optional<double> limit = wordIndex < words.size() ? parseReal(words[wordIndex]) : std::nullopt;
  return limit > 0 ? limit : std::nullopt;
}

void lowerLimit(std::optional<double>& limit, std::optional<double> candidate) {
  if (candidate) limit = std::min(limit.value_or(*candidate), *candidate);
}

// A directory has the files of v1 or of v2, and only those of its controllers.
void applyCgroup(const fs::path& cgroup, CgroupLimits& limits) {
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    lowerLimit(limits.memoryBytes, readLimit(cgroup / file));
  const auto applyQuota = [&](std::optional<double> quota, std::optional<double> period) {
    if (quota && period) lowerLimit(limits.cpuQuota, *quota / *period);
  };
  applyQuota(readLimit(cgroup / "cpu.max"), readLimit(cgroup / "cpu.max", 1));
  applyQuota(readLimit(cgroup / "cpu.cfs_quota_us"), readLimit(cgroup / "cpu.cfs_period_us"));
}

struct CgroupMount {
  fs::path cgroup;  // the one at the mount point; in a container it is not the hierarchy's root
  fs::path mountPoint;
  bool isVersion2;
  std::string options;  // v1 lists its controllers here

  bool hasControllers(const std::string& controllers) const {
    return isVersion2 ? controllers.empty()
                      : ("," + options + ",").find("," + controllers + ",") != std::string::npos;
  }
};

// A line of mountinfo is: ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS... - TYPE SOURCE SUPER_OPTIONS.
std::vector<CgroupMount> readCgroupMounts(const fs::path& root) {
  constexpr std::size_t kMinFieldCount = 10;
  std::vector<CgroupMount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> fields = readWords(std::istringstream(line));
    if (fields.size() < kMinFieldCount) continue;
    const std::string& type = fields[fields.size() - 3];
    if (type == "cgroup" || type == "cgroup2")
      mounts.push_back(
          {fields[3], root / fs::path(fields[4]).relative_path(), type == "cgroup2", fields.back()});
  }
  return mounts;
}

// Read once, because the core count is queried at every training step.
const CgroupLimits& getCgroupLimits() {
  static const CgroupLimits limits = readCgroupLimits();
  return limits;
}

}  // namespace

CgroupLimits readCgroupLimits(const fs::path& root) {
  CgroupLimits limits;
  const std::vector<CgroupMount> mounts = readCgroupMounts(root);
  // Each line is ID:CONTROLLERS:PATH, with no controllers for v2.
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
    for (const CgroupMount& mount : mounts) {
      const fs::path relativePath = fs::path(path).lexically_relative(mount.cgroup);
      if (!mount.hasControllers(controllers) || relativePath.empty() || *relativePath.begin() == "..")
        continue;
      fs::path directory = mount.mountPoint;
      applyCgroup(directory, limits);
      for (const fs::path& component : relativePath) applyCgroup(directory /= component, limits);
    }
  }
  return limits;
}

std::optional<double> getAddressSpaceLimitBytes() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return static_cast<double>(limit.rlim_cur);
}

double getMemoryLimitBytes() {
  const double physicalBytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min({physicalBytes, getCgroupLimits().memoryBytes.value_or(physicalBytes),
                   getAddressSpaceLimitBytes().value_or(physicalBytes)});
}

int getUsableCoreCount() {
  cpu_set_t affinity;
  const int coreCount = sched_getaffinity(0, sizeof affinity, &affinity) == 0
                            ? CPU_COUNT(&affinity)
                            : static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  return static_cast<int>(
      std::min<double>(coreCount, std::ceil(getCgroupLimits().cpuQuota.value_or(coreCount))));
}

}  // namespace tourlab
