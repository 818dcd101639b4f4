#pragma once

#include <QMenu>

#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/shell/exporter.h"
#include "ui/shell/model_importer.h"
#include "ui/widgets/page.h"

class QMimeData;

namespace tourlab::ui {

/// The settings key of the workspace directory; absent until the user chooses one.
inline constexpr const char* kWorkspaceKey = "workspace";

/// The actions that open, paste and save cities, and the exporter's actions.
class FileMenu : public QMenu {
  Q_OBJECT

 public:
  FileMenu(RunLibrary& library, Cities& cities, QWidget* window);

  const SharedActions& getSharedActions() const { return sharedActions_; }
  Exporter& getExporter() { return *exporter_; }

  Job& getImportJob() { return importer_->getJob(); }
  /// Inserts `actions` after those that save cities.
  void addSaveActions(const QList<QAction*>& actions);

  /// Opens any supported file, or the directory of a run, a sweep or a suite.
  void openPath(const QString& path);
  /// Several paths open as one suite.
  void openPaths(const QStringList& paths);
  void addRecentPath(const QString& path);
  /// Opens a dropped or pasted file, or pasted text.
  void openMimeData(const QMimeData& content);

  /// Prompts for a path and writes the file synchronously. Returns false on cancellation or failure.
  bool saveCities();

 signals:
  void runRequested(const std::filesystem::path& run);
  void sweepRequested(const std::filesystem::path& sweep);
  void modelRequested();
  void viewRequested(const QString& path);
  void failed(const QString& message);

 private:
  void showImportDialog(const ImportRequest& request);
  void saveTestSet();
  void addImportActions();
  void updateRecentMenu();

  RunLibrary& library_;
  Cities& cities_;
  SharedActions sharedActions_;
  Exporter* exporter_;
  ModelImporter* importer_;
  QMenu* recentMenu_;
  QAction* lastSeparator_ = nullptr;
};

}  // namespace tourlab::ui
