#pragma once

#include <QMenu>
#include <QVariantMap>

#include <array>
#include <string_view>
#include "core/formats/result_table.h"
#include "core/problem/instance.h"
#include "ui/graphics/encoding.h"

class QToolButton;

namespace tourlab::ui {

class Job;

/// The settings key of the paths that were opened last, newest first.
inline constexpr const char* kRecentPathsKey = "recentFiles";

/// A file that a page can save. `write` holds copies of all it needs, and runs in the background.
struct FileExport {
  static FileExport fromCsv(const QString& label, const QString& name, Figure::CsvProducer csv);
  /// The file's extension selects LaTeX, Markdown or CSV. A non-empty `csv` replaces the table's CSV.
  static FileExport fromTable(const QString& label, const ResultTable& table, std::string csv = {});
  static FileExport fromTour(const QString& name, const std::shared_ptr<const Instance>& instance,
                             const Tour& tour, const std::string& method);

  QString label;
  QString suggestedName;
  QString filter;
  FileWriter write;
};

/// A figure that a page offers; see `listPageFigures`. The page must outlive it.
struct ExportableFigure {
  QString label;
  const QWidget* view;  ///< its context menu offers the figure; may be null
  std::optional<Figure> figure;
  /// Without `figure`, it builds one on any thread. Only the GUI thread may call the function that it
  /// returns.
  std::function<std::function<Figure()>(const ExecutionContext&)> build = {};
};

/// The actions that pages show as buttons, and that the main window handles.
struct SharedActions {
  QAction* open;
  QAction* generate;
  QAction* exportFigure;
  QAction* exportData;
  QAction* exportAll;
  QAction* saveTour;
  QAction* importTours;
  QAction* importTourDirectory;
  QAction* importModel;

  /// The "Export" button at a page's top right, with the object name `objectNamePrefix`Export.
  QToolButton* makeExportButton(const QString& objectNamePrefix) const;
};

/// In the order of the mode bar.
enum class PageId : std::uint8_t { Start, Train, Inspect, Compare, Sweep, Analyse };
inline constexpr auto kPageNames =
    std::to_array<std::string_view>({"start", "train", "inspect", "compare", "sweep", "analyse"});

/// What a page shows, as values that QSettings can store. A page ignores keys that it does not know, and
/// keeps its current value for a key that is absent.
using PageState = QVariantMap;

/// The keys with which pages lead to each other.
namespace state_key {
inline constexpr const char* kRun = "run";                ///< Train: the run's directory
inline constexpr const char* kModel = "model";            ///< Inspect: a path or a bundled model's name
inline constexpr const char* kCheckpoint = "checkpoint";  ///< the step of that model's run, or -1
inline constexpr const char* kComparisonModel = "comparisonModel";
inline constexpr const char* kComparisonCheckpoint = "comparisonCheckpoint";
inline constexpr const char* kModels = "models";      ///< Compare: a list of models
inline constexpr const char* kInstance = "instance";  ///< Inspect: an index into the open dataset
inline constexpr const char* kStep = "step";          ///< Inspect: the decoding step
inline constexpr const char* kPlay = "play";          ///< Inspect: true starts the playback
inline constexpr const char* kForced = "forced";  ///< Inspect: the 0-based cities that the tour begins with
inline constexpr const char* kDisabled = "disabled";  ///< Inspect: the names of disabled components
inline constexpr const char* kHead = "head";          ///< Inspect: the component whose attention to show
inline constexpr const char* kTab = "tab";            ///< the name of a tab of the page
inline constexpr const char* kSweep = "sweep";        ///< Sweep: the sweep's directory
}  // namespace state_key

/// One mode of the window.
class Page : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  /// Whether there is anything to export.
  virtual bool hasResults() const = 0;
  virtual bool hasFigure() const { return hasResults(); }
  virtual bool hasTour() const { return false; }
  /// Only while the page has them. The main one comes first.
  virtual std::vector<ExportableFigure> getFigures() = 0;
  virtual std::vector<FileExport> getTableExports() const = 0;
  virtual FileExport getTourExport() const { return {}; }
  /// The run or sweep that it shows, if any.
  virtual std::filesystem::path getDirectory() const { return {}; }

  /// For Back, Forward and the next launch.
  virtual PageState saveState() const { return {}; }
  /// For a saved view: it adds the settings that Back and Forward leave alone.
  virtual PageState saveViewState() const { return saveState(); }
  /// Hides or restores the page's side panels and tool rows.
  virtual void setPresenting(bool /*isPresenting*/) {}
  /// Moves by `offset` steps, if the page has steps.
  virtual void advanceStep(int /*offset*/) {}
  /// Called after the page has become the current one. The files that `state` names may no longer exist.
  virtual void restoreState(const PageState& /*state*/) {}
  /// The entries of the page's own menu, in which a null pointer is a separator.
  virtual QList<QAction*> getMenuActions() const { return {}; }
  /// The long-running jobs, in the status bar's order of priority.
  virtual std::vector<Job*> getJobs() { return {}; }

 signals:
  /// Asks the window to record the current location for Back, show `page`, and restore `state` in it.
  void navigationRequested(tourlab::ui::PageId page, const tourlab::ui::PageState& state);
  void resultsChanged();
  /// Emitted before a context menu opens, so that the exports of `view` can be added to it.
  void menuOpening(QMenu* menu, QWidget* view);
  void failed(const QString& message);
};

}  // namespace tourlab::ui
