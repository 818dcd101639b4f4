#pragma once

#include <memory>

#include "ui/inspect/inspector_view.h"
#include "ui/widgets/heat_map.h"

namespace tourlab::ui {

/// A step encoder's attention at one step, as a heat map of every layer and head × the tokens.
class LayersView : public InspectorView {
  Q_OBJECT

 public:
  LayersView();
  bool isAvailable(const InspectorState& state) const override {
    return state.step > 0 && state.attention->tokens;
  }
  std::vector<FigureView> listFigureViews() override;

 protected:
  void refresh() override;

 private:
  /// The city of each column before the cells, as far as there is one.
  Tour listColumnCities() const;

  HeatMap* map_;
  std::shared_ptr<const StepAttention> shownAttention_;
};

}  // namespace tourlab::ui
