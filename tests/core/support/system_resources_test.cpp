#include "core/support/system_resources.h"

#include <sys/resource.h>

#include <map>

#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

CgroupLimits readLimitsFromFiles(const std::map<std::string, std::string>& files) {
  const testing::TemporaryDirectory root;
  for (const auto& [name, content] : files) {
    createDirectories((root / name).parent_path());
    writeFileAtomically(root / name, content);
  }
  return readCgroupLimits(root.getPath());
}

TEST(SystemResources, CgroupV2LimitIsTheMinimumOverAncestors) {
  const CgroupLimits limits = readLimitsFromFiles(
      {{"proc/self/cgroup", "0::/slurm/job_7/step_0\n"},
       {"proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"},
       {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
       {"sys/fs/cgroup/slurm/cpu.max", "150000 100000\n"},
       {"sys/fs/cgroup/slurm/job_7/memory.max", "4096\n"},
       {"sys/fs/cgroup/slurm/job_8/memory.max", "1\n"},
       {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"},
       {"sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n"}});
  EXPECT_EQ(limits.memoryBytes, 4096);
  EXPECT_EQ(limits.cpuQuota, 1.5);
}

TEST(SystemResources, CgroupV1LimitIsReadAtAContainersMountPoint) {
  const CgroupLimits limits = readLimitsFromFiles(
      {{"proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc/job\n0::/\n"},
       {"proc/self/mountinfo",
        "40 36 0:36 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
        "41 36 0:37 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "8192\n"},
       {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memoryBytes, 8192);
  EXPECT_EQ(limits.cpuQuota, 3);
}

TEST(SystemResources, MissingCgroupFilesGiveNoLimits) {
  const CgroupLimits limits = readLimitsFromFiles({});
  EXPECT_FALSE(limits.memoryBytes);
  EXPECT_FALSE(limits.cpuQuota);
}

TEST(SystemResources, AddressSpaceLimitLowersTheMemoryLimit) {
  constexpr rlim_t kLimitBytes = 1 << 20;
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &original), 0);
  ASSERT_GT(getMemoryLimitBytes(), kLimitBytes);
  const rlimit lowered{kLimitBytes, original.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &lowered), 0);
  const double limitBytes = getMemoryLimitBytes();
  ASSERT_EQ(setrlimit(RLIMIT_AS, &original), 0);
  EXPECT_EQ(limitBytes, kLimitBytes);
}

}  // namespace
}  // namespace tourlab
