#pragma once

#include <QLabel>

#include <memory>
#include <vector>

#include "ui/inspect/inspector_view.h"
#include "ui/inspect/step_player.h"
#include "ui/inspect/step_scrubber.h"

namespace tourlab::ui {

/// The card that selects the step: the playback controls, and the scrubber with the regret, the entropy and
/// the critic's estimate.
class TimelineView : public InspectorView {
  Q_OBJECT

 public:
  /// Its shortcuts work wherever the focus is inside `page`.
  explicit TimelineView(QWidget* page);

  /// The complete tour is the step equal to the city count.
  int getStep() const { return scrubber_->value(); }
  void setStep(int step) { scrubber_->setValue(step); }
  bool showsWholeTour() const { return getStep() == scrubber_->maximum(); }
  void showWholeTour() { setStep(scrubber_->maximum()); }
  /// Keeps the complete tour selected if it was. It does not emit `stepChanged`.
  void setCityCount(int cityCount);
  void setPlaying(bool isPlaying) { player_->setPlaying(isPlaying); }

  QList<QAction*> getMenuActions() const { return player_->getMenuActions() + QList<QAction*>{worstStep_}; }
  std::vector<FigureView> listFigureViews() override;

 signals:
  void stepChanged();

 protected:
  void refresh() override;

 private:
  void requestCriticLane();
  void updateLanes();

  StepScrubber* scrubber_;
  StepPlayer* player_;
  QAction* worstStep_;
  QLabel* regretLabel_;
  std::shared_ptr<const ModelTrace> traced_;
  std::shared_ptr<const Regret> regret_;
  std::vector<double> criticEstimates_;
  Job criticJob_;
};

}  // namespace tourlab::ui
