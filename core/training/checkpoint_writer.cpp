#include "core/training/checkpoint_writer.h"

#include <string>
#include <utility>

#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

bool isAtBestStep(const Progress& progress) {
  return progress.step > 0 && progress.bestStep == progress.step;
}

}  // namespace

CheckpointWriter::CheckpointWriter(const ValidatedRun& run, FileRollback& rollback)
    : run_(run.directory), digests_(run.digests), rollback_(rollback) {
  rollback_.makeDirectory(run_.getLastCheckpointPath().parent_path());
  for (const std::int64_t step : run_.listCheckpointSteps()) {
    if (step > run.progress.step) rollback_.removePath(run_.getStepCheckpointPath(step));
  }
}

void CheckpointWriter::writeCheckpoint(TensorFile file, std::int64_t step, const fs::path& path) {
  file.metadata[kStepKey] = std::to_string(step);
  rollback_.backUpFile(path);
  writeFileAtomically(path, encodeSafetensors(file));
}

void CheckpointWriter::saveStep(const Model& model, std::int64_t step) {
  writeCheckpoint(model.save(), step, run_.getStepCheckpointPath(step));
  digests_.policies[run_.getStepCheckpointPath(step).filename()] = computePolicyDigest(model);
  hasNewStepCheckpoint_ = true;
}

void CheckpointWriter::saveStageBest(std::int64_t step) {
  const fs::path path = run_.getStageBestCheckpointPath(step);
  rollback_.backUpFile(path);
  writeFileAtomically(path, readFile(run_.getBestCheckpointPath()));
  digests_.policies[path.filename()] = computePolicyDigest(Model(readSafetensors(path)));
}

void CheckpointWriter::saveLast(const Learner& learner, const Progress& progress,
                                std::uint64_t metricsDigest) {
  const std::optional<Model> best =
      isAtBestStep(progress) ? std::optional(learner.getSnapshot()) : std::nullopt;
  if (best) digests_.policies[run_.getBestCheckpointPath().filename()] = computePolicyDigest(*best);
  digests_.metrics = metricsDigest;
  TensorFile file = learner.save();
  progress.writeTo(file);
  digests_.writeTo(file);
  file.metadata[kStepKey] = std::to_string(progress.step);
  writeFileAtomically(run_.getLastCheckpointPath(), encodeSafetensors(file));
  rollback_.commit();

  // The best checkpoint comes second, so it never holds a step that a resumed and edited run will not take.
  if (best) writeCheckpoint(best->save(), progress.step, run_.getBestCheckpointPath());
  if (!std::exchange(hasNewStepCheckpoint_, false)) return;
  for (const fs::path& path : run_.pruneCheckpoints()) digests_.policies.erase(path.filename());
}

void CheckpointWriter::repairBest(const Learner& learner, const Progress& progress) {
  if (!isAtBestStep(progress)) return;
  const Model best = learner.getSnapshot();
  writeCheckpoint(best.save(), progress.step, run_.getBestCheckpointPath());
  digests_.policies[run_.getBestCheckpointPath().filename()] = computePolicyDigest(best);
}

}  // namespace tourlab
