#pragma once

#include "core/sweep/estimate.h"
#include "core/sweep/runner.h"
#include "ui/models/run_library.h"

namespace tourlab::ui {

/// Lists the sweeps in the workspace and any that were opened, polls the displayed one whichever process runs
/// it, and runs at most one itself.
class SweepLibrary : public QObject {
  Q_OBJECT

 public:
  using Path = std::filesystem::path;

  /// A snapshot of a sweep.
  struct Snapshot {
    SweepDirectory directory;
    std::shared_ptr<const SweepSchedule> schedule;
    SweepEstimate estimate;
    ThreadSeconds initialWork;                           ///< its completed work when it was first displayed
    bool isLocked = false;                               ///< a process holds its lock
    bool isOnCluster = false;                            ///< it was submitted to Slurm
    std::size_t revision = 0;                            ///< changes whenever one of its runs does
    std::filesystem::file_time_type specWriteTime = {};  ///< of sweep.toml; detects a replaced sweep
    bool hasRunDirectories = false;                      ///< false if it has only scores, or has not started
  };

  explicit SweepLibrary(const RunLibrary& runs);

  /// Newest first.
  const std::vector<Path>& getSweepPaths() const { return sweepPaths_; }
  /// May be null.
  const std::shared_ptr<const Snapshot>& getDisplayedSweep() const { return displayedSweep_; }
  /// Reads the sweep in the background.
  void displaySweep(const Path& sweep);
  /// Enables polling once a second. If no sweep is displayed, it displays the newest.
  void setPolling(bool isPolling);

  /// Creates a sweep in the workspace, displays it and starts it. Emits `failed` on error.
  void startNewSweep(const SweepSpec& spec, const std::string& name);
  /// Resumes the displayed sweep. `seedCount` is the new total seed count.
  void resume(std::optional<std::int64_t> seedCount = {});
  bool isRunning() const { return runner_ != nullptr; }
  bool isRunningDisplayedSweep() const {
    return isRunning() && displayedSweep_ && displayedSweep_->directory.getPath() == runningPath_;
  }
  bool isPaused() const { return isPaused_; }
  void setPaused(bool paused);
  /// Saves the runs that are training.
  void stop();
  Job& getOpenJob() { return openJob_; }

 signals:
  void sweepsChanged();
  void displayedSweepChanged();
  void stateChanged();
  void failed(const QString& message);

 private:
  void readSweeps();
  void runSweep(const SweepDirectory& sweep, const SweepSpec& spec);

  const RunLibrary& runs_;
  std::vector<Path> sweepPaths_;
  std::vector<Path> openedPaths_;
  Path requestedPath_;
  std::shared_ptr<const Snapshot> displayedSweep_;
  Path runningPath_;
  std::shared_ptr<SweepRunner> runner_;
  bool isPaused_ = false;
  QTimer pollTimer_;
  Job openJob_;
  Job pollJob_;
  Job trainingJob_;
};

}  // namespace tourlab::ui
