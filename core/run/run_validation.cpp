#include "core/run/run_validation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

using RowVisitor = std::function<void(const MetricsRow&)>;

// metrics.csv rounds seconds to four decimals.
constexpr double kSecondsTolerance = 1e-4;

struct Checkpoint {
  fs::path path;
  Model model;
  std::int64_t step;
  std::uint64_t digest;
};

Checkpoint decodeCheckpoint(const TensorFile& file) {
  const Model model(file);
  const auto entry = file.metadata.find(kStepKey);
  const auto step = entry == file.metadata.end() ? std::nullopt : parseInteger(entry->second);
  if (!step) throw InputError("{}: is not a checkpoint of this run: it records no step", file.source);
  return {file.source, model, *step, computePolicyDigest(model)};
}

// The training process may prune the file at any time, so its existence is tested after the read.
std::optional<TensorFile> readIfPresent(const fs::path& path) {
  try {
    return readSafetensors(path);
  } catch (const InputError&) {
    if (fs::exists(path)) throw;
    return std::nullopt;
  }
}

void checkStep(const Checkpoint& checkpoint, std::int64_t expectedStep) {
  if (checkpoint.step != expectedStep) {
    throw InputError("{}: is from another run or step: expected step {}, got {}", checkpoint.path.string(),
                     expectedStep, checkpoint.step);
  }
}

// Format 1 stored the extended budget in checkpoints, without the step at which it changed.
bool isPlannedBudget(const Parameter& parameter, const Config& config, const Plan& plan) {
  const auto matchesAfter = [&](const Edit& edit) {
    return parameter.formatValue(config) == parameter.formatValue(plan.getConfigAt(edit.afterStep + 1));
  };
  return (parameter.key == "steps" || parameter.key == "seconds") &&
         std::ranges::any_of(plan.getEdits(), matchesAfter);
}

// The constructor checks the config, the result and the last checkpoint, which the other checks rely on.
class RunValidator {
 public:
  explicit RunValidator(const fs::path& directory) : run_{RunDirectory::open(directory)} {
    run_.result = getDirectory().readResult();
    run_.lastCheckpoint = readIfPresent(getDirectory().getLastCheckpointPath());
    if (run_.lastCheckpoint) {
      run_.progress = Progress::readFrom(*run_.lastCheckpoint);
      run_.digests = RunDigests::readFrom(*run_.lastCheckpoint);
      last_ = decodeCheckpoint(*run_.lastCheckpoint);
      checkStep(*last_, run_.progress.step);
      checkHistory(*last_);
    }
    if (run_.result) checkResult(*run_.result);
  }

  ValidatedRun validateAll(const std::stop_token& stop, const RowVisitor& onRow) && {
    const std::optional<Checkpoint> best = readBest();
    getDirectory().checkEditLog();
    checkMetrics(stop, onRow);
    if (best) {
      run_.isLastCheckpointLost |= !last_ && !getDirectory().isFormat1();
      recordDigest(*best);
    }
    run_.isLastCheckpointLost |= !last_ && hasSecondStepCheckpoint();
    checkStageCheckpoints();
    checkStepCheckpoints();
    checkOrigin();
    return std::move(run_);
  }

  Model loadBest() {
    if (const auto best = readBest()) return best->model;
    if (last_) return last_->model;
    if (run_.isLastCheckpointLost || hasSecondStepCheckpoint())
      throw InputError("{}: is missing", getDirectory().getLastCheckpointPath().string());
    if (const auto initial = readCheckpoint(getDirectory().getStepCheckpointPath(0), 0))
      return initial->model;
    throw InputError("{}: the run has no checkpoint yet", getDirectory().getPath().string());
  }

  Model loadStep(std::int64_t step) {
    const fs::path path = getDirectory().getStepCheckpointPath(step);
    if (const auto checkpoint = readCheckpoint(path, step)) return checkpoint->model;
    throw InputError("{}: is missing", path.string());
  }

 private:
  const RunDirectory& getDirectory() const { return run_.directory; }
  const Plan& getPlan() const { return run_.directory.getPlan(); }

  // The last checkpoint is written directly after the first periodic step checkpoint.
  bool hasSecondStepCheckpoint() const {
    const std::vector<std::int64_t> steps = getDirectory().listCheckpointSteps();
    return !steps.empty() && steps.back() > getPlan().getInitialConfig().runtime.checkpointInterval;
  }

