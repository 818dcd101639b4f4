#pragma once

#include "ui/models/job.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// The directory of the file that was last opened or saved.
QString getLastDirectory();
void setLastDirectory(const QString& directory);

/// Exports the current page's figures, tables and tours to files, a directory or the clipboard.
class Exporter : public QObject {
  Q_OBJECT

 public:
  Exporter(const SharedActions& shared, QWidget* window);

  void setPage(Page* page);
  Job& getSaveJob() { return saveJob_; }
  /// Adds an entry for each of the page's tables.
  void addTableActions(QMenu* menu);
  /// Adds an entry for each figure of the view that contains `widget`, and then for each table.
  void addExportActions(QMenu* menu, const QWidget* widget);

  /// Returns an empty string if the user cancels. Replacing a file needs confirmation.
  QString askSavePath(const QString& suggestedName, const QString& filter, QWidget* parent = nullptr,
                      const QString& title = tr("Save"));
  void saveExport(const FileExport& file);

 signals:
  void messagePosted(const QString& message);
  void failed(const QString& message);

 private:
  void openDialog(std::vector<ExportableFigure> figures, std::size_t selected);
  /// Calls `use` with the figure, after building it in the background if necessary.
  void resolveFigure(const ExportableFigure& exportable, const std::function<void(const Figure&)>& use);
  /// Returns false if the user cancels or rendering fails.
  bool saveFigure(const Figure& figure, const FigureStyle& style, QWidget* dialog);
  bool copyFigure(const Figure& figure, const FigureStyle& style);
  void exportAll();
  bool confirmOverwrite(const QString& directory, QWidget* parent) const;
  void startWriter(const QString& path, const FileWriter& writer);
  /// Emits `failed` and returns false if the function throws.
  bool runAndReportErrors(const std::function<void()>& action);

  SharedActions shared_;
  QWidget* window_;
  Page* page_ = nullptr;
  Job saveJob_;
};

}  // namespace tourlab::ui
