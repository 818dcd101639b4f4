#pragma once

#include "ui/inspect/inspector_view.h"
#include "ui/widgets/heat_map.h"

namespace tourlab::ui {

/// The view on the canvas at every step, as a heat map of steps × cities.
class StepMapView : public InspectorView {
  Q_OBJECT

 public:
  StepMapView();

  Job& getJob() { return job_; }
  std::vector<FigureView> listFigureViews() override;

 protected:
  void refresh() override;

 private:
  HeatMap* map_;
  Tour order_;  // of the columns shown
  std::tuple<std::shared_ptr<const ModelTrace>, int, bool> lastRequest_;
  Job job_;
};

}  // namespace tourlab::ui
