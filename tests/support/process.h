#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/fixtures.h"

namespace tourlab::testing {

/// A child process whose output is captured.
class Process {
 public:
  struct Result {
    int exitCode = 0;  ///< the exit status, or 128 plus the signal number
    std::string stdoutText;
    std::string stderrText;
    long peakKibibytes = 0;
  };

  /// The program is looked up on the PATH.
  explicit Process(std::vector<std::string> arguments);

  void sendSignal(int number) const;
  Result waitForExit();

 private:
  TemporaryDirectory directory_;
  pid_t pid_ = 0;
};

}  // namespace tourlab::testing
