#include "core/sweep/estimate.h"

#include <algorithm>
#include <cmath>

#include "core/config/parameters.h"
#include "core/neural/requirements.h"
#include "core/support/system_resources.h"
#include "core/support/text.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

double estimateRunSeconds(const Config& config) {
  const double stepBudgetSeconds = static_cast<double>(config.stopping.steps) * estimateStepSeconds(config);
  return config.stopping.seconds > 0 &&
                 (config.stopping.steps == 0 || config.stopping.seconds < stepBudgetSeconds)
             ? config.stopping.seconds
             : stepBudgetSeconds;
}

// The metrics, the first, best and periodic checkpoints, and the last checkpoint with the optimiser's two
// moments.
double estimateRunDiskBytes(const Config& config) {
  constexpr double kRowBytes = 70;
  const double steps = estimateRunSeconds(config) / estimateStepSeconds(config);
  const double periodicCheckpointCount = config.runtime.checkpointInterval > 0
                                             ? steps / static_cast<double>(config.runtime.checkpointInterval)
                                             : 0;
  const double checkpointBytes = sizeof(float) * countCheckpointWeights(config);
  return steps * kRowBytes + 5 * checkpointBytes + std::min(periodicCheckpointCount * checkpointBytes, 150e6);
}

// The estimated thread-seconds of a schedule's runs, each up to the last stage that contains it.
double estimatePlannedWork(const SweepSchedule& schedule) {
  std::vector<double> budgetFractions(schedule.runs.size());
  for (const SweepStage& stage : schedule.stages) {
    for (const std::size_t run : stage.runs)
      budgetFractions[run] = stage.roundIndex ? schedule.roundFractions[*stage.roundIndex] : 1;
  }
  double work = 0;
  for (std::size_t i = 0; i < budgetFractions.size(); ++i) {
    const Config& config = schedule.points[schedule.runs[i].pointIndex].config;
    work += budgetFractions[i] * estimateRunSeconds(config) * config.runtime.getThreadCount();
  }
  return work;
}

// The ratio of measured to estimated time, for the work since `earlierWork` if there is any.
double computeTimeRatio(const ThreadSeconds& done, const ThreadSeconds& earlierWork) {
  const ThreadSeconds recentWork{done.expected - earlierWork.expected, done.measured - earlierWork.measured};
  for (const ThreadSeconds& work : {recentWork, done}) {
    if (work.expected > 1 && work.measured > 0) return work.measured / work.expected;
  }
  return 1;
}

std::string formatBytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", std::ceil(bytes / 1e6))
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

std::string SweepEstimate::formatSummary() const {
  std::string text = formatQuantity(runCount, "run");
  if (pendingRunCount == 0) return text + (runCount == 1 ? ", ended." : ", all ended.");
  if (pendingRunCount < runCount) text += fmt::format(", {} of them left", pendingRunCount);
  text += fmt::format(", {} at a time: about {}, {} of memory and {} of disk.", parallelRunCount,
                      formatDuration(seconds), formatBytes(memoryBytes), formatBytes(diskBytes));
  if (!omittedPointsNote.empty()) text += " " + omittedPointsNote;

  if (invalidRunCount > 0)
    text += fmt::format(" {} of the runs will fail ({}).", invalidRunCount, invalidReason);
  return text;
}

SweepEstimate estimateSweep(const SweepSchedule& schedule, int coreCount, const ThreadSeconds& earlierWork) {
  const SweepSpec& spec = schedule.spec;
  const SweepSchedule outline = SweepSchedule::makeOutline(spec);
  SweepEstimate estimate{.runCount = outline.runs.size(), .pendingRunCount = outline.runs.size()};
  estimate.omittedPointsNote = findStrategy(spec).describeOmittedPoints(outline);

  int threadCount = 1;
  bool usesGpu = false;
  for (const SweepPoint& point : outline.points) {
    try {
      checkTrainable(point.config);
      threadCount = std::max(threadCount, point.config.runtime.getThreadCount());
      usesGpu |= point.config.runtime.device != Device::Cpu;
      estimate.memoryBytes = std::max(estimate.memoryBytes, estimateTrainingBytes(point.config));
      estimate.diskBytes += estimateRunDiskBytes(point.config) * static_cast<double>(spec.seeds.size());
    } catch (const InputError& error) {
      estimate.invalidRunCount += spec.seeds.size();
      estimate.invalidReason = error.what();
    }
  }

  auto& [expected, measured] = estimate.completedWork;
  for (const SweepRun& run : schedule.runs) {
    if (!run.isPending()) --estimate.pendingRunCount;
    const Config& config = schedule.points[run.pointIndex].config;
    const double estimatedSeconds = static_cast<double>(run.scores.stepCount) * estimateStepSeconds(config);
    expected += (config.stopping.seconds > 0 ? run.scores.seconds : estimatedSeconds) *
                config.runtime.getThreadCount();
    measured += run.scores.seconds * config.runtime.getThreadCount();
  }
  const bool areAllKnown =
      schedule.runs.size() == outline.runs.size() && !schedule.stages.back().runs.empty();
  const double remainingWork =
      std::max(0.0, estimatePlannedWork(areAllKnown ? schedule : outline) - expected);
  estimate.completedFraction = expected > 0 ? expected / (expected + remainingWork) : 0;
  const double maxRunsInMemory =
      usesGpu ? 1 : kSweepMemoryFraction * getMemoryLimitBytes() / std::max(1.0, estimate.memoryBytes);
  estimate.parallelRunCount = std::max<std::size_t>(
      1, std::min({estimate.pendingRunCount,
                   static_cast<std::size_t>(ExecutionContext{coreCount}.getThreadCount() / threadCount),
                   static_cast<std::size_t>(maxRunsInMemory)}));
  const auto parallelRunCount = static_cast<double>(estimate.parallelRunCount);
  estimate.seconds = remainingWork * computeTimeRatio(estimate.completedWork, earlierWork) /
                     (parallelRunCount * threadCount);
  estimate.memoryBytes *= parallelRunCount;
  return estimate;
}

}  // namespace tourlab
