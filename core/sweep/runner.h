#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "core/sweep/sweep_run.h"
#include "core/sweep/sweep_update.h"

namespace tourlab {

/// Writes results.csv and the strategy's tables, without training. Throws std::runtime_error if runs are
/// pending, and InputError if their data differ.
SweepSchedule collectSweepResults(const SweepDirectory& sweep, const ExecutionContext& context);

/// Trains a sweep's runs in parallel on this machine, as many as fit its cores and memory, and one at a time
/// on a GPU.

class SweepRunner {
 public:
  /// Receives the current schedule about once a second, on the thread that called `runAll`.
  using Observer = std::function<void(const SweepSchedule&)>;

  /// With 0 cores, it uses all usable cores.
  explicit SweepRunner(int coreCount, Observer observer = {});

  /// Commits `update`, trains until no run is pending while keeping results.csv current, and then collects
  /// the results. If it is stopped, it saves every run and throws Cancelled.
  SweepSchedule runAll(SweepUpdate& update);

  /// Thread-safe. They take effect between two steps of each run.

  void setPaused(bool paused);
  void stop();

 private:
  struct Worker {
    Worker(std::string run, const Config& config);

    std::string runName;
    int threadCount;
    bool usesGpu;
    double memoryBytes;
    TrainingControl control;
    bool isDone = false;
    std::jthread thread;
  };

  void trainPendingRuns(const SweepDirectory& sweep);
  /// Starts the tasks that fit. Returns false if no task is running or waiting.
  bool startTasks(const SweepDirectory& sweep, const SweepSchedule& schedule);

  bool hasResourcesFor(const Config& config) const;
  void startWorker(const SweepDirectory& sweep, SweepTask task);
  void stopWorkers();

  int coreCount_;
  Observer observer_;
  std::stop_source stopSource_;
  std::mutex mutex_;
  std::condition_variable stateChanged_;
  bool isPaused_ = false;
  std::exception_ptr workerException_;
  std::list<Worker> workers_;
};

}  // namespace tourlab
