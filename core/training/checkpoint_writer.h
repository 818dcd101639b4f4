#pragma once

#include <cstdint>
#include <filesystem>

#include "core/run/run_validation.h"

namespace tourlab {

/// Writes a run's checkpoints and keeps their digests. Every write before the first `saveLast` is recorded in
/// the rollback, which that call commits. The caller must hold the directory's lock.
class CheckpointWriter {
 public:
  /// Removes the step checkpoints that a killed process left after the last checkpoint.
  CheckpointWriter(const ValidatedRun& run, FileRollback& rollback);

  void saveStep(const Model& model, std::int64_t step);
  /// Copies the best checkpoint when the stage that ends with `step` is over.
  void saveStageBest(std::int64_t step);
  /// Also writes the best checkpoint if this step is the best, and prunes the step checkpoints.
  void saveLast(const Learner& learner, const Progress& progress, std::uint64_t metricsDigest);
  /// Writes the best checkpoint if a process was killed between writing the last one and it.
  void repairBest(const Learner& learner, const Progress& progress);

 private:
  void writeCheckpoint(TensorFile file, std::int64_t step, const std::filesystem::path& path);

  RunDirectory run_;
  RunDigests digests_;
  FileRollback& rollback_;
  bool hasNewStepCheckpoint_ = false;
};

}  // namespace tourlab
