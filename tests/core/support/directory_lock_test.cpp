#include "core/support/directory_lock.h"

#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

class DirectoryLockTest : public ::testing::Test {
 protected:
  std::vector<fs::path> listFiles() const { return {fs::directory_iterator(directory.getPath()), {}}; }

  // The state that a holder on another machine produces where flock is local to each machine.
  fs::path writeRemoteLease(std::chrono::seconds age) const {
    fs::path lease = directory / ".lease-node7@boot.0000abcd";
    writeFileAtomically(lease, "");
    fs::last_write_time(lease, fs::file_time_type::clock::now() - age);
    return lease;
  }

  testing::TemporaryDirectory directory;
};

TEST_F(DirectoryLockTest, ExcludesASecondHolderAndLeavesNoFile) {
  {
    const DirectoryLock lock(directory.getPath());
    EXPECT_TRUE(DirectoryLock::isHeld(directory.getPath()));
    EXPECT_THROW(DirectoryLock{directory.getPath()}, DirectoryLockedError);
  }
  EXPECT_FALSE(DirectoryLock::isHeld(directory.getPath()));
  EXPECT_TRUE(listFiles().empty());
}

TEST_F(DirectoryLockTest, RecentRemoteLeaseBlocksWithoutFlock) {
  const fs::path lease = writeRemoteLease(std::chrono::seconds(10));
  EXPECT_TRUE(DirectoryLock::isHeld(directory.getPath()));
  EXPECT_INPUT_ERROR(DirectoryLock{directory.getPath()}, "on host node7");
  EXPECT_EQ(listFiles(), std::vector{lease});
}

TEST_F(DirectoryLockTest, ExpiredRemoteLeaseIsTakenOver) {
  const fs::path lease = writeRemoteLease(DirectoryLock::kLeaseTimeout + std::chrono::seconds(1));
  EXPECT_FALSE(DirectoryLock::isHeld(directory.getPath()));
  const DirectoryLock lock(directory.getPath());
  EXPECT_FALSE(fs::exists(lease));
}

TEST_F(DirectoryLockTest, LocalLeaseWithoutFlockIsTakenOverImmediately) {
  fs::path lease;
  {
    const DirectoryLock killedHolder(directory.getPath());
    lease = listFiles().at(0);
  }
  writeFileAtomically(lease, "");
  EXPECT_FALSE(DirectoryLock::isHeld(directory.getPath()));
  const DirectoryLock lock(directory.getPath());
  EXPECT_FALSE(fs::exists(lease));
}

TEST_F(DirectoryLockTest, HolderThatLostItsLeaseCannotWrite) {
  const DirectoryLock lock(directory.getPath());
  const fs::path lease = listFiles().at(0);
  writeFileAtomically(directory / "metrics.csv", "1\n");
  fs::remove(lease);
  EXPECT_THROW(appendToFile(directory / "metrics.csv", "2\n"), DirectoryLockedError);
  EXPECT_THROW(writeFileAtomically(directory / "metrics.csv", "2\n"), DirectoryLockedError);
  EXPECT_EQ(readFile(directory / "metrics.csv"), "1\n");
}

}  // namespace
}  // namespace tourlab
