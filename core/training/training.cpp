#include "core/training/training.h"

#include <cmath>
#include <numbers>

#include "core/evaluation/evaluation.h"
#include "core/neural/update_record.h"
#include "core/run/run_validation.h"
#include "core/run/tensorboard_writer.h"
#include "core/support/directory_lock.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/statistics.h"
#include "core/support/stopwatch.h"
#include "core/support/text.h"
#include "core/training/checkpoint_writer.h"
#include "core/training/reference_length_jobs.h"
#include "core/training/resuming.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

using Status = RunResult::Status;

class TrainingLoop {
 public:
  TrainingLoop(const ValidatedRun& run, Learner& learner, FileRollback& rollback, TrainingControl& control,
               const TrainingObserver& observer)
      : run_(run.directory),
        learner_(learner),
        rollback_(rollback),
        control_(control),
        observer_(observer),
        progress_(run.progress),
        config_(run_.getPlan().getConfigAt(progress_.step + 1)),
        lastSaveSeconds_(progress_.seconds),
        checkpoints_(run, rollback),
        metrics_(run_.getMetricsFile(), run.metrics),
        validationSet_(generateValidationSet(config_)),
        referenceJobs_(control.getStopToken(), observer.onReferenceLengths) {
    referenceJobs_.startJob(config_);
    for (const auto& [cityCount, step] : run.metrics.firstStepWithoutGap)
      referenceJobs_.startJob(run_.getPlan().getConfigAt(step));
  }

  RunResult run() {
    RunResult result;
    try {
      if (progress_.step == 0) checkpoints_.saveStep(learner_.getSnapshot(), 0);
      checkpoints_.repairBest(learner_, progress_);
      while (!isFinished() && executeCommand()) {
      }
      if (progress_.step > 0) saveLastCheckpoint();
      if (isFinished()) {
        collectReferenceLengths(/*wait=*/true);
        result.test = scoreTestSet();
        result.status = shouldStopEarly() ? Status::StoppedEarly : Status::Finished;
      }
    } catch (const Diverged& error) {
      result.status = Status::Diverged;
      result.message = error.what();
    } catch (const OutOfDeviceMemory&) {
      if (progress_.step > 0) saveLastCheckpoint();
      throw;
    } catch (const Cancelled&) {
      result.status = Status::Interrupted;
    }
    metrics_.flush();
    updateTensorBoard();
    result.steps = progress_.step;
    result.seconds = progress_.seconds;
    if (progress_.bestStep > 0) result.bestStep = progress_.bestStep;
    return result;
  }

 private:
  int getThreadCount() const { return static_cast<int>(config_.runtime.threads); }
  bool isOutOfBudget() const {
    return computeBudgetFraction(config_.stopping, progress_.step, progress_.seconds) >= 1;
  }
  bool isAtStageStart() const {
    return run_.getPlan().findStageStart(progress_.step + 1) == progress_.step + 1;
  }
  bool shouldStopEarly() const { return !isAtStageStart() && progress_.shouldStopEarly(config_); }
  bool isFinished() const { return isOutOfBudget() || shouldStopEarly(); }

  // Returns false for the stop command.
  bool executeCommand() {
    using Command = TrainingControl::Command;
    if (control_.isPaused()) metrics_.flush();
    const auto command = control_.waitForCommand();
    if (command == Command::Edit) applyEdits(control_.takeEdits());
    if (command == Command::Step) trainStep();
    return command != Command::Stop;
  }

  void applyEdits(const Settings& changes) {
    // The checkpoint comes first, so a killed run resumes with the edit in force.
    if (progress_.step > 0) saveLastCheckpoint();
    std::optional<std::string> errorMessage;
    try {
      const RunDirectory edited = applyEditsAtProgress(run_, progress_, changes);
      if (edited.getPlan() != run_.getPlan()) edited.writePlan(rollback_);
      run_ = edited;
    } catch (const InputError& error) {
      errorMessage = error.what();
    }
    learner_.setPlan(run_.getPlan());
    config_ = run_.getPlan().getConfigAt(progress_.step + 1);
    if (observer_.onEdited) observer_.onEdited(run_, errorMessage);
  }

  // Validation lengths at different numbers of cities are not comparable, so each stage has its own best.
  void startStage() {
    if (progress_.bestStep > 0) checkpoints_.saveStageBest(progress_.step);
    progress_ = {.step = progress_.step, .seconds = progress_.seconds};
    validationSet_ = generateValidationSet(config_);
    referenceJobs_.startJob(config_);
  }

