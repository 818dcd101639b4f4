#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/support/stopwatch.h"

namespace indicators {
class ProgressBar;
}

namespace tourlab::app {

/// Must be called before any thread starts. The first SIGINT, SIGTERM or SIGHUP then requests a stop on
/// `getInterruptToken()`, so that a run can be saved, and a second one terminates the process.
void installSignalHandler();
std::stop_token getInterruptToken();

/// Writes to standard output. Throws std::runtime_error if the write fails.
void printResult(std::string_view text);
/// Writes one line to standard error.
void printNote(std::string_view line);

/// Reports progress on standard error: a bar on a terminal, and otherwise a line every ten seconds. Nothing
/// is printed before the first interval has elapsed. It is not thread-safe.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(std::string title);
  ~ProgressDisplay();

  /// Whether `showProgress` would draw now; it lets a caller skip building the detail.
  bool isDue() const { return clock_.getElapsedSeconds() >= nextDrawSeconds_; }
  void showProgress(double fraction, const std::string& detail = {});
  /// Erases the bar, so that other output starts on a clean line.
  void clear();

 private:
  std::string title_;
  bool onTerminal_;
  double nextDrawSeconds_;
  Stopwatch clock_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace tourlab::app
