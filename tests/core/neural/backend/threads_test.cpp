#include <sys/resource.h>
#include <unistd.h>
#include <fstream>

#include "core/neural/backend/threads.h"
#include "core/neural/requirements.h"
#include "tests/support/expectations.h"

namespace tourlab::neural {
namespace {

// Limits the address space to its current size plus `extraBytes` while it exists.
class AddressSpaceLimit {
 public:
  explicit AddressSpaceLimit(rlim_t extraBytes) {
    getrlimit(RLIMIT_AS, &previous_);
    rlim_t pageCount = 0;
    std::ifstream("/proc/self/statm") >> pageCount;
    const rlimit limit{pageCount * sysconf(_SC_PAGESIZE) + extraBytes, previous_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  }
  ~AddressSpaceLimit() { setrlimit(RLIMIT_AS, &previous_); }
  AddressSpaceLimit(const AddressSpaceLimit&) = delete;
  AddressSpaceLimit& operator=(const AddressSpaceLimit&) = delete;

 private:
  rlimit previous_ = {};
};

TEST(Threads, CountBeyondTheAddressSpaceLimitIsRejected) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer's runtime aborts when it cannot map memory";
#endif
  const AddressSpaceLimit limit(rlim_t{1} << 30);
  EXPECT_NO_THROW(checkTrainable(testing::makeTinyConfig({{"threads", "2"}})));
  EXPECT_INPUT_ERROR(checkTrainable(testing::makeTinyConfig({{"threads", "1024"}})),
                     "threads: cannot start 1024 threads");
  EXPECT_INPUT_ERROR(useThreads(1024), "threads: cannot start 1024 threads");
}

}  // namespace
}  // namespace tourlab::neural
