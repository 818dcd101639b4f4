#pragma once

#include <QAction>
#include <QComboBox>
#include <QLabel>

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "ui/inspect/encoder_view.h"
#include "ui/models/cities.h"
#include "ui/widgets/job_progress.h"
#include "ui/widgets/tour_canvas.h"

namespace tourlab::ui {

/// The card with the headline, the main canvas, a second canvas for the comparison model, and the controls
/// of what they show.
class CanvasPanel : public InspectorView {
  Q_OBJECT

 public:
  /// Its shortcuts work wherever the focus is inside `page`. Each of `buttonActions` has a button while it is
  /// enabled.
  CanvasPanel(QWidget* page, const Cities& cities, const EncoderView& encoder,
              const QList<QAction*>& buttonActions);

  std::array<TourCanvas*, 2> getCanvases() const { return {mainCanvas_, comparisonCanvas_}; }
  /// Sets each canvas's placeholder text. The second canvas is visible only if it has a note or a tour.
  void setNotes(const QString& mainNote, const QString& comparisonNote);
  void resetViewports();
  /// Shows the progress over the main canvas, which therefore keeps its size during a drag.
  void watchJob(Job& job) { progress_->watchJob(job); }
  const QList<QAction*>& getMenuActions() const { return menuActions_; }

  /// The object names of the overlays that are on.
  QStringList listOverlays() const;
  void setOverlays(const QStringList& names);

  std::vector<FigureView> listFigureViews() override;

 protected:
  void refresh() override;

 private:
  QAction* addOverlayAction(QWidget* page, const QString& name, const QString& text,
                            const QString& buttonText, Qt::Key key, const QString& description);
  void addViewActions(QWidget* page);
  void zoomToStep();
  TourScene makeBaseScene(const QString& note) const;
  TourScene makeMainScene() const;
  TourScene makeComparisonScene();
  QString formatCaption(const ModelTrace& traced, const std::string& decoding, double length,
                        const QString& attention) const;
  void updateHeadline();
  void updateViewBox();
  void updateSampledTours();

  const Cities& cities_;
  const EncoderView& encoder_;
  TourCanvas* mainCanvas_;
  TourCanvas* comparisonCanvas_;
  JobProgress* progress_;
  QLabel* score_;
  QLabel* explanation_;
  QLabel* provenance_;
  QComboBox* viewBox_;
  QAction* showNames_ = nullptr;
  QAction* showReference_ = nullptr;
  QAction* showSamples_ = nullptr;
  QAction* showCompletion_ = nullptr;
  QList<QAction*> menuActions_;
  QString mainNote_;
  QString comparisonNote_;
  int shownStep_ = 0;
  std::pair<std::shared_ptr<const ModelTrace>, int> lastComparisonRequest_;
  StepAttention comparisonAttention_;
  std::pair<std::shared_ptr<const ModelTrace>, int> lastSampleRequest_;
  std::vector<EdgeFrequency> sampledEdges_;
  Job samplingJob_;
};

}  // namespace tourlab::ui
