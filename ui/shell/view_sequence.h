#pragma once

#include <QStackedWidget>
#include <memory>
#include <optional>
#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/shell/exporter.h"
#include "ui/views/view_bar.h"

namespace tourlab::ui {

/// Saves the current page as a view, and opens and moves through the views of a `.tourlab` file.
class ViewSequence : public QObject {
  Q_OBJECT

 public:
  /// `pages` holds a `Page` for each `PageId`.
  ViewSequence(RunLibrary& library, Cities& cities, Exporter& exporter, QStackedWidget* pages);

  ViewBar* getBar() const { return bar_; }
  Job& getJob() { return job_; }
  QList<QAction*> getFileActions() const { return {save_, append_}; }
  QList<QAction*> getNavigationActions() const { return {previous_, next_}; }

  void openFile(const QString& path);
  bool hasSeveralViews() const { return file_ && file_->views.size() > 1; }
  bool showsNotes() const;
  /// Does nothing beyond either end.
  void advanceView(int offset);

 signals:
  /// Precedes the first view of a file.
  void fileOpening();
  void locationRequested(tourlab::ui::PageId page, const tourlab::ui::PageState& state);
  /// Precedes the restoration of a view.
  void viewOpening();
  /// Precedes the change of the bar, so that the window can free its height first.
  void notesChanged();
  void fileSaved(const QString& path);
  void failed(const QString& message);

 private:
  void showView(std::size_t index);
  void restoreView(const ResolvedView& resolved);
  /// Asks for the notes; nullopt if the user cancels.
  std::optional<SavedView> captureView() const;
  void saveView(bool isAppending);
  void updateActions();
  void updateNotes();

  RunLibrary& library_;
  Cities& cities_;
  Exporter& exporter_;
  QStackedWidget* pages_;
  QAction* save_;
  QAction* append_;
  QAction* previous_;
  QAction* next_;
  ViewBar* bar_ = nullptr;
  std::shared_ptr<const ViewFile> file_;
  std::size_t index_ = 0;
  QString writablePath_;  // the file that was last saved or opened, unless that is a lesson
  Job job_;
  Job saveJob_;
};

}  // namespace tourlab::ui