  void trainStep() {
    const Stopwatch stopwatch;
    const double startSeconds = progress_.seconds;
    const std::int64_t step = progress_.step + 1;
    const bool isFirstOfStage = isAtStageStart();
    if (isFirstOfStage) startStage();
    const double learningRateScale = computeLearningRateScale(config_, step, startSeconds);
    std::optional<UpdateRecord> record;
    if (observer_.shouldRecordUpdate && observer_.shouldRecordUpdate()) record.emplace();
    MetricsRow row{
        .step = step,
        .result = learner_.trainStep(step, learningRateScale,
                                     computeBudgetFraction(config_.stopping, step - 1, startSeconds),
                                     record ? &*record : nullptr),
        .scheduled = ScheduledValues{config_.learning.learningRate * learningRateScale,
                                     run_.getPlan().computeEpsilon(step)}};
    if (record) observer_.onUpdate(*record);
    progress_.step = step;
    progress_.seconds = startSeconds + stopwatch.getElapsedSeconds();
    if (config_.evaluation.usesValidation() &&
        (isFirstOfStage || step % config_.evaluation.validationInterval == 0 || isOutOfBudget())) {
      const double length = validatePolicy();
      row.validationLength = length;
      if (const auto reference = referenceJobs_.findReferenceLength(config_.problem.cityCount))
        row.validationGap = computeGapPercent(length, *reference);
    }
    row.seconds = progress_.seconds = startSeconds + stopwatch.getElapsedSeconds();
    metrics_.addRow(row, run_.getPlan());
    config_ = run_.getPlan().getConfigAt(step + 1);
    saveDueCheckpoints();
    collectReferenceLengths(/*wait=*/false);
    if (sinceTensorBoardUpdate_.getElapsedSeconds() >= 1) updateTensorBoard();
    if (observer_.onStep) observer_.onStep(row, learner_);
  }

  void updateTensorBoard() {
    sinceTensorBoardUpdate_ = {};
    if (config_.runtime.writesTensorBoard && rollback_.isCommitted()) tensorBoard_.writeNewRows();
  }

  void saveDueCheckpoints() {
    const bool isPeriodic =
        config_.runtime.checkpointInterval > 0 && progress_.step % config_.runtime.checkpointInterval == 0;
    if (isPeriodic) checkpoints_.saveStep(getFiniteSnapshot(), progress_.step);
    const bool isDue = isPeriodic || progress_.seconds - lastSaveSeconds_ >= kCheckpointIntervalSeconds;
    if (progress_.bestStep == progress_.step || (isDue && !isFinished())) saveLastCheckpoint();
  }

  // Throws Diverged if a weight is NaN or infinite, which a step can cause before any loss shows it. Such
  // weights must never overwrite a checkpoint.
  Model getFiniteSnapshot() const {
    Model model = learner_.getSnapshot();
    if (!model.isFinite())
      throw Diverged(fmt::format("the policy is no longer finite after step {}", progress_.step));
    return model;
  }

  double validatePolicy() {
    const std::vector<Tour> tours = getFiniteSnapshot().solve(
        validationSet_, {.device = config_.runtime.device}, {.requestedThreadCount = getThreadCount()});
    const double length = computeMean(computeTourLengths(validationSet_, tours));
    progress_.recordValidation(length, config_);
    return length;
  }

  // The metrics come first, so they always reach at least the checkpoint's step, even after a power failure.
  void saveLastCheckpoint() {
    getFiniteSnapshot();
    metrics_.flush();
    syncFile(run_.getMetricsFile());
    checkpoints_.saveLast(learner_, progress_, metrics_.getPrefix().digest);
    lastSaveSeconds_ = progress_.seconds;
  }

  void collectReferenceLengths(bool wait) {
    referenceJobs_.collectResults(wait);
    // The rollback can restore the end of metrics.csv, but cannot undo a rewrite.
    if (!rollback_.isCommitted()) return;
    for (const auto& [cityCount, step] : std::map(metrics_.getPrefix().firstStepWithoutGap)) {
      if (const auto reference = referenceJobs_.findReferenceLength(cityCount))
        metrics_.writeMissingGaps(cityCount, *reference, run_.getPlan());
    }
  }

