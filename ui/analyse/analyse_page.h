#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QWidget>
#include <array>
#include <memory>
#include <optional>
#include <vector>
#include "core/analysis/analysis_results.h"
#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class AnalysisView;
class ModelPicker;

/// Measures one or two models, or a run's checkpoints, on the open dataset. Only the visible tab runs its
/// analysis.
class AnalysePage : public Page {
  Q_OBJECT

 public:
  AnalysePage(RunLibrary& library, Cities& cities, const SharedActions& shared);

  bool hasResults() const override;
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;
  PageState saveState() const override;
  void restoreState(const PageState& state) override;
  void setPresenting(bool isPresenting) override;
  QList<QAction*> getMenuActions() const override { return menuActions_; }
  std::vector<Job*> getJobs() override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  /// What a tab's results were computed from.
  struct Request {
    PageState state;
    std::weak_ptr<const Dataset> dataset;
  };

  AnalysisView& getCurrentView() const;
  bool usesCheckpoints() const;
  void createLayout(const SharedActions& shared);
  void updateControls();
  void startAnalysis();
  void generateSet();
  void inspectResult(std::size_t resultIndex, PageState state);

  Cities& cities_;
  ModelPicker* mainPicker_;
  ModelPicker* comparisonPicker_;
  QTabBar* tabs_;
  QCheckBox* overCheckpoints_;
  QComboBox* reference_;
  QStackedWidget* views_;
  QWidget* toolRows_;
  QAction* rerun_;
  QAction* generateSet_;
  QWidget* generateSetButton_ = nullptr;
  QList<QAction*> menuActions_;
  std::array<std::optional<Request>, kAnalysisNames.size()> requests_;
  QTimer debounceTimer_;
};

}  // namespace tourlab::ui
