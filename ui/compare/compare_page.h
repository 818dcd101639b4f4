#pragma once

#include <QStackedWidget>
#include <QTabBar>

#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class CurvesView;
class MethodPicker;
class MethodsView;
class GeneralisationView;

/// The Compare page: methods on the current instances, their generalisation, and runs' learning curves.
class ComparePage : public Page {
  Q_OBJECT

 public:
  ComparePage(RunLibrary& library, Cities& cities, const SharedActions& shared);

  /// The learning curves use the window's list of runs in place of the page's own panel.
  bool showsCurves() const;

  std::vector<Job*> getJobs() override;
  QList<QAction*> getMenuActions() const override;
  PageState saveState() const override;
  void restoreState(const PageState& state) override;

  PageState saveViewState() const override;
  void setPresenting(bool isPresenting) override;

  bool hasResults() const override { return getCurrentView()->hasResults(); }
  bool hasFigure() const override { return getCurrentView()->hasFigure(); }
  bool hasTour() const override { return getCurrentView()->hasTour(); }
  std::vector<ExportableFigure> getFigures() override { return getCurrentView()->getFigures(); }
  std::vector<FileExport> getTableExports() const override { return getCurrentView()->getTableExports(); }
  FileExport getTourExport() const override { return getCurrentView()->getTourExport(); }

 private:
  Page* getCurrentView() const { return static_cast<Page*>(views_->currentWidget()); }
  void startComparison();

  MethodPicker* picker_;
  MethodsView* methods_;
  GeneralisationView* generalisation_;
  CurvesView* curves_;
  QTabBar* tabs_;
  QStackedWidget* views_;
  QAction* run_;
  QList<QAction*> viewActions_;
  bool isPresenting_ = false;
};

}  // namespace tourlab::ui