  std::optional<TestScore> scoreTestSet() const {
    if (!config_.evaluation.usesValidation() || config_.evaluation.testSize == 0) return std::nullopt;
    const std::vector<Instance> instances = generateRunTestSet(run_.getPlan().getConfigAt(progress_.step));
    ExecutionContext context{getThreadCount(), control_.getStopToken(), observer_.onTesting};
    const References references = solveReferences(instances, config_.evaluation.reference, context);
    context.onProgress = {};
    const PolicyMethod best{
        run_.getName(), loadBestModel(run_.getPath()), {.device = config_.runtime.device}};
    const EvaluationSummary summary =
        summariseEvaluation(evaluateMethod(best, instances, context), references);
    return TestScore{summary.meanLength, summary.meanGap.value_or(0), summary.gapInterval,
                     std::string(describeReferences(references))};
  }

  RunDirectory run_;
  Learner& learner_;
  FileRollback& rollback_;
  TrainingControl& control_;
  const TrainingObserver& observer_;
  Progress progress_;
  Config config_;  // of the current step, or of the next one between steps
  double lastSaveSeconds_;
  CheckpointWriter checkpoints_;
  MetricsWriter metrics_;
  TensorBoardWriter tensorBoard_{run_.getPath()};
  Stopwatch sinceTensorBoardUpdate_;
  std::vector<Instance> validationSet_;
  ReferenceLengthJobs referenceJobs_;
};

void requireResumable(const ValidatedRun& run) {
  if (!run.isLastCheckpointLost) return;
  const RunDirectory& directory = run.directory;
  const std::vector<std::int64_t> steps = directory.listCheckpointSteps();
  const bool hasBest = fs::exists(directory.getBestCheckpointPath());
  const fs::path origin =
      hasBest || steps.empty() ? directory.getPath() : directory.getStepCheckpointPath(steps.back());
  throw InputError(
      "{}: is missing, so the run cannot be resumed; fork it with: tourlab train --out NEW --from {}",
      directory.getLastCheckpointPath().string(), quoteForShell(origin.string()));
}

std::optional<Model> loadInitialModel(const ValidatedRun& run) {
  const std::optional<NamedModel> origin = run.lastCheckpoint ? std::nullopt : run.directory.loadOrigin();
  return origin ? std::optional(origin->model) : std::nullopt;
}

}  // namespace

double computeLearningRateScale(const Config& config, std::int64_t step, double elapsedSeconds) {
  const double budgetFraction =
      std::min(1.0, computeBudgetFraction(config.stopping, step - 1, elapsedSeconds));
  const double warmupFactor =
      step < config.learning.warmupSteps
          ? static_cast<double>(step) / static_cast<double>(config.learning.warmupSteps)
          : 1;
  if (config.learning.schedule == Schedule::Linear) return warmupFactor * (1 - budgetFraction);
  constexpr double kTrapezoidDecayFraction = 0.7;
  if (config.learning.schedule == Schedule::Trapezoid)
    return warmupFactor * std::min(1.0, (1 - budgetFraction) / kTrapezoidDecayFraction);
  if (config.learning.schedule == Schedule::Cosine)
    return warmupFactor * (1 + std::cos(std::numbers::pi * budgetFraction)) / 2;
  return warmupFactor;
}

RunResult train(const fs::path& directory, TrainingControl& control, const TrainingObserver& observer,
                const Settings& changes) {
  // Everything that can reject the run precedes the first write.
  const DirectoryLock lock(directory);
  ValidatedRun run = validateRun(directory);
  requireResumable(run);
  const Plan storedPlan = run.directory.getPlan();
  run.directory = applyEditsAtProgress(
      run.directory, run.progress, clearOtherBudget(storedPlan.getConfigAt(run.progress.step + 1), changes));
  const bool isEdited = run.directory.getPlan() != storedPlan;
  if (!isEdited && run.result && run.result->isComplete()) return *run.result;
  checkDataUnchanged(run.directory.getConfig());
  Learner learner(run.directory.getPlan(), loadInitialModel(run));
  if (run.lastCheckpoint) learner.restore(*run.lastCheckpoint);
  run.lastCheckpoint.reset();

  run.directory.removePartialFiles();
  FileRollback rollback;
  rollback.removePath(RunDirectory::getResultPath(directory));
  if (isEdited) {
    run.directory.writePlan(rollback);
    if (observer.onEdited) observer.onEdited(run.directory, {});
  }
  run.directory.updateEditLog(rollback);
  rollback.backUpTail(run.directory.getMetricsFile(), run.metrics.byteCount);
  RunResult result = TrainingLoop(run, learner, rollback, control, observer).run();
  run.directory.writeResult(result);
  rollback.commit();
  return result;
}

RunResult trainStandaloneRun(const fs::path& directory, TrainingControl& control,
                             const TrainingObserver& observer, const Settings& changes) {
  requireStandaloneRun(directory);
  return train(directory, control, observer, changes);
}

}  // namespace tourlab
