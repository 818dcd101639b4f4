#include "app/terminal.h"

#include <fmt/format.h>
#include <unistd.h>
#include <indicators/progress_bar.hpp>

#include <csignal>
#include <iostream>
#include <thread>

namespace tourlab::app {
namespace {

constexpr double kBarIntervalSeconds = 0.2;
constexpr double kLineIntervalSeconds = 10;

std::stop_source& getInterruptSource() {
  static std::stop_source source;
  return source;
}

}  // namespace

void installSignalHandler() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current{};
    // nohup and background shells ignore some of them on purpose.
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, source = getInterruptSource()]() mutable {
    // `timeout` and some shells send one request twice, to the process and to its group.
    constexpr double kDuplicateSignalSeconds = 0.5;
    int signal = 0;
    sigwait(&signals, &signal);
    const Stopwatch sinceFirst;
    source.request_stop();
    while (sigwait(&signals, &signal) == 0 && sinceFirst.getElapsedSeconds() < kDuplicateSignalSeconds) {
    }
    _exit(1);
  }).detach();
}

std::stop_token getInterruptToken() { return getInterruptSource().get_token(); }

void printResult(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw std::runtime_error("cannot write to standard output");
}

void printNote(std::string_view line) { std::cerr << line << '\n'; }

ProgressDisplay::ProgressDisplay(std::string title)
    : title_(std::move(title)),
      onTerminal_(isatty(STDERR_FILENO) != 0),
      nextDrawSeconds_(onTerminal_ ? kBarIntervalSeconds : kLineIntervalSeconds) {}

ProgressDisplay::~ProgressDisplay() { clear(); }

void ProgressDisplay::showProgress(double fraction, const std::string& detail) {
  if (!isDue()) return;
  nextDrawSeconds_ = clock_.getElapsedSeconds() + (onTerminal_ ? kBarIntervalSeconds : kLineIntervalSeconds);
  // At 100 the bar would end its line.
  const auto percent = static_cast<std::size_t>(std::clamp(100 * fraction, 0.0, 99.0));
  if (!onTerminal_) {
    printNote(fmt::format("{} {}% {}", title_, percent, detail));
    return;
  }
  namespace option = indicators::option;
  if (!bar_) {
    bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{12}, option::PrefixText{title_ + " "},
                                                     option::ShowPercentage{true}, option::Stream{std::cerr});
  }
  bar_->set_option(option::PostfixText{detail});
  bar_->set_progress(percent);
}

void ProgressDisplay::clear() {
  if (bar_) std::cerr << "\r\033[K" << std::flush;
  bar_.reset();
}

}  // namespace tourlab::app
