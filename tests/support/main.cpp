#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/fixtures.h"

int main(int argc, char** argv) try {
  const tourlab::testing::TemporaryDirectory cache;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started
  setenv("XDG_CACHE_HOME", cache.getPath().c_str(), 1);
  ::testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
} catch (...) {
  return 1;
}
