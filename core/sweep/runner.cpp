#include "core/sweep/runner.h"

#include "core/neural/requirements.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/stopwatch.h"
#include "core/support/system_resources.h"
#include "core/support/text.h"
#include "core/sweep/estimate.h"
#include "core/sweep/strategy.h"
#include "core/sweep/sweep_validation.h"

namespace tourlab {
namespace {

void writeStrategyTables(const SweepDirectory& sweep, const SweepSchedule& schedule,
                         const SweepStrategy& strategy) {
  std::string markdown = fmt::format("# {}\n\n    tourlab sweep --out SWEEP {}\n", strategy.getTraits().title,
                                     schedule.spec.formatFlags());
  std::string latex;
  for (const ResultTable& table : strategy.makeTables(sweep, schedule)) {
    markdown += fmt::format("\n{}", table.toMarkdown());
    latex += table.toLatex() + "\n";
  }
  writeFileAtomically(sweep.getPath() / SweepDirectory::kMarkdownTablesFile, markdown);
  writeFileAtomically(sweep.getPath() / SweepDirectory::kLatexTablesFile, latex);
}

}  // namespace

SweepSchedule collectSweepResults(const SweepDirectory& sweep, const ExecutionContext& context) {
  SweepSchedule schedule = sweep.readScheduleWithProgress();
  sweep.writeResults(schedule);
  if (const auto pendingCount = std::ranges::count_if(schedule.runs, &SweepRun::isPending); pendingCount > 0)
    throw std::runtime_error(formatQuantity(pendingCount, "run") + " did not end; resume the sweep");
  validateSweepData(sweep, schedule, ValidationPurpose::Read);
  const SweepStrategy& strategy = findStrategy(schedule.spec);
  strategy.measureSweep(sweep, context);
  if (strategy.getTraits().hasTables) writeStrategyTables(sweep, schedule, strategy);
  return schedule;
}

SweepRunner::Worker::Worker(std::string run, const Config& config)
    : runName(std::move(run)),
      threadCount(config.runtime.getThreadCount()),
      usesGpu(config.runtime.device != Device::Cpu),
      memoryBytes(estimateTrainingBytes(config)) {}

SweepRunner::SweepRunner(int coreCount, Observer observer)
    : coreCount_(ExecutionContext{coreCount}.getThreadCount()), observer_(std::move(observer)) {}

SweepSchedule SweepRunner::runAll(SweepUpdate& update) {
  update.commit();
  trainPendingRuns(update.getSweep());
  return collectSweepResults(update.getSweep(), {coreCount_, stopSource_.get_token()});
}

void SweepRunner::setPaused(bool paused) {
  const std::scoped_lock lock(mutex_);
  isPaused_ = paused;
  for (Worker& worker : workers_) paused ? worker.control.pause() : worker.control.resume();
  stateChanged_.notify_all();
}

void SweepRunner::stop() {
  const std::scoped_lock lock(mutex_);
  stopSource_.request_stop();
  for (Worker& worker : workers_) worker.control.stop();
  stateChanged_.notify_all();
}

void SweepRunner::stopWorkers() {
  stop();
  std::list<Worker> stoppedWorkers;
  const std::scoped_lock lock(mutex_);
  stoppedWorkers.swap(workers_);  // they are joined after the mutex is released
}

void SweepRunner::trainPendingRuns(const SweepDirectory& sweep) try {
  SweepSchedule schedule = sweep.readScheduleWithProgress();
  std::string writtenCsv;
  double nextReportSeconds = 0;
  const Stopwatch clock;
  while (true) {
    const bool hasWork = startTasks(sweep, schedule);
    if (!hasWork || clock.getElapsedSeconds() >= nextReportSeconds) {
      if (std::string csv = formatResultsCsv(schedule); csv != writtenCsv) {
        sweep.writeResults(schedule);
        writtenCsv = std::move(csv);
      }
      if (observer_) observer_(schedule);
      nextReportSeconds = clock.getElapsedSeconds() + 1;
    }
    if (!hasWork) break;

    // The cost of reading the sweep grows with its run count, so the polling interval does too.
    const auto pollInterval = std::chrono::milliseconds(1000 + schedule.runs.size());
    std::list<Worker> finishedWorkers;
    std::unique_lock lock(mutex_);
    if (std::ranges::none_of(workers_, &Worker::isDone) &&
        !(workers_.empty() && stopSource_.stop_requested()))
      stateChanged_.wait_for(lock, pollInterval);
    for (auto worker = workers_.begin(); worker != workers_.end();) {
      if (const auto current = worker++; current->isDone)
        finishedWorkers.splice(finishedWorkers.end(), workers_, current);
    }
    if (workerException_) std::rethrow_exception(workerException_);
    lock.unlock();
    schedule = sweep.readScheduleWithProgress(&schedule);
  }
  if (stopSource_.stop_requested()) throw Cancelled();
} catch (...) {
  stopWorkers();
  throw;
}

bool SweepRunner::startTasks(const SweepDirectory& sweep, const SweepSchedule& schedule) {
  const std::scoped_lock lock(mutex_);
  if (stopSource_.stop_requested()) return !workers_.empty();
  for (const SweepStage& stage : schedule.stages) {
    for (const std::size_t runIndex : stage.runs) {
      const SweepRun& run = schedule.runs[runIndex];
      if (!stage.needsTraining(run)) continue;

      if (std::ranges::count(workers_, run.name, &Worker::runName) > 0) continue;
      if (isPaused_ || !hasResourcesFor(schedule.getConfig(run))) return true;
      startWorker(sweep, {schedule, stage, run});
    }
  }
  return !workers_.empty();
}

bool SweepRunner::hasResourcesFor(const Config& config) const {
  int threadCount = config.runtime.getThreadCount();
  double memoryBytes = estimateTrainingBytes(config);
  for (const Worker& worker : workers_) {
    if (worker.usesGpu && config.runtime.device != Device::Cpu) return false;
    threadCount += worker.threadCount;
    memoryBytes += worker.memoryBytes;
  }
  return workers_.empty() ||
         (threadCount <= coreCount_ && memoryBytes <= kSweepMemoryFraction * getMemoryLimitBytes());
}

void SweepRunner::startWorker(const SweepDirectory& sweep, SweepTask task) {
  Worker& worker = workers_.emplace_back(task.run.name, task.config);
  worker.thread = std::jthread([this, &sweep, &worker, task = std::move(task)] {
    std::exception_ptr workerException;
    try {
      trainAndScore(sweep, task, worker.control);
    } catch (...) {
      workerException = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (workerException) workerException_ = workerException;
    worker.isDone = true;
    stateChanged_.notify_all();
  });
}

}  // namespace tourlab
