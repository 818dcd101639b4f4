#include "core/sweep/slurm_task.h"

#include <algorithm>

#include "core/evaluation/reference_cache.h"
#include "core/evaluation/validation.h"
#include "core/run/run_directory.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/sweep/sweep_run.h"
#include "core/sweep/sweep_validation.h"

namespace tourlab {
namespace {

// The first stage depends only on the spec, so planning it needs no scores.
SweepSchedule planTaskSchedule(const SweepDirectory& sweep, const SlurmTask& task) {
  return task.stageIndex == 0U ? SweepSchedule::makeOutline(sweep.getSpec()) : sweep.readSchedule();
}

// With their current scores.
std::vector<SweepRun> readAssignedRuns(const SweepDirectory& sweep, const SweepSchedule& schedule,
                                       const SlurmTask& task) {
  std::vector<SweepRun> runs;
  if (*task.stageIndex >= schedule.stages.size()) return runs;
  const RunSet& stageRuns = schedule.stages[*task.stageIndex].runs;
  for (std::size_t position = task.taskIndex; position < stageRuns.size(); position += task.taskCount) {
    SweepRun& run = runs.emplace_back(schedule.runs[stageRuns[position]]);
    run.scores = sweep.readScores(run.name);
  }
  return runs;
}

std::size_t countCachedReferences(const Config& config) {
  if (!config.evaluation.usesValidation()) return 0;
  std::size_t count = 0;
  for (const std::vector<Instance>& instances : {generateValidationSet(config), generateRunTestSet(config)}) {
    const ReferenceCache cache(instances, config.evaluation.reference);
    for (std::size_t i = 0; i < instances.size(); ++i) count += cache.findLength(i) ? 1 : 0;
  }
  return count;
}

std::string formatProgressKey(std::size_t endedCount, std::int64_t stepCount, std::size_t referenceCount) {
  return fmt::format("{:09}{:012}{:09}", endedCount, stepCount, referenceCount);
}

}  // namespace

SlurmTask SlurmTask::parse(std::string_view text) {
  if (text.starts_with("last")) return {};
  std::string fields(text);
  std::ranges::replace(fields, ':', ' ');
  std::string_view remainder = fields;
  const auto takeInteger = [&] { return parseInteger(takeWord(remainder)).value_or(-1); };
  const std::int64_t stage = takeInteger();
  const std::int64_t index = takeInteger();
  const std::int64_t count = takeInteger();
  if (stage < 0 || index < 0 || index >= count)
    throw InputError("--slurm-task: expected STAGE:INDEX:COUNT with INDEX < COUNT, got {}",
                     quoteForMessage(text));
  return {static_cast<std::size_t>(stage), static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

void runArrayTask(const SweepDirectory& sweep, const SlurmTask& task, const std::stop_token& stop) {
  const SweepSchedule schedule = planTaskSchedule(sweep, task);
  for (SweepRun& run : readAssignedRuns(sweep, schedule, task)) {
    const SweepStage& stage = schedule.stages[*task.stageIndex];
    // It repeats while another process holds the run's lock.
    for (; stage.needsTraining(run); run.scores = sweep.readScores(run.name)) {
      if (stop.stop_requested()) throw Cancelled();
      validateSweepRun(sweep, schedule, run);
      TrainingControl control;
      const std::stop_callback onStop(stop, [&] { control.stop(); });
      trainAndScore(sweep, {schedule, stage, run}, control);
    }
  }
}

std::string computeProgressKey(const SweepDirectory& sweep, const SlurmTask& task) {
  if (!task.stageIndex) return formatProgressKey(sweep.listStoredNames().size(), 0, 0);
  const SweepSchedule schedule = planTaskSchedule(sweep, task);
  std::size_t endedCount = 0;
  for (const SweepRun& run : readAssignedRuns(sweep, schedule, task)) {
    if (schedule.stages[*task.stageIndex].needsTraining(run)) {
      const std::filesystem::path metricsPath = RunDirectory::getMetricsPath(sweep.getRunDirectory(run));
      const std::int64_t stepCount =
          std::filesystem::exists(metricsPath) ? readLatestMetrics(metricsPath).step : 0;
      return formatProgressKey(endedCount, stepCount, countCachedReferences(schedule.getConfig(run)));
    }
    ++endedCount;
  }
  return formatProgressKey(endedCount, 0, 0);
}

}  // namespace tourlab
