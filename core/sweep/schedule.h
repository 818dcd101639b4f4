#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "core/sweep/points.h"
#include "core/sweep/scores.h"

namespace tourlab {

/// Indices into `SweepSchedule::runs`.
using RunSet = std::vector<std::size_t>;

/// One point with one seed.
struct SweepRun {
  enum class Status : std::uint8_t { Waiting, Training, Interrupted, Finished, StoppedEarly, Pruned, Failed };

  std::string name;  ///< of its directory; derived from its values
  std::size_t pointIndex = 0;
  std::int64_t seed = 0;
  RunScores scores = {};
  Status status = Status::Waiting;

  bool isPending() const { return status <= Status::Interrupted; }
};

inline constexpr auto kSweepStatusNames = std::to_array<std::string_view>(
    {"waiting", "training", "interrupted", "finished", "stopped-early", "pruned", "failed"});

/// Runs that can train in parallel. The scores of the earlier stages determine which they are.
struct SweepStage {
  std::string title;
  /// The halving round after which its runs stop; none if they train for their whole budget.
  std::optional<std::size_t> roundIndex = {};
  RunSet runs = {};

  bool needsTraining(const SweepRun& run) const {
    return !run.scores.hasEnded() && (!roundIndex || run.scores.roundGaps.size() <= *roundIndex);
  }
};

/// A sweep's stages and runs, as far as the current scores determine them.
class SweepSchedule {
 public:
  using ScoresReader = std::function<RunScores(const std::string& name)>;

  /// Plans with the spec's strategy. Throws InputError if there would be no run.
  SweepSchedule(SweepSpec sweepSpec, ScoresReader readScores);
  /// Assumes a result for every ranking, so that each stage has its final size before any run has ended.
  static SweepSchedule makeOutline(const SweepSpec& spec) { return {spec, nullptr}; }

  SweepSpec spec;
  std::vector<std::string> keys;
  std::vector<SweepPoint> points;
  std::vector<SweepRun> runs;
  std::vector<SweepStage> stages;
  /// For each halving round, the fraction of its budget after which a run stops.
  std::vector<double> roundFractions;

  Config getConfig(const SweepRun& run) const;
  /// Empty where the key does not apply.
  const std::string& getValue(std::size_t runIndex, std::size_t keyIndex) const {
    return points[runs[runIndex].pointIndex].values[keyIndex];
  }
  /// The runs of the point with these values, one for each seed; none if it is not in the schedule.
  RunSet findRuns(const std::vector<std::string>& values) const;

  /// Adds the point's runs to `stage` and returns them. A point that is already planned reuses its runs.
  RunSet addPoint(const SweepPoint& point, SweepStage& stage);
  /// Indices into `groups`, sorted by the number of failed runs and then by the mean validation gap. Empty
  /// while `stage` still needs one of the runs.
  std::vector<std::size_t> rankGroups(std::span<const RunSet> groups, const SweepStage& stage) const;

 private:
  ScoresReader readScores_;
  bool isOutline_;
  std::map<std::vector<std::string>, std::size_t> pointIndicesByValues_;
};

}  // namespace tourlab
