#include "core/support/staging_directory.h"

#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

TEST(StagingDirectory, SecondWriterToTheSameDestinationIsRejected) {
  const testing::TemporaryDirectory directory;
  const StagingDirectory first(directory / "out");
  first.write("a", ContentSource::fromString("first"), {});
  EXPECT_CONTAINS(testing::captureInputError([&] { const StagingDirectory second(directory / "out"); }),
                  "another process");
  first.commit({});
  EXPECT_EQ(readFile(directory / "out/a"), "first");
}

TEST(StagingDirectory, DirectoryWithAStagedNameIsRejectedBeforeAnyChange) {
  const testing::TemporaryDirectory directory;
  fs::create_directories(directory / "out/b");
  writeFileAtomically(directory / "out/a", "old");
  const StagingDirectory staging(directory / "out");
  for (const char* name : {"a", "b"}) staging.write(name, ContentSource::fromString("new"), {});
  EXPECT_CONTAINS(testing::captureInputError([&] { staging.commit(std::vector<std::string>{"a"}); }),
                  "is a directory");
  EXPECT_EQ(readFile(directory / "out/a"), "old");
}

TEST(StagingDirectory, ObsoleteNamesOutsideTheDestinationAreNotDeleted) {
  const testing::TemporaryDirectory directory;
  fs::create_directory(directory / "out");
  for (const char* name : {"outside", "out/obsolete"}) writeFileAtomically(directory / name, "old");
  StagingDirectory(directory / "out").commit(std::vector<std::string>{"../outside", "obsolete"});
  EXPECT_TRUE(fs::exists(directory / "outside"));
  EXPECT_TRUE(fs::is_empty(directory / "out"));
}

}  // namespace
}  // namespace tourlab
