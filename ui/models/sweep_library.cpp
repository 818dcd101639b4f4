#include "ui/models/sweep_library.h"

#include <set>

#include "core/support/directory_lock.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/sweep/spec_resolution.h"
#include "core/sweep/sweep_validation.h"
#include "ui/models/thread_priority.h"

namespace tourlab::ui {
namespace {

namespace fs = std::filesystem;
using Sweep = SweepLibrary::Snapshot;

// Sorts by the write time of sweep.toml. Omits duplicates, and sweeps that no longer have that file.
std::vector<fs::path> sortNewestFirst(const std::vector<fs::path>& sweeps) {
  std::set<std::pair<fs::file_time_type, fs::path>, std::greater<>> sorted;
  for (const fs::path& path : sweeps) {
    std::error_code error;
    const fs::file_time_type writeTime = fs::last_write_time(SweepDirectory::getSpecPath(path), error);
    if (!error) sorted.emplace(writeTime, path);
  }
  std::vector<fs::path> paths;
  for (const auto& [writeTime, path] : sorted) paths.push_back(path);
  return paths;
}

std::shared_ptr<const Sweep> readSweep(const fs::path& path, const std::shared_ptr<const Sweep>& previous) {
  const SweepDirectory directory = SweepDirectory::openWithoutValidation(path);
  const auto specWriteTime = fs::last_write_time(SweepDirectory::getSpecPath(path));
  const bool isSame =
      previous && previous->directory.getPath() == path && previous->specWriteTime == specWriteTime;
  if (!isSame) validateSweep(directory, ValidationPurpose::Read);
  auto schedule = std::make_shared<const SweepSchedule>(
      directory.readScheduleWithProgress(isSame ? previous->schedule.get() : nullptr));
  const bool isLocked = DirectoryLock::isHeld(path);
  const std::size_t revision = std::hash<std::string>()(formatResultsCsv(*schedule));
  if (isSame && previous->revision == revision && previous->isLocked == isLocked) return previous;
  const SweepEstimate estimate =
      estimateSweep(*schedule, 0, isSame ? previous->initialWork : ThreadSeconds());
  const ThreadSeconds initialWork = isSame ? previous->initialWork : estimate.completedWork;
  return std::make_shared<const Sweep>(Sweep{directory, std::move(schedule), estimate, initialWork, isLocked,
                                             fs::exists(directory.getSlurmDirectory()), revision,
                                             specWriteTime,
                                             fs::exists(path / SweepDirectory::kRunsDirectory)});
}

}  // namespace

SweepLibrary::SweepLibrary(const RunLibrary& runs) : runs_(runs) {
  connect(&openJob_, &Job::failed, this, [this](const QString& reason) {
    requestedPath_ = displayedSweep_ ? displayedSweep_->directory.getPath() : Path();
    emit sweepsChanged();
    emit failed(reason);
  });
  connect(&pollTimer_, &QTimer::timeout, this, [this] {
    if (!openJob_.isBusy() && !pollJob_.isBusy()) readSweeps();
  });
}

void SweepLibrary::setPolling(bool isPolling) {
  isPolling ? pollTimer_.start(1000) : pollTimer_.stop();
  if (isPolling && !openJob_.isBusy()) readSweeps();
}

void SweepLibrary::displaySweep(const Path& sweep) {
  requestedPath_ = normalisePath(sweep);
  openedPaths_.push_back(requestedPath_);
  readSweeps();
}

void SweepLibrary::readSweeps() {
  const auto compute = [workspace = runs_.getWorkspace(), opened = openedPaths_,
                        requestedPath = requestedPath_, previous = displayedSweep_](const ExecutionContext&) {
    std::vector<Path> paths = listSweeps(workspace);
    paths.insert(paths.end(), opened.begin(), opened.end());
    paths = sortNewestFirst(paths);
    const Path path = SweepDirectory::isSweep(requestedPath) || paths.empty() ? requestedPath : paths.front();
    try {
      return std::pair(paths, SweepDirectory::isSweep(path) ? readSweep(path, previous) : nullptr);
    } catch (const InputError&) {
      if (path == requestedPath) throw;
      return std::pair(paths, std::shared_ptr<const Snapshot>());  // a corrupt sweep must not hide the others
    }
  };
  // Only a sweep that the user requested reports progress and errors.
  const bool isRequested =
      !requestedPath_.empty() && (!displayedSweep_ || displayedSweep_->directory.getPath() != requestedPath_);
  pollJob_.cancel();
  openJob_.cancel();
  (isRequested ? openJob_ : pollJob_).start(tr("Opening the sweep"), compute, [this](auto result) {
    const bool hasListChanged = std::exchange(sweepPaths_, std::move(result.first)) != sweepPaths_;
    const bool hasSweepChanged = std::exchange(displayedSweep_, result.second) != displayedSweep_;
    requestedPath_ = displayedSweep_ ? displayedSweep_->directory.getPath() : Path();
    if (hasListChanged) emit sweepsChanged();
    if (hasSweepChanged) emit displayedSweepChanged();
  });
}

void SweepLibrary::startNewSweep(const SweepSpec& spec, const std::string& name) {
  try {
    const SweepDirectory sweep = SweepDirectory::create(findUnusedPath(runs_.getWorkspace(), name),
                                                        resolveSweepSpec(spec, getUsableCoreCount()));
    runSweep(sweep, sweep.getSpec());

    displaySweep(sweep.getPath());
  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
}

void SweepLibrary::resume(std::optional<std::int64_t> seedCount) {
  try {
    const SweepDirectory sweep = SweepDirectory::openWithoutValidation(displayedSweep_->directory.getPath());
    SweepSpec spec = sweep.getSpec();
    if (seedCount) spec.extendSeeds(*seedCount);
    runSweep(sweep, resolveSweepSpec(spec, getUsableCoreCount()));

  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
}

void SweepLibrary::runSweep(const SweepDirectory& sweep, const SweepSpec& spec) {
  runningPath_ = sweep.getPath();
  runner_ = std::make_shared<SweepRunner>(0);
  isPaused_ = false;
  const auto compute = [runner = runner_, sweep, spec](const ExecutionContext& context) -> QString {
    lowerThreadPriority();
    const std::stop_callback onClose(context.stopToken, [&] { runner->stop(); });
    try {
      SweepUpdate update(sweep, spec, context);
      runner->runAll(update);
      return {};
    } catch (const Cancelled&) {
      return {};
    } catch (const std::exception& error) {
      return QString::fromUtf8(error.what());
    }
  };
  trainingJob_.start(tr("Running the sweep"), compute, [this](const QString& errorMessage) {
    runner_.reset();
    if (!errorMessage.isEmpty()) emit failed(errorMessage);
    emit stateChanged();
    readSweeps();
  });
  emit stateChanged();
}

void SweepLibrary::setPaused(bool paused) {
  if (runner_) runner_->setPaused(isPaused_ = paused);
  emit stateChanged();
}

void SweepLibrary::stop() {
  if (runner_) runner_->stop();
}

}  // namespace tourlab::ui
