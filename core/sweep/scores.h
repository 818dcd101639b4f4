#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/run/run_result.h"

namespace tourlab {

/// What a sweep stores of one run, so that its results do not depend on the run's directory.
struct RunScores {
  std::optional<RunResult::Status> endStatus = {};  ///< none while the run can continue
  std::string errorMessage = {};                    ///< why it diverged or could not be trained
  std::int64_t stepCount = 0;
  double seconds = 0;
  std::optional<double> trainLength = {};       ///< the mean over the last `kTrainLengthSteps` steps
  std::optional<double> validationLength = {};  ///< of the best model
  std::optional<double> validationGap = {};
  std::optional<double> testLength = {};
  std::optional<double> testGap = {};
  /// For each halving round that the run has completed, its best validation gap up to that round.
  std::vector<double> roundGaps = {};
  /// The results of `SweepStrategy::measureRun`.
  std::map<std::string, double> measurements = {};

  /// The run's settings with the hashes of its data, and the budget fractions of `roundGaps`. They identify
  /// the scores after the run's directory has been deleted. Both are empty in scores written by 0.3.0.
  std::map<std::string, std::string> settings = {};
  std::vector<double> roundFractions = {};

  static constexpr std::size_t kTrainLengthSteps = 50;

  bool hasEnded() const { return endStatus || !errorMessage.empty(); }
  bool isComplete() const { return endStatus && errorMessage.empty(); }
  /// Whether they contain a result of training, as opposed to nothing or only a failure.
  bool hasTrainingResult() const { return endStatus || !roundGaps.empty(); }

  /// None if the file is missing or corrupt; the sweep then recomputes the scores from the run.
  static std::optional<RunScores> readFromFile(const std::filesystem::path& file);
  void writeToFile(const std::filesystem::path& file) const;

  bool operator==(const RunScores&) const = default;
};

using ScoresByName = std::map<std::string, RunScores>;

/// Reads a JSON object that maps run names to scores. Empty if the file is missing. Throws InputError if it
/// is corrupt.
ScoresByName readCombinedScores(const std::filesystem::path& file);

}  // namespace tourlab
