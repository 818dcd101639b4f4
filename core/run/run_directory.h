#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/run/file_rollback.h"
#include "core/run/metrics.h"
#include "core/run/named_model.h"
#include "core/run/run_labels.h"
#include "core/run/run_result.h"

namespace tourlab {

/// The training time after which the last checkpoint is rewritten; a killed run repeats about this much.
inline constexpr double kCheckpointIntervalSeconds = 20;

/// The paths, the plan and the labels of one run. docs/run-files.md describes the files, and
/// run_validation.h checks that they belong together.
class RunDirectory {
 public:
  /// Writes config.toml, with `threads` resolved and the hashes of its data. With `origin`, the run is a fork
  /// that starts from those weights. Throws InputError if the plan cannot be trained on this machine, or if
  /// `path` is not empty.
  static RunDirectory create(const std::filesystem::path& path, const Plan& plan,
                             const std::optional<NamedModel>& origin = {});
  /// Reads only the config and the labels. Throws InputError if `path` is not a run directory, or if its
  /// config is corrupt, truncated or of a newer format.
  static RunDirectory open(const std::filesystem::path& path);
  static bool isRun(const std::filesystem::path& path);

  const std::filesystem::path& getPath() const { return path_; }
  const RunLabels& getLabels() const { return labels_; }
  /// The name from labels.json, or else the directory's name.
  std::string getName() const;
  /// The name, with the suffix that marks imitation.
  std::string getLabel() const { return formatModelLabel(getName(), config_); }
  /// The label of the model after `step` steps.
  std::string formatStepLabel(std::int64_t step) const;
  const Plan& getPlan() const { return plan_; }
  /// The config after all edits.
  const Config& getConfig() const { return config_; }
  bool isFormat1() const { return isFormat1_; }

  /// Returns a copy whose plan includes `changes`; `writePlan` stores it. Throws InputError if the run cannot
  /// be trained with them.
  RunDirectory applyEdits(std::int64_t afterStep, const Settings& changes) const;
  /// Writes config.toml and edits.csv.
  void writePlan(FileRollback& rollback) const;
  /// Writes edits.csv unless it is up to date.
  void updateEditLog(FileRollback& rollback) const;
  /// Throws InputError if edits.csv lists an edit that config.toml lacks.
  void checkEditLog() const;

  std::filesystem::path getConfigFile() const { return getConfigPath(path_); }
  std::filesystem::path getMetricsFile() const { return getMetricsPath(path_); }
  static std::filesystem::path getConfigPath(const std::filesystem::path& run) { return run / "config.toml"; }
  static std::filesystem::path getMetricsPath(const std::filesystem::path& run) {
    return run / "metrics.csv";
  }
  static std::filesystem::path getResultPath(const std::filesystem::path& run) { return run / "result.toml"; }

  std::filesystem::path getBestCheckpointPath() const {
    return getCheckpointDirectory() / "best.safetensors";
  }
  /// The best model of the stage that ended with `step`, after which the number of cities changed.
  std::filesystem::path getStageBestCheckpointPath(std::int64_t step) const;
  /// The only checkpoint that also holds the optimisers and the rest of the training state.
  std::filesystem::path getLastCheckpointPath() const {
    return getCheckpointDirectory() / "last.safetensors";
  }
  std::filesystem::path getOriginCheckpointPath() const {
    return getCheckpointDirectory() / "origin.safetensors";
  }
  std::filesystem::path getStepCheckpointPath(std::int64_t step) const;
  /// The steps that have a step checkpoint, in ascending order.
  std::vector<std::int64_t> listCheckpointSteps() const;
  /// The existing checkpoints except the origin: best, last, each earlier stage's best, and each step's.
  std::vector<std::filesystem::path> listCheckpoints() const;
  /// Deletes the step checkpoints that `selectStepsToPrune` selects, to keep at most 100 files and 150 MB.
  /// Returns their paths.
  std::vector<std::filesystem::path> pruneCheckpoints() const;
  /// Deletes the temporary files of a killed writer. The caller must hold the directory's lock.
  void removePartialFiles() const;

  /// The existing files in `directory` that TourLab writes for a run, relative to it, whether or not they are
  /// valid. The order is that of writing: config.toml precedes the checkpoints, and result.toml is last.
  static std::vector<std::filesystem::path> listRunFiles(const std::filesystem::path& directory);
  /// Each changes when one of its files does: those that a RunSummary shows, or those of which
  /// `validateRun` needs a consistent snapshot.
  static std::uint64_t computeSummaryRevision(const std::filesystem::path& directory);
  static std::uint64_t computeCheckpointRevision(const std::filesystem::path& directory);

  /// Equivalent to `loadBestModel(getPath())`.
  Model loadModel() const;
  /// The initial weights of a fork; none for other runs.
  std::optional<NamedModel> loadOrigin() const;

  /// None while the run trains, or if it was killed.
  std::optional<RunResult> readResult() const;
  void writeResult(const RunResult& result) const;

 private:
  RunDirectory(std::filesystem::path path, Plan plan, RunLabels labels)
      : path_(std::move(path)),
        plan_(std::move(plan)),
        config_(plan_.getFinalConfig()),
        labels_(std::move(labels)) {}
  std::filesystem::path getCheckpointDirectory() const { return path_ / "checkpoints"; }

  std::filesystem::path path_;
  Plan plan_;
  Config config_;
  RunLabels labels_;
  bool isFormat1_ = false;
};

/// Selects which of the ascending `steps` to delete so that `maxCount` remain. The first and the last always
/// remain, and the others are spaced evenly in log(step), which keeps the early history dense.
std::vector<std::int64_t> selectStepsToPrune(std::vector<std::int64_t> steps, std::size_t maxCount);

}  // namespace tourlab