  void checkHistory(const Checkpoint& checkpoint) {
    const Config& stored = checkpoint.model.getConfig();
    const Config expected = getPlan().getConfigAt(checkpoint.step);
    for (const Parameter* parameter : findDifferences(stored, expected)) {
      if (!parameter->identifiesRun() && parameter->key != "steps" && parameter->key != "seconds") continue;
      if (isPlannedBudget(*parameter, stored, getPlan())) continue;
      throw InputError(
          "{}: is from another run, or config.toml was changed: {} is {} at step {}, but config.toml gives "
          "{}",
          checkpoint.path.string(), parameter->key, parameter->formatValue(stored), checkpoint.step,
          parameter->formatValue(expected));
    }
    if (run_.digests.findPolicyDigest(checkpoint.path).value_or(checkpoint.digest) != checkpoint.digest) {
      throw InputError("{}: is from another run: its weights differ from those that last.safetensors records",
                       checkpoint.path.string());
    }
    const auto [other, isNew] =
        checkpointsByStep_.try_emplace(checkpoint.step, checkpoint.path, checkpoint.digest);
    if (!isNew && other->second.second != checkpoint.digest) {
      throw InputError("{} and {} are from different runs: their weights at step {} differ",
                       checkpoint.path.string(), other->second.first.string(), checkpoint.step);
    }
  }

  std::optional<Checkpoint> readCheckpoint(const fs::path& path, std::int64_t expectedStep) {
    const std::optional<TensorFile> file = readIfPresent(path);
    if (!file) return std::nullopt;
    Checkpoint checkpoint = decodeCheckpoint(*file);
    checkStep(checkpoint, expectedStep);
    checkHistory(checkpoint);
    return checkpoint;
  }

  // A run of 0.3.0 has no digests, so it acquires them when it is resumed.
  void recordDigest(const Checkpoint& checkpoint) {
    if (checkpoint.path != getDirectory().getLastCheckpointPath() && checkpoint.step <= run_.progress.step)
      run_.digests.policies[checkpoint.path.filename().string()] = checkpoint.digest;
  }

  void checkResult(const RunResult& result) {
    const std::string path = RunDirectory::getResultPath(getDirectory().getPath()).string();
    const Config& config = getDirectory().getConfig();
    if (result.isComplete() && config.evaluation.usesValidation() && config.evaluation.testSize > 0 &&
        !result.test)
      throw InputError("{}: is truncated: the table [test] is missing", path);
    // A diverged run ends after its last checkpoint, or before its first.
    const bool hasDiverged = result.status == RunResult::Status::Diverged;
    if (!last_) {
      run_.isLastCheckpointLost = result.steps > 0 && !hasDiverged;
      return;
    }
    const Progress& progress = run_.progress;
    const bool isConsistent =
        hasDiverged ? result.steps >= progress.step
                    : result.steps == progress.step && result.bestStep.value_or(0) == progress.bestStep &&
                          std::abs(result.seconds - progress.seconds) < kSecondsTolerance;
    if (isConsistent) return;
    throw InputError(
        "{} and {} do not belong together: step {} (best {}) after {:.4f} s, against step {} (best {}) after "
        "{:.4f} s",
        path, last_->path.string(), result.steps, result.bestStep.value_or(0), result.seconds, progress.step,
        progress.bestStep, progress.seconds);
  }

  // Returns none if the best model is the last checkpoint's, or if the run has no validation yet.
  std::optional<Checkpoint> readBest() {
    const fs::path path = getDirectory().getBestCheckpointPath();
    const std::optional<TensorFile> file = readIfPresent(path);
    std::optional<Checkpoint> best = file ? std::optional(decodeCheckpoint(*file)) : std::nullopt;
    if (best && !getPlan().getInitialConfig().evaluation.usesValidation())
      throw InputError("{}: is from another run: this run has no validation", path.string());
    const bool hasEnded = run_.result && run_.result->status != RunResult::Status::Diverged;
    const std::int64_t bestStep = hasEnded ? run_.result->bestStep.value_or(0) : run_.progress.bestStep;
    // Format 1 wrote the best checkpoint first, so after a kill it can be ahead of the last.
    const bool isAhead = best && best->step > run_.progress.step && getDirectory().isFormat1() &&
                         !(run_.result && run_.result->isComplete());
    // Format 2 writes it second, so after a kill between the two it is outdated or missing.
    if (last_ && !run_.result && bestStep == last_->step && (!best || best->step < bestStep))
      return std::nullopt;
    if (!best) {
      if (bestStep == 0) return std::nullopt;
      throw InputError("{}: is missing; it held the best model, of step {}", path.string(), bestStep);
    }
    if (!isAhead && (last_ || hasEnded)) checkStep(*best, bestStep);
    checkHistory(*best);
    return best;
  }

