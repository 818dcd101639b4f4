#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/sweep/results_csv.h"
#include "core/sweep/schedule.h"

namespace tourlab {

/// The files of one sweep; docs/sweeps.md describes them. `SweepUpdate` changes the spec.
class SweepDirectory {
 public:
  static constexpr const char* kSpecFile = "sweep.toml";
  static constexpr const char* kResultsFile = "results.csv";
  static constexpr const char* kCombinedScoresFile = "scores.json";
  static constexpr const char* kGeneralisationFile = "generalisation.json";
  static constexpr const char* kMarkdownTablesFile = "tables.md";
  static constexpr const char* kLatexTablesFile = "tables.tex";
  static constexpr const char* kRunsDirectory = "runs";
  static constexpr const char* kScoresDirectory = "scores";
  static constexpr const char* kSlurmDirectory = "slurm";
  /// Every entry that is derived from the spec. Any other entry belongs to the user.
  static constexpr std::array kOutputEntries{kResultsFile,     kCombinedScoresFile, kMarkdownTablesFile,
                                             kLatexTablesFile, kRunsDirectory,      kScoresDirectory,
                                             kSlurmDirectory,  kGeneralisationFile};

  /// Throws InputError if the directory is not empty.
  static SweepDirectory create(const std::filesystem::path& path, const SweepSpec& spec);
  /// Throws InputError if it is not a sweep directory, or if `validateSweep` rejects it.
  static SweepDirectory open(const std::filesystem::path& path);
  /// Checks only sweep.toml, for callers that validate later or access few runs.
  static SweepDirectory openWithoutValidation(const std::filesystem::path& path);
  static bool isSweep(const std::filesystem::path& path);

  const std::filesystem::path& getPath() const { return path_; }
  std::string getName() const;
  const SweepSpec& getSpec() const { return spec_; }

  static std::filesystem::path getSpecPath(const std::filesystem::path& sweep) { return sweep / kSpecFile; }
  std::filesystem::path getRunDirectory(const SweepRun& run) const {
    return path_ / kRunsDirectory / run.name;
  }
  std::filesystem::path getScoresPath(const std::string& name) const {
    return path_ / kScoresDirectory / (name + ".json");
  }
  std::filesystem::path getSlurmDirectory() const { return path_ / kSlurmDirectory; }

  /// From the run's own scores file, or else from the combined file; empty if neither has them.
  RunScores readScores(const std::string& name) const;
  void writeScores(const std::string& name, const RunScores& scores) const;
  /// The names of all stored scores and run directories, whether or not the schedule contains them.
  std::vector<std::string> listStoredNames() const;

  /// The schedule for the stored scores. It reads no run directory.
  SweepSchedule readSchedule() const;
  /// The schedule with the progress of the unfinished runs, whichever process trains them. Scores that are
  /// complete in `previous` are not read again.
  SweepSchedule readScheduleWithProgress(const SweepSchedule* previous = nullptr) const;

  void writeResults(const SweepSchedule& schedule) const;

 private:
  SweepDirectory(std::filesystem::path path, SweepSpec spec);
  void readProgress(SweepRun& run) const;

  std::filesystem::path path_;
  SweepSpec spec_;
  std::shared_ptr<const ScoresByName> combinedScores_;
};

}  // namespace tourlab
