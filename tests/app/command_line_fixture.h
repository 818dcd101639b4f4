#pragma once

#include "core/config/config_file.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"
#include "tests/support/process.h"

namespace tourlab {

using testing::parseCsvRows;
using testing::Process;
using ArgumentList = std::vector<std::string>;

/// Runs the real program, with a temporary directory for its files.
class CommandLine : public ::testing::Test {
 protected:
  static Process startProgram(ArgumentList arguments) {
    arguments.insert(arguments.begin(), testing::getProgramPath());
    return Process(std::move(arguments));
  }
  static Process::Result runProgram(ArgumentList arguments) {
    return startProgram(std::move(arguments)).waitForExit();
  }

  std::string getPath(const std::string& name) const { return directory_ / name; }
  std::string writeFile(const std::string& name, std::string_view content) const {
    writeFileAtomically(getPath(name), content);
    return getPath(name);
  }
  ArgumentList makeTrainArguments(const std::string& name, const Settings& changes = {}) const {
    return {"train", "--out", getPath(name), "--config",
            writeFile(name + ".toml", formatPlan(testing::makeTinyConfig(changes)))};
  }
  auto readMetricsWithoutSeconds(const std::string& name) const {
    auto rows = parseCsvRows(readFile(getPath(name + "/metrics.csv")));
    for (auto& row : rows) row.at(1).clear();
    return rows;
  }
  // Limits every file to `blocks` × 512 bytes. A write past the limit kills the process if `kills` is true,
  // and otherwise fails.
  static Process::Result runWithFileLimit(int blocks, bool kills, ArgumentList arguments) {
    // A low limit leaves libomp's registration file empty, and a later process with the same PID would get
    // SIGBUS from it.
    const std::string script =
        fmt::format(R"(({}ulimit -c 0; ulimit -f {}; exec "$0" "$@") & pid=$!; wait $pid; status=$?; )"
                    R"(rm -f /dev/shm/__KMP_REGISTERED_LIB_"$pid"_*; exit $status)",
                    kills ? "" : "trap '' XFSZ; ", blocks);
    arguments.insert(arguments.begin(), {"sh", "-c", script, testing::getProgramPath()});
    return Process(std::move(arguments)).waitForExit();
  }
  std::string writeRectangleCsv() const {
    return writeFile("rectangle.csv", "name,x,y\nA,0,0\nC,30,40\nB,30,0\nD,0,40\n");
  }

 private:
  testing::TemporaryDirectory directory_;
};

}  // namespace tourlab
