#pragma once

#include <QObject>
#include <QTimer>

#include <deque>
#include <set>

#include "ui/models/job.h"
#include "ui/models/run_catalogue.h"
#include "ui/models/run_colour_store.h"
#include "ui/models/run_creator.h"
#include "ui/models/run_queue_store.h"
#include "ui/models/training_session.h"

namespace tourlab::ui {

/// When a new run trains. The first two also select it.
enum class RunStart : std::uint8_t { Immediate, SingleStep, Queued, ReplacingActiveRun };

/// The runs in the workspace directory, including those that other processes train, with the selection, the
/// runs checked for comparison, and the queue.
class RunLibrary : public QObject {
  Q_OBJECT

 public:
  using Path = std::filesystem::path;

  explicit RunLibrary(const Path& workspace, QObject* parent = nullptr);

  const Path& getWorkspace() const { return workspace_; }
  void setWorkspace(const Path& workspace);

  /// The workspace's runs and any that were opened from elsewhere, newest first. The directory is polled
  /// every second in the background, which also works on network file systems.
  const std::vector<RunSummary>& getRuns() const { return catalogue_->runs; }
  const RunCatalogue& getCatalogue() const { return *catalogue_; }
  /// A sweep's runs are listed only while it is expanded, since it may have thousands.
  void setSweepExpanded(const Path& sweep, bool isExpanded);
  /// Selects the run's automatic colour; see `getRunColour`.
  std::size_t getColourIndex(const Path& run) const { return colourStore_.getIndex(run); }
  /// Null if it is not among them.
  const RunSummary* findRun(const Path& run) const;
  /// Checkpoint files that were opened.
  const std::vector<Path>& getCheckpoints() const { return checkpoints_; }

  TrainingSession& getTrainingSession() { return training_; }
  /// Whether this window is training the run.
  bool isTrainingInWindow(const Path& run) const;
  /// Whether any process is training the run.
  bool isTraining(const Path& run) const;

  /// Creates the run directory in the background and then acts on `start`, or emits `failed`.
  void createRun(const Config& config, const std::optional<NamedModel>& origin, RunStart start);
  bool isCreatingRun() const { return creator_.isBusy(); }
  Job& getCreateJob() { return creator_.getJob(); }

  /// Queued runs train in order, each from its last checkpoint, as soon as no other run is training.
  void enqueue(const Path& run);
  void dequeue(const Path& run);
  /// From 1; 0 if it is not queued.
  int getQueuePosition(const Path& run) const;
  /// A queue restored from an earlier session waits for `startQueue` or `enqueue`, so that opening the window
  /// never starts training.
  bool isQueueSuspended() const { return isQueueSuspended_ && !queue_.empty(); }
  void startQueue();
  /// Stops training, and keeps the saved queue for the next session.
  void shutDown();

  bool canResumeSelected() const;
  void resumeSelected();

  void setLabels(const Path& run, const RunLabels& labels);
  /// Emits `failed` if the run is training, or if its file system has no trash.
  void moveToTrash(const Path& run);

  /// Loads a run directory, in the background, and selects it.
  void selectRun(const Path& run);
  void openCheckpoint(const Path& file);
  /// Lists a valid checkpoint file, without selecting it.
  void addCheckpoint(const Path& file);
  Job& getLoadJob() { return loadJob_; }
  Job& getReferenceJob() { return referenceJob_; }
  /// May be null.
  const std::shared_ptr<RunRecord>& getSelectedRecord() const { return selected_; }
  bool isSelected(const Path& run) const { return selected_ && selected_->directory.getPath() == run; }

  bool isChecked(const Path& run) const { return std::ranges::count(checkedRuns_, run) > 0; }
  void setChecked(const std::vector<Path>& runs, bool checked);
  /// The checked runs in the order of checking or, if there are none, the selected one.
  std::vector<const RunSummary*> getComparedRuns() const;

 signals:
  /// The list or the state of one of its runs has changed.
  void runsChanged();
  void selectionChanged();
  /// The selected run has more rows, tours or references.
  void selectedUpdated();
  void runStarted(bool fromQueue);
  /// A run of `RunStart::ReplacingActiveRun` was created, and trains once the active one has stopped.
  void activeRunReplaced();
  void checkpointOpened(const std::filesystem::path& file);
  void failed(const QString& message);

 private:
  void scanWorkspace();
  void setCatalogue(std::shared_ptr<const RunCatalogue> catalogue);
  void startCreatedRun(const RunDirectory& run, RunStart start);
  void replaceActiveRun(const Path& run);
  void startNextInQueue();
  void setSelected(std::shared_ptr<RunRecord> record);
  void saveQueue();
  void updateSelectedRun();
  void reportReadError(const QString& message);
  void computeSelectedReferences();

  Path workspace_;
  std::set<Path> externalRuns_;
  std::set<Path> expandedSweeps_;
  std::vector<Path> checkpoints_;
  std::vector<Path> checkedRuns_;
  std::deque<Path> queue_;
  RunQueueStore queueStore_;
  bool isQueueSuspended_ = false;
  bool isTrainingFromQueue_ = false;
  bool isShuttingDown_ = false;
  std::shared_ptr<const RunCatalogue> catalogue_ = std::make_shared<RunCatalogue>();
  RunColourStore colourStore_;
  std::shared_ptr<RunRecord> selected_;
  std::uint64_t selectedRevision_ = 0;
  QString readError_;
  TrainingSession training_;
  QTimer pollTimer_;
  RunCreator creator_;
  Job scanJob_;
  Job loadJob_;
  Job updateJob_;
  Job referenceJob_;
};

}  // namespace tourlab::ui
