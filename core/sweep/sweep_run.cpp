#include "core/sweep/sweep_run.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <numeric>
#include <thread>

#include "core/config/parameters.h"
#include "core/evaluation/evaluation.h"
#include "core/support/directory_lock.h"
#include "core/sweep/strategy.h"
#include "core/training/training.h"

namespace tourlab {
namespace {

// A round ends at a validation, so that it ranks by validation gap and not by the noise of one batch.
bool isEndOfRound(const MetricsRow& row, const Config& config, double budgetFraction) {
  constexpr double kTolerance = 1e-9;
  return row.validationLength &&
         computeBudgetFraction(config.stopping, row.step, row.seconds) >= budgetFraction - kTolerance;
}

RunScores computeScoresFromMetrics(const RunDirectory& run, const SweepTask& task,
                                   const ExecutionContext& context) {
  const double referenceLength = task.config.evaluation.usesValidation()
                                     ? computeReferenceLengths(task.config, context).referenceLength
                                     : 0;
  RunScores scores;
  std::deque<double> latestTrainLengths;
  const auto addRow = [&](const MetricsRow& row) {
    scores.stepCount = row.step;
    scores.seconds = row.seconds;
    latestTrainLengths.push_back(row.result.trainLength);
    if (latestTrainLengths.size() > RunScores::kTrainLengthSteps) latestTrainLengths.pop_front();
    if (!row.validationLength) return;
    scores.validationLength =
        std::min(*row.validationLength, scores.validationLength.value_or(*row.validationLength));
    scores.validationGap = computeGapPercent(*scores.validationLength, referenceLength);
    while (scores.roundGaps.size() < task.roundFractions.size() &&
           isEndOfRound(row, task.config, task.roundFractions[scores.roundGaps.size()]))
      scores.roundGaps.push_back(*scores.validationGap);
  };
  forEachMetricsRow(run.getMetricsFile(), addRow, context.stopToken);
  if (!latestTrainLengths.empty()) {
    scores.trainLength = std::accumulate(latestTrainLengths.begin(), latestTrainLengths.end(), 0.0) /
                         static_cast<double>(latestTrainLengths.size());
  }
  return scores;
}

// Throws Cancelled if the run is stopped through `control`.
RunScores trainAndComputeScores(const SweepDirectory& sweep, const SweepTask& task,
                                TrainingControl& control) {
  const std::filesystem::path path = sweep.getRunDirectory(task.run);
  const RunDirectory run =
      RunDirectory::isRun(path) ? RunDirectory::open(path) : RunDirectory::create(path, task.config);
  bool hasReachedRound = false;
  const auto onStep = [&](const MetricsRow& row, const Learner&) {
    if (!task.stopsAtRound || !isEndOfRound(row, task.config, task.roundFractions.back())) return;
    hasReachedRound = true;
    // A run that has used its whole budget continues to its test.
    if (computeBudgetFraction(task.config.stopping, row.step, row.seconds) < 1) control.stop();
  };
  const RunResult result = train(path, control, {.onStep = onStep});
  if (result.status == RunResult::Status::Interrupted && !hasReachedRound) throw Cancelled();

  const ExecutionContext context{static_cast<int>(task.config.runtime.threads),
                                 hasReachedRound ? std::stop_token() : control.getStopToken()};
  RunScores scores = computeScoresFromMetrics(run, task, context);
  if (result.status != RunResult::Status::Interrupted) scores.endStatus = result.status;
  if (result.status == RunResult::Status::Diverged) scores.errorMessage = "diverged: " + result.message;
  if (result.test) {
    scores.testLength = result.test->length;
    scores.testGap = result.test->gapPercent;
    scores.measurements = findStrategy(sweep.getSpec()).measureRun(run, context);
  }
  for (const auto& [key, value] : listSettings(task.config)) scores.settings[key] = value;
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.isPath()) continue;
    if (const std::string& hash = parameter.field.getSource(run.getConfig()).hash; !hash.empty())
      scores.settings[std::string(parameter.key).append(kHashKeySuffix)] = hash;
  }
  scores.roundFractions = task.roundFractions;
  return scores;
}

}  // namespace

SweepTask::SweepTask(const SweepSchedule& schedule, const SweepStage& stage, const SweepRun& sweepRun)
    : run(sweepRun),
      config(schedule.getConfig(sweepRun)),
      roundFractions(schedule.roundFractions),
      stopsAtRound(stage.roundIndex) {
  if (stage.roundIndex) roundFractions.resize(*stage.roundIndex + 1);
}

void trainAndScore(const SweepDirectory& sweep, const SweepTask& task, TrainingControl& control) {
  RunScores scores = sweep.readScores(task.run.name);
  try {
    scores = trainAndComputeScores(sweep, task, control);
  } catch (const Cancelled&) {
    return;
  } catch (const DirectoryLockedError&) {
    DirectoryLock::checkLeases(sweep.getRunDirectory(task.run));  // losing the sweep's own lock is fatal
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return;
  } catch (const std::bad_alloc&) {
    scores.errorMessage = "out of memory";
  } catch (const std::exception& error) {
    scores.errorMessage = error.what();
  }
  sweep.writeScores(task.run.name, scores);
}

}  // namespace tourlab
