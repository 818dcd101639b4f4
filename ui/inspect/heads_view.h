#pragma once

#include <QLabel>
#include <QSlider>

#include <vector>

#include "ui/inspect/head_switch.h"
#include "ui/inspect/inspector_view.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

/// Each glimpse or head as a small map; for a step encoder, each head of one layer as a token diagram. A
/// click selects one for the canvas, and a second click returns to the output probabilities.
class HeadsView : public InspectorView {
  Q_OBJECT

 public:
  HeadsView();
  bool isAvailable(const InspectorState& state) const override {
    return state.step > 0 && state.attention->views.size() > 1;
  }
  std::vector<FigureView> listFigureViews() override;

 protected:
  void refresh() override;

 private:
  void onLayerChanged();

  QLabel* layerLabel_;
  QSlider* layer_;
  TourGrid* maps_;
  HeadSwitch* switch_;
  std::vector<int> views_;  // of the maps
};

}  // namespace tourlab::ui
