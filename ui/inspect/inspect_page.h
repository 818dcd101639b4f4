#pragma once

#include <QSplitter>

#include <memory>
#include <vector>

#include "ui/inspect/inspector_view.h"
#include "ui/models/regret_analysis.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class AttentionPanel;
class CanvasPanel;
class ModelPicker;
class RankingView;
class ReconstructionView;
class TimelineView;
class WhatIfController;

/// Steps through a policy's greedy tour of the open instance, and reconstructs it. It owns the
/// `InspectorState` that all the views draw, and they signal what the user hovers over or selects.
class InspectPage : public Page {
  Q_OBJECT

 public:
  InspectPage(RunLibrary& library, Cities& cities, const SharedActions& shared);
  ~InspectPage() override;

  /// For the Edit menu.
  QAction* getDrawAction() const;
  QAction* getAddCitiesAction() const;

  bool hasResults() const override { return state_.traced != nullptr; }
  bool hasTour() const override { return hasResults(); }
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;
  FileExport getTourExport() const override;
  PageState saveState() const override;
  /// Besides the keys of `saveState`, a true "play" starts the playback once there is a tour. A state that
  /// names a model or an instance, but no forced cities or disabled components, clears those.
  void restoreState(const PageState& state) override;
  PageState saveViewState() const override;
  void setPresenting(bool isPresenting) override;
  void advanceStep(int offset) override;
  QList<QAction*> getMenuActions() const override { return menuActions_; }
  std::vector<Job*> getJobs() override;

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void createLayout(const SharedActions& shared);
  QList<QAction*> createMenuActions();
  void connectView(InspectorView* view);
  void connectModels(RunLibrary& library);
  void onCitiesChanged();
  void requestMainTrace();
  void requestComparisonTrace();
  void onTracesChanged();
  void onStepChanged();
  void toggleComponent(const std::string& component, bool isDisabled);
  void showRequestedHead();
  void toggleReconstruction();
  void onReconstructionChanged();
  void setHighlight(Highlight mark);
  void selectCity(int city);
  void selectView(int view);
  void updateViews();
  void updateViewVisibility();
  QString getExportName() const;

  Cities& cities_;
  InspectorState state_;
  Highlight hovered_;
  int selected_ = kNoCity;
  bool isPlaybackRequested_ = false;
  bool isPresenting_ = false;
  std::optional<QString> requestedHead_;  // shown once its model has been traced
  bool advancesAfterTrace_ = false;       // after the user has predicted a city
  std::shared_ptr<const Projection> projection_;
  WhatIfController* whatIf_;
  QAction* compare_;
  QAction* decodeAgain_;
  QAction* reconstruct_;
  QAction* discardReconstruction_;
  QAction* forceSameTour_;
  QAction* enableComponents_;
  QAction* predict_;
  QList<QAction*> menuActions_;
  ModelPicker* mainPicker_;
  ModelPicker* comparisonPicker_;
  AttentionPanel* attentionPanel_;
  RankingView* ranking_;
  ReconstructionView* reconstructionView_;
  TimelineView* timeline_;
  CanvasPanel* canvasPanel_;
  QSplitter* sideColumn_ = nullptr;
  QWidget* toolRows_ = nullptr;
  std::vector<InspectorView*> views_;
  Inspection mainInspection_;
  Inspection comparisonInspection_;
  RegretAnalysis regret_;
  Reconstruction reconstruction_;
};

}  // namespace tourlab::ui
