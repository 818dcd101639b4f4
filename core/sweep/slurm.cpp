#include "core/sweep/slurm.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "core/neural/requirements.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;
using ArgumentList = std::vector<std::string>;

// Paths are passed as arguments, so they are never parsed as shell code.
constexpr std::string_view kJobScript = R"script(#!/bin/bash
# One job of a TourLab sweep. Arguments: PROGRAM SWEEP, and for an array also STAGE TASK_COUNT.
max_stalled_attempts=3
job=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
job=${job:-$SLURM_JOB_ID}
state_file=$2/slurm/attempts-$job.txt
progress_file=$2/slurm/.progress-$job

# USR1 precedes the time limit, and TERM a cancellation or requeue. The program saves its run on TERM.
program_pid= is_out_of_time=
trap 'is_out_of_time=1; kill -TERM $program_pid' USR1
trap 'kill -TERM $program_pid' TERM
echo "tourlab: starting job $job" >&2
"$1" sweep --resume "$2" --slurm-task "${3:-last}:${SLURM_ARRAY_TASK_ID:-0}:${4:-1}" > "$progress_file" &
program_pid=$!
[[ $is_out_of_time ]] && kill -TERM $program_pid
wait $program_pid
status=$?
while kill -0 $program_pid 2> /dev/null; do
  wait $program_pid
  status=$?
done

# An interrupted program prints a key that sorts later whenever it has made progress.
read -r progress < "$progress_file"
rm -f "$progress_file"
[[ $is_out_of_time ]] && ((status != 0)) || exit $status
stalled_attempts=0 max_progress=
[[ -e $state_file ]] && read -r stalled_attempts max_progress < "$state_file"
if [[ $progress > $max_progress ]]; then
  stalled_attempts=0 max_progress=$progress
else
  ((++stalled_attempts))
fi
if ((stalled_attempts >= max_stalled_attempts)); then
  echo "tourlab: job $job made no progress in $stalled_attempts attempts; resume the sweep with a longer --time" >&2
elif echo "$stalled_attempts $max_progress" > "$state_file"; then
  scontrol requeue "$job"
fi
exit $status
)script";

// The indices of the array tasks that have work, such as "0-3,7". A stage whose runs are not all determined
// yet needs every task.
std::string formatNeededTasks(const SweepSchedule& schedule, std::size_t stageIndex, std::size_t runCount,
                              std::size_t taskCount) {
  if (stageIndex >= schedule.stages.size() || schedule.stages[stageIndex].runs.size() < runCount)
    return fmt::format("0-{}", taskCount - 1);
  const SweepStage& stage = schedule.stages[stageIndex];
  std::set<std::size_t> neededTasks;
  for (std::size_t position = 0; position < stage.runs.size(); ++position) {
    if (stage.needsTraining(schedule.runs[stage.runs[position]])) neededTasks.insert(position % taskCount);
  }
  std::vector<std::string> ranges;
  for (auto task = neededTasks.begin(); task != neededTasks.end(); ++task) {
    const std::size_t first = *task;
    while (neededTasks.contains(*task + 1)) ++task;
    ranges.push_back(fmt::format("{}-{}", first, *task));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

double estimateJobMemoryBytes(const Config& config) {
  constexpr double kSafetyFactor = 1.5;
  // Host memory for the CUDA context, cuBLAS and LibTorch's CUDA kernels.
  constexpr double kCudaLibraryBytes = 4.0 * (1 << 30);
  return kSafetyFactor * estimateTrainingBytes(config) +
         (config.runtime.device == Device::Cpu ? 0 : kCudaLibraryBytes);
}

// The user's options come last, so that they override the defaults.
ArgumentList makeCommonArguments(const SweepDirectory& sweep, const SweepSchedule& outline,
                                 const SbatchOptions& options) {
  int threadCount = 1;
  double memoryBytes = 0;
  for (const SweepPoint& point : outline.points) {
    threadCount = std::max(threadCount, point.config.runtime.getThreadCount());
    memoryBytes = std::max(memoryBytes, estimateJobMemoryBytes(point.config));
  }
  ArgumentList arguments{"--job-name=" + sweep.getName(), "--requeue", "--signal=B:USR1@30",
                         "--open-mode=append",
                         "--chdir=" + normalisePath(sweep.getSlurmDirectory()).string()};
  if (!options.hasCpusPerGpuOption) arguments.push_back(fmt::format("--cpus-per-task={}", threadCount));
  if (!options.hasMemoryOption) arguments.push_back(fmt::format("--mem={:.0f}M", memoryBytes / (1 << 20)));
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  return arguments;
}

}  // namespace

SlurmJobs submitToSlurm(SweepUpdate& update, const fs::path& program, const SbatchOptions& options) {
  const SweepDirectory& sweep = update.getSweep();
  const SweepSchedule schedule = sweep.readScheduleWithProgress();
  const SweepSchedule outline = SweepSchedule::makeOutline(sweep.getSpec());
  const fs::path script = normalisePath(sweep.getSlurmDirectory() / "job.sh");
  update.writeFile(sweep.getPath() / SweepDirectory::kResultsFile, formatResultsCsv(schedule));
  update.writeFile(script, kJobScript);

  const ArgumentList commonArguments = makeCommonArguments(sweep, outline, options);
  SlurmJobs jobs;
  const auto trySubmit = [&](const std::string& arrayIndices, const ArgumentList& scriptArguments) {
    ArgumentList arguments = commonArguments;
    if (!arrayIndices.empty()) arguments.push_back("--array=" + arrayIndices + options.arrayThrottle);
    // `afterany`, because a failed task must not block the later stages.
    if (!jobs.ids.empty()) arguments.push_back("--dependency=afterany:" + jobs.ids.back());
    // Dependencies work within one cluster, and the user may have listed several.
    if (!jobs.cluster.empty()) arguments.push_back("--clusters=" + jobs.cluster);
    arguments.insert(arguments.end(), {script, program, normalisePath(sweep.getPath())});
    arguments.insert(arguments.end(), scriptArguments.begin(), scriptArguments.end());
    if (!trySubmitJob(arguments, jobs)) return false;
    update.writeFile(sweep.getSlurmDirectory() / SlurmJobs::kClusterFile, jobs.cluster + "\n");
    update.writeFile(sweep.getSlurmDirectory() / SlurmJobs::kIdsFile,
                     fmt::format("{}\n", fmt::join(jobs.ids, " ")));
    return true;
  };

  try {
    std::size_t maxTaskCount = options.maxTaskCount;
    for (std::size_t stageIndex = 0; stageIndex < outline.stages.size();) {
      const std::size_t runCount = outline.stages[stageIndex].runs.size();
      const std::size_t taskCount = std::min(runCount, maxTaskCount);
      const std::string arrayIndices = formatNeededTasks(schedule, stageIndex, runCount, taskCount);
      if (arrayIndices.empty() ||
          trySubmit(arrayIndices, {std::to_string(stageIndex), std::to_string(taskCount)})) {
        ++stageIndex;
        continue;
      }
      // MaxArraySize or max_array_tasks is lower, so each task has to train more runs.
      maxTaskCount = taskCount / 2;
      if (maxTaskCount == 0)
        throw std::runtime_error("sbatch rejected an array of one task; the cluster's MaxArraySize may be 0");
    }
    if (!trySubmit({}, {})) throw std::runtime_error("sbatch rejected the job that collects the results");
  } catch (...) {
    cancelJobs(jobs);
    throw;
  }
  update.commit();
  return jobs;
}

}  // namespace tourlab
