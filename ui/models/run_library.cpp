#include "ui/models/run_library.h"

#include <fmt/format.h>

#include <QFile>

#include <algorithm>

#include "core/run/model_source.h"
#include "core/support/directory_lock.h"
#include "core/support/files.h"

namespace tourlab::ui {

RunLibrary::RunLibrary(const Path& workspace, QObject* parent)
    : QObject(parent), workspace_(normalisePath(workspace)) {
  for (const Job* job : {&loadJob_, &scanJob_, &referenceJob_, &creator_.getJob()})
    connect(job, &Job::failed, this, &RunLibrary::failed);
  connect(&creator_.getJob(), &Job::busyChanged, this, &RunLibrary::runsChanged, Qt::QueuedConnection);
  connect(&updateJob_, &Job::failed, this, &RunLibrary::reportReadError);
  connect(&training_, &TrainingSession::failed, this, &RunLibrary::failed);
  connect(&training_, &TrainingSession::recordChanged, this, [this] {
    if (selected_ == training_.getRecord()) emit selectedUpdated();
  });
  connect(&training_, &TrainingSession::stateChanged, this, [this] {
    scanWorkspace();
    if (training_.getState() == TrainingSession::State::Paused) computeSelectedReferences();
    emit runsChanged();
  });
  // The connection is queued, so that the other receivers see a run end before the next one starts.
  connect(&training_, &TrainingSession::stateChanged, this, &RunLibrary::startNextInQueue,
          Qt::QueuedConnection);
  connect(this, &RunLibrary::runsChanged, this, &RunLibrary::saveQueue);
  for (const Path& run : queueStore_.loadRuns()) {
    queue_.push_back(run);
    if (run.parent_path() != workspace_) externalRuns_.insert(run);
  }
  isQueueSuspended_ = !queue_.empty();
  connect(&pollTimer_, &QTimer::timeout, this, [this] {
    if (!scanJob_.isBusy()) scanWorkspace();
  });
  pollTimer_.start(1000);
  scanWorkspace();
}

void RunLibrary::setWorkspace(const Path& workspace) {
  // Training and queued runs stay in the list.
  for (const RunSummary& run : getRuns()) {
    if (isTrainingInWindow(run.path) || getQueuePosition(run.path) > 0) externalRuns_.insert(run.path);
  }
  workspace_ = normalisePath(workspace);
  expandedSweeps_.clear();
  scanWorkspace();
}

void RunLibrary::setSweepExpanded(const Path& sweep, bool isExpanded) {
  isExpanded ? void(expandedSweeps_.insert(sweep)) : void(expandedSweeps_.erase(sweep));
  scanWorkspace();
}

void RunLibrary::scanWorkspace() {
  scanJob_.start(
      tr("Listing the runs"),
      [workspace = workspace_, sweeps = expandedSweeps_, externalRuns = externalRuns_, previous = catalogue_](
          const ExecutionContext&) { return RunCatalogue::read(workspace, sweeps, externalRuns, previous); },
      [this](auto catalogue) { setCatalogue(std::move(catalogue)); });
}

void RunLibrary::setCatalogue(std::shared_ptr<const RunCatalogue> catalogue) {
  if (std::exchange(catalogue_, std::move(catalogue)) != catalogue_) {
    colourStore_.assignIndices(getRuns());
    std::erase_if(checkedRuns_, [this](const Path& run) { return findRun(run) == nullptr; });
    if (selected_ && findRun(selected_->directory.getPath()) == nullptr) setSelected(nullptr);
    emit runsChanged();
  }
  updateSelectedRun();
}

const RunSummary* RunLibrary::findRun(const Path& run) const {
  const auto found = std::ranges::find(
      getRuns(), run.native(),
      [](const RunSummary& summary) -> const std::string& { return summary.path.native(); });
  return found == getRuns().end() ? nullptr : &*found;
}

bool RunLibrary::isTrainingInWindow(const Path& run) const {
  return training_.isActive() && training_.getRecord()->directory.getPath() == run;
}

bool RunLibrary::isTraining(const Path& run) const {
  const RunSummary* summary = findRun(run);
  const bool hasEndedInWindow = training_.getRecord() && training_.getRecord()->directory.getPath() == run &&
                                training_.getRecord()->result;
  return isTrainingInWindow(run) || (summary != nullptr && summary->isTraining && !hasEndedInWindow);
}

void RunLibrary::createRun(const Config& config, const std::optional<NamedModel>& origin, RunStart start) {
  creator_.createRun(
      {workspace_, config, origin, [this, start](const RunDirectory& run) { startCreatedRun(run, start); }});
}

void RunLibrary::startCreatedRun(const RunDirectory& run, RunStart start) {
  checkedRuns_.push_back(run.getPath());
  colourStore_.assignIndices(std::array{RunSummary{run.getPath()}});
  scanWorkspace();
  // Another run may have started, or the window may have begun to close, while this one was being created.
  if (start == RunStart::ReplacingActiveRun) {
    replaceActiveRun(run.getPath());
  } else if (start == RunStart::Queued || training_.isActive() || isShuttingDown_) {
    enqueue(run.getPath());
  } else {
    loadJob_.cancel();
    isTrainingFromQueue_ = false;
    training_.start(std::make_shared<RunRecord>(run), start == RunStart::SingleStep);
    setSelected(training_.getRecord());
    emit runStarted(false);
  }
}

void RunLibrary::replaceActiveRun(const Path& run) {
  queue_.push_front(run);
  training_.stop();
  emit activeRunReplaced();
  startQueue();
}

void RunLibrary::enqueue(const Path& run) {
  if (getQueuePosition(run) == 0 && !isTrainingInWindow(run)) queue_.push_back(run);
  startQueue();
}

void RunLibrary::startQueue() {
  isQueueSuspended_ = isShuttingDown_;
  startNextInQueue();
  emit runsChanged();
}

void RunLibrary::saveQueue() {
  if (isShuttingDown_) return;
  std::vector<Path> runs(queue_.begin(), queue_.end());
  // Closing the window interrupts the current run, which must then continue before the others.
  if (training_.isActive() && (isTrainingFromQueue_ || !queue_.empty()))
    runs.insert(runs.begin(), training_.getRecord()->directory.getPath());
  queueStore_.saveRuns(runs);
}

void RunLibrary::dequeue(const Path& run) {
  std::erase(queue_, run);
  emit runsChanged();
}

int RunLibrary::getQueuePosition(const Path& run) const {
  const auto found = std::ranges::find(queue_, run);
  return found == queue_.end() ? 0 : static_cast<int>(found - queue_.begin()) + 1;
}

void RunLibrary::startNextInQueue() {
  while (!isQueueSuspended_ && !training_.isActive() && !queue_.empty()) {
    const Path run = queue_.front();
    queue_.pop_front();
    // The selection follows the queue, unless the user has selected another run.
    const bool shouldSelect = !selected_ || selected_ == training_.getRecord() || isSelected(run);
    try {
      const auto record = std::make_shared<RunRecord>(RunDirectory::open(run));
      isTrainingFromQueue_ = true;
      training_.start(record);
      if (shouldSelect) setSelected(record);
      emit runStarted(true);
    } catch (const std::exception& error) {
      emit failed(QString::fromUtf8(error.what()));
    }
  }
}

void RunLibrary::shutDown() {
  isShuttingDown_ = isQueueSuspended_ = true;
  training_.stop();
}

bool RunLibrary::canResumeSelected() const {
  if (!selected_ || training_.isActive()) return false;
  const RunSummary* summary = findRun(selected_->directory.getPath());
  const bool isTrainingElsewhere =
      selected_ != training_.getRecord() && summary != nullptr && summary->isTraining;
  return !isTrainingElsewhere &&
         (!selected_->result || selected_->result->status == RunResult::Status::Interrupted);
}

void RunLibrary::resumeSelected() {
  if (!canResumeSelected()) return;
  updateJob_.cancel();
  isTrainingFromQueue_ = std::erase(queue_, selected_->directory.getPath()) > 0;
  training_.start(selected_);
  emit runStarted(false);
}

void RunLibrary::setLabels(const Path& run, const RunLabels& labels) {
  try {
    labels.write(run);
    for (const auto& record : {selected_, training_.getRecord()}) {
      if (record && record->directory.getPath() == run) record->directory = RunDirectory::open(run);
    }
    emit selectedUpdated();
  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
  scanWorkspace();
}

void RunLibrary::moveToTrash(const Path& run) {
  try {
    const DirectoryLock lock(run);
    QFile directory(run);
    if (!directory.moveToTrash()) {
      throw std::runtime_error(fmt::format("{}: cannot be moved to the trash, so it was kept: {}",
                                           run.string(), directory.errorString().toStdString()));
    }
    std::erase(queue_, run);
    colourStore_.removeRun(run);
  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
  scanWorkspace();
}

void RunLibrary::selectRun(const Path& run) {
  const Path path = normalisePath(run);
  if (isTrainingInWindow(path)) {
    loadJob_.cancel();
    setSelected(training_.getRecord());
    return;
  }
  const auto read = [path](const ExecutionContext&) { return RunUpdate::read(path, {}); };
  loadJob_.start(tr("Opening the run"), read, [this, path](RunUpdate update) {
    if (path.parent_path() != workspace_) externalRuns_.insert(path);
    readError_.clear();
    if (update.error) reportReadError(QString::fromStdString(*update.error));
    auto record = std::make_shared<RunRecord>(update.directory.value());
    record->applyUpdate(std::move(update));
    setSelected(isTrainingInWindow(path) ? training_.getRecord() : record);
    scanWorkspace();
  });
}

void RunLibrary::setSelected(std::shared_ptr<RunRecord> record) {
  selected_ = std::move(record);
  updateJob_.cancel();
  referenceJob_.cancel();
  computeSelectedReferences();
  emit selectionChanged();
}

void RunLibrary::updateSelectedRun() {
  const RunSummary* summary = selected_ ? findRun(selected_->directory.getPath()) : nullptr;
  if (summary == nullptr || summary->revision == selectedRevision_ || isTrainingInWindow(summary->path) ||
      updateJob_.isBusy())
    return;
  selectedRevision_ = summary->revision;
  updateJob_.start(
      tr("Updating the run"),
      [path = summary->path, cursor = selected_->cursor](const ExecutionContext&) {
        return RunUpdate::read(path, cursor);
      },
      [this](RunUpdate update) {
        reportReadError(QString::fromStdString(update.error.value_or("")));
        selected_->applyUpdate(std::move(update));
        computeSelectedReferences();
        emit selectedUpdated();
      });
}

// The selected run is read after every change, so the same error would reappear after being dismissed.
void RunLibrary::reportReadError(const QString& message) {
  if (std::exchange(readError_, message) != message && !message.isEmpty()) emit failed(message);
}

void RunLibrary::computeSelectedReferences() {
  if (!selected_ || referenceJob_.isBusy()) return;
  // The training thread reports its own references, but only between two steps.
  if (isTrainingInWindow(selected_->directory.getPath()) &&
      training_.getState() != TrainingSession::State::Paused)
    return;
  const Config config = selected_->getConfig();
  if (!config.evaluation.usesValidation() ||
      selected_->findReferenceLengths(config.problem.cityCount) != nullptr)
    return;
  referenceJob_.start(
      tr("Solving the validation set"),
      [config](const ExecutionContext& context) { return computeReferenceLengths(config, context); },
      [this](const ReferenceLengths& referenceLengths) {
        selected_->applyUpdate({.referenceLengths = {referenceLengths}});
        emit selectedUpdated();
      });
}

void RunLibrary::addCheckpoint(const Path& file) {
  if (std::ranges::count(checkpoints_, file) == 0) checkpoints_.push_back(file);
  emit runsChanged();
}

void RunLibrary::openCheckpoint(const Path& file) {
  loadJob_.start(
      tr("Opening the checkpoint"),
      [file](const ExecutionContext&) { return ModelSource::fromFile(file).load(); },
      [this, file](const NamedModel& /*isValid*/) {
        addCheckpoint(file);
        emit checkpointOpened(file);
      });
}

void RunLibrary::setChecked(const std::vector<Path>& runs, bool checked) {
  for (const Path& run : runs) {
    if (!checked) std::erase(checkedRuns_, run);
    if (checked && !isChecked(run)) checkedRuns_.push_back(run);
    // A checked run stays listed when its sweep is collapsed.
    if (checked && run.parent_path() != workspace_) externalRuns_.insert(run);
  }
  emit runsChanged();
}

std::vector<const RunSummary*> RunLibrary::getComparedRuns() const {
  std::vector<const RunSummary*> comparedRuns;
  for (const Path& path :
       checkedRuns_.empty() && selected_ ? std::vector{selected_->directory.getPath()} : checkedRuns_) {
    if (const RunSummary* run = findRun(path); run != nullptr && run->directory) comparedRuns.push_back(run);
  }
  return comparedRuns;
}

}  // namespace tourlab::ui
