#pragma once

#include <QAbstractButton>
#include <QTreeWidget>

#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class Card;

/// The first page: the four ways to begin, the lessons, and the recent runs and files.
class StartPage : public Page {
  Q_OBJECT

 public:
  StartPage(RunLibrary& library, const SharedActions& shared);

  bool hasResults() const override { return false; }
  std::vector<ExportableFigure> getFigures() override { return {}; }
  std::vector<FileExport> getTableExports() const override { return {}; }

 signals:
  /// A file, run, sweep or lesson to open.
  void pathRequested(const QString& path);
  void manualRequested();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QLayout* makeTiles(const SharedActions& shared);
  Card* makeLessonCard();
  void openThesisStudy();
  void listRecentWork();

  RunLibrary& library_;
  QTreeWidget* recent_;
  QAbstractButton* firstTile_ = nullptr;
  Job studyJob_;
};

}  // namespace tourlab::ui
