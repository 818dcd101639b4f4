#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tourlab {

struct TestScore {
  double length = 0;
  double gapPercent = 0;
  std::optional<double> gapInterval;
  std::string reference;  ///< a description, such as "the lk heuristic"

  bool operator==(const TestScore&) const = default;
};

/// How a run's most recent training session ended: the content of result.toml.
struct RunResult {
  enum class Status : std::uint8_t { Finished, StoppedEarly, Interrupted, Diverged };

  Status status = Status::Interrupted;
  std::int64_t steps = 0;
  double seconds = 0;
  std::optional<std::int64_t> bestStep = {};
  std::optional<TestScore> test = {};
  std::string message = {};  ///< the reason for the status Diverged

  bool isComplete() const { return status == Status::Finished || status == Status::StoppedEarly; }
  /// A summary for the user.
  std::string formatSummary() const;

  std::string toToml() const;
  /// Throws InputError, naming `source`, if the text is corrupt or truncated.
  static RunResult fromToml(std::string_view toml, const std::string& source);

  bool operator==(const RunResult&) const = default;
};

inline constexpr auto kRunStatusNames =
    std::to_array<std::string_view>({"finished", "stopped-early", "interrupted", "diverged"});

}  // namespace tourlab
