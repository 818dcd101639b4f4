#include "core/formats/suite.h"

#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(Suite, InstancesOfOneNameTakeOnlyTheTourInTheirDirectory) {
  const testing::TemporaryDirectory directory;
  for (const char* name : {"a/board.csv", "b/board.csv", "c/board.csv", "d/unique.csv"}) {
    createDirectories((directory / name).parent_path());
    writeFileAtomically(directory / name, "x,y\n0,0\n3,0\n3,4\n0,4\n");
  }
  writeFileAtomically(directory / "a/board.tour", "1 2 3 4");
  writeFileAtomically(directory / "b/board.tour", "1 3 2 4");
  writeFileAtomically(directory / "a/unique.tour", "1 2 4 3");
  const std::vector<std::filesystem::path> paths{directory.getPath()};
  const Dataset suite = readSuite(paths);
  std::vector<Tour> tours;
  for (const Instance& instance : suite.instances) tours.push_back(instance.suppliedTour);
  EXPECT_EQ(tours, (std::vector<Tour>{{0, 1, 2, 3}, {0, 2, 1, 3}, {}, {0, 1, 3, 2}}));
}

}  // namespace
}  // namespace tourlab