  void checkMetrics(const std::stop_token& stop, const RowVisitor& onRow) {
    const fs::path path = getDirectory().getMetricsFile();
    const Progress& progress = run_.progress;
    const std::int64_t finalStep = last_ ? progress.step : run_.result ? run_.result->steps : 0;
    const std::int64_t checkpointInterval = getPlan().getInitialConfig().runtime.checkpointInterval;
    bool wasSaved = false;
    bool matchesProgress = true;
    MetricsCursor cursor;
    const auto visitRow = [&](const MetricsRow& row) {
      if (onRow) onRow(row);
      if (!last_) {
        // The last checkpoint is written after each of these steps, before the next one starts.
        run_.isLastCheckpointLost |= wasSaved;
        wasSaved = (row.validationLength && !getDirectory().isFormat1()) ||
                   row.seconds > kCheckpointIntervalSeconds ||
                   (checkpointInterval > 0 && row.step % checkpointInterval == 0);
      }
      if (row.step > progress.step) return;
      run_.metrics.addRow(row, cursor.lastLine, getPlan());
      run_.metrics.byteCount = cursor.offset;
      run_.metrics.columns = cursor.columns;
      if (row.validationLength) {
        const std::pair validation(*row.validationLength, row.step);
        auto& stageBest =
            bestByStage_.try_emplace(getPlan().findStageStart(row.step), validation).first->second;
        stageBest = std::min(stageBest, validation);
      }
      if (row.step == progress.step)
        matchesProgress = std::abs(row.seconds - progress.seconds) < kSecondsTolerance;
    };
    forEachMetricsRow(path, cursor, visitRow, stop);

    // The step that diverged has no row.
    const bool hasDiverged = run_.result && run_.result->status == RunResult::Status::Diverged;
    if (cursor.rowCount < finalStep && (last_ || !hasDiverged)) {
      throw InputError("{}: is truncated or missing: it has {}, but the run has taken {}", path.string(),
                       formatQuantity(cursor.rowCount, "row"), formatQuantity(finalStep, "step"));
    }
    if (!last_) return;
    if (!matchesProgress ||
        bestByStage_[getPlan().findStageStart(progress.step)] !=
            std::pair(progress.bestLength, progress.bestStep) ||
        run_.digests.metrics.value_or(run_.metrics.digest) != run_.metrics.digest) {
      throw InputError(
          "{} and {} do not belong together: the rows up to step {} were changed, or one of the "
          "files is from another run",
          path.string(), last_->path.string(), progress.step);
    }
  }

  void checkStageCheckpoints() {
    for (const std::int64_t stageStart : getPlan().listStageStarts()) {
      const auto stageBest = bestByStage_.find(getPlan().findStageStart(stageStart - 1));
      if (stageStart == 1 || stageStart > run_.progress.step || stageBest == bestByStage_.end()) continue;
      const fs::path path = getDirectory().getStageBestCheckpointPath(stageStart - 1);
      if (const auto checkpoint = readCheckpoint(path, stageBest->second.second)) recordDigest(*checkpoint);
    }
  }

  // A step checkpoint after the last checkpoint was left by a kill, and resuming discards it.
  void checkStepCheckpoints() {
    for (const std::int64_t step : getDirectory().listCheckpointSteps()) {
      if (step > run_.progress.step) break;
      if (const auto checkpoint = readCheckpoint(getDirectory().getStepCheckpointPath(step), step))
        recordDigest(*checkpoint);
    }
  }

  void checkOrigin() const {
    const fs::path path = getDirectory().getOriginCheckpointPath();
    // Only step 1 needs the file.
    if (getPlan().getInitialConfig().weightInitialisation == WeightInitialisation::Seed ||
        (last_ && !fs::exists(path)))
      return;
    const std::uint64_t digest = computePolicyDigest(Model(readSafetensors(path)));
    if (run_.digests.findPolicyDigest(getDirectory().getStepCheckpointPath(0)).value_or(digest) != digest)
      throw InputError("{}: is from another run: its weights differ from this run's at step 0",
                       path.string());
  }

  ValidatedRun run_;
  std::optional<Checkpoint> last_;
  std::map<std::int64_t, std::pair<fs::path, std::uint64_t>> checkpointsByStep_;
  std::map<std::int64_t, std::pair<double, std::int64_t>> bestByStage_;  // validation length and step
};

// A training process replaces the files one by one, so a mismatch counts only if none changed meanwhile.
template <class Read>
auto retryWhileChanging(const fs::path& directory, const Read& read) {
  constexpr int kMaxAttempts = 50;
  for (int attempt = 1;; ++attempt) {
    const std::uint64_t revision = RunDirectory::computeCheckpointRevision(directory);
    try {
      return read();
    } catch (const InputError&) {
      if (attempt == kMaxAttempts || RunDirectory::computeCheckpointRevision(directory) == revision) throw;
    }
  }
}

}  // namespace

ValidatedRun validateRun(const fs::path& directory, const std::stop_token& stop, const RowVisitor& onRow) {
  ValidatedRun run =
      retryWhileChanging(directory, [&] { return RunValidator(directory).validateAll(stop, onRow); });
  // A training process may have written its first checkpoint meanwhile.
  run.isLastCheckpointLost = run.isLastCheckpointLost && !fs::exists(run.directory.getLastCheckpointPath());
  return run;
}

Model loadBestModel(const fs::path& directory) {
  return retryWhileChanging(directory, [&] { return RunValidator(directory).loadBest(); });
}

Model loadStepModel(const fs::path& directory, std::int64_t step) {
  return retryWhileChanging(directory, [&] { return RunValidator(directory).loadStep(step); });
}

Model RunDirectory::loadModel() const { return loadBestModel(path_); }

}  // namespace tourlab
