#pragma once

#include <QObject>
#include <QTimer>
#include <QUndoStack>

#include "core/evaluation/evaluation.h"
#include "core/formats/dataset.h"
#include "core/problem/generators.h"
#include "core/problem/layout.h"
#include "ui/models/import_choices.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// The open dataset, its selected instance, that instance's reference length, and the edit history.
class Cities : public QObject {
  Q_OBJECT

 public:
  /// The limits of the exact solve that starts automatically.
  static constexpr int kMaxExactCityCount = 150;
  static constexpr double kExactTimeLimitSeconds = 3;

  explicit Cities(QObject* parent = nullptr);

  /// These load in the background. On failure, the current dataset is unchanged.
  void openFile(const QString& path);        ///< a tour file is added to the selected instance
  void openSuite(const QStringList& paths);  ///< files or directories
  /// Adds another method's tours of the current dataset; see `readTourSet`.
  void openTours(const QString& path);
  void pasteText(const QString& text);
  /// Reads the input of an `importRequested` signal with `options`, and stores them for its file.
  void importWithOptions(ImportRequest request, const ReadOptions& options);
  /// The input and options of the current dataset, if it was read with options; otherwise null.
  const std::shared_ptr<const ImportRequest>& getImportRequest() const { return state_.importRequest; }
  void generateDataset(const InstanceSpec& spec);
  static Dataset makeGeneratedDataset(const InstanceSpec& spec);
  /// The names of the bundled samples, for `openSample`.
  static QStringList listSamples();
  void openSample(const QString& name);

  /// Throws InputError if there is no such sample.
  static Dataset readSample(const QString& name);
  /// Opens `dataset` at once, and selects the instance at `instanceIndex`. It does not emit `opened`.
  void openDataset(Dataset dataset, int instanceIndex);

  /// Opens an empty instance in the unit square.
  void startDrawing();

  const std::shared_ptr<const Dataset>& getDataset() const { return state_.dataset; }
  int getInstanceIndex() const { return state_.instanceIndex; }
  void setInstanceIndex(int index);
  /// The pointer shares ownership of the dataset.
  std::shared_ptr<const Instance> getInstance() const {
    return {getDataset(), &getDataset()->instances[getInstanceIndex()]};
  }

  /// Edits keep the projection, so that the other cities do not move on the screen.
  const std::shared_ptr<const Projection>& getProjection() const { return state_.projection; }

  /// Edits take projected coordinates, and replace the dataset with one that has only the edited instance.
  bool canEdit() const;
  void addCity(Point point);
  void removeCity(int city);
  /// Moves with the same `dragId` merge into one undo command.
  void moveCity(int city, Point point, int dragId);
  /// Opening a dataset while there are unsaved edits is also an undo command, so that the edits are not lost.
  QUndoStack& getUndoStack() { return undoStack_; }
  /// Undoes commands until the unsaved edits are current. Returns false if there are none.
  bool showUnsavedEdits();
  void markSaved(const std::shared_ptr<const Dataset>& saved) { savedDataset_ = saved; }

  /// A published optimum immediately; otherwise `lk`'s length, and then the optimum if that is quick to
  /// prove.
  const std::optional<Reference>& getReference() const { return reference_; }
  /// The best tour that the solvers have found; empty until there is one.
  const Tour& getReferenceTour() const { return referenceTour_; }

  /// The tours of the current dataset that were loaded from files.
  const std::vector<ImportedTours>& getOpenedTours() const { return openedTours_; }

  Job& getLoadJob() { return loadJob_; }
  Job& getSolveJob() { return solveJob_; }

 signals:
  void datasetChanged();
  void instanceChanged();
  void referenceChanged();
  void tourOpened();
  /// An opened or pasted input can be read only through `importWithOptions`.
  void importRequested(const tourlab::ui::ImportRequest& request);
  /// A dataset or tour was loaded; `path` is empty unless it came from a file.
  void opened(const QString& path);
  void warned(const QString& message);
  void failed(const QString& message);

 private:
  struct State {
    std::shared_ptr<const Dataset> dataset;
    int instanceIndex = 0;
    std::shared_ptr<const Projection> projection = {};
    bool isEdited = false;
    bool hasEarlierUnsavedEdits = false;  ///< an earlier state in the history has unsaved edits
    std::shared_ptr<const ImportRequest> importRequest = {};
  };
  class StateCommand;
  struct LoadResult;

  bool isUnsaved() const {
    return state_.isEdited && getInstance()->cityCount > 0 && getDataset() != savedDataset_.lock();
  }
  static LoadResult readInput(ImportRequest request, const std::optional<ImportChoice>& storedChoice);
  void applyLoadResult(LoadResult result);
  void setDataset(Dataset opened, std::shared_ptr<const ImportRequest> importRequest = {});
  void setState(State state);
  void applyEdit(const QString& description, const std::function<void(Instance&)>& change, int dragId = -1);
  void addTour(ImportedTours tour);
  void findReference(Solver solver);

  State state_;
  std::weak_ptr<const Dataset> savedDataset_;
  QUndoStack undoStack_;
  QTimer debounceTimer_;
  std::optional<Reference> reference_;
  Tour referenceTour_;
  std::vector<ImportedTours> openedTours_;
  Job loadJob_;
  Job solveJob_;
};

}  // namespace tourlab::ui
