#pragma once

#include <QCheckBox>
#include <QComboBox>

#include "ui/inspect/head_switch.h"
#include "ui/inspect/inspector_view.h"
#include "ui/widgets/heat_map.h"

namespace tourlab::ui {

/// One head of one encoder layer, as a heat map of cities × cities.
class EncoderView : public InspectorView {
  Q_OBJECT

 public:
  EncoderView();

  Job& getJob() { return job_; }
  bool isAvailable(const InspectorState& state) const override {
    return state.hasSteps() && state.traced->trace.getModel().getConfig().model.getEncoderLayerCount() > 0;
  }

  /// If "On the canvas" is checked, sets `scene.weights` to the attention of the marked city (or else the
  /// current one) and returns its title. Otherwise returns an empty string.
  QString applyWeightsToScene(TourScene& scene) const;
  /// The selected head's name as a component, such as `encoder2.3`, if it is on the canvas; otherwise empty.
  std::string getHeadOnCanvas() const { return onCanvas_->isChecked() ? getComponent() : std::string(); }
  /// Selects such a head, and shows it on the canvas. The view must be visible, with the model's state.
  void showHeadOnCanvas(const QString& component);

  /// The size of the largest instance whose encoder attention the window computes.
  static int getMaxCityCount(const Config& config);
  std::vector<FigureView> listFigureViews() override;

 signals:
  void weightsChanged();

 protected:
  void refresh() override;
  void hideEvent(QHideEvent* event) override;

 private:
  std::string getComponent() const;
  void requestAttention();
  void showNote(const QString& note);

  QComboBox* layer_;
  QComboBox* head_;
  QCheckBox* onCanvas_;
  HeatMap* map_;
  HeadSwitch* switch_;
  Tour order_;  // of the rows and columns shown
  std::vector<float> weights_;
  QString title_;
  std::tuple<std::shared_ptr<const ModelTrace>, int, int, bool> lastRequest_;
  Job job_;
};

}  // namespace tourlab::ui
