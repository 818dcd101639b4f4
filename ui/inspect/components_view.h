#pragma once

#include <QComboBox>

#include "ui/inspect/inspector_view.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

/// The principal components of the cities' vectors, as maps; with several models, a row for each.
class ComponentsView : public InspectorView {
  Q_OBJECT

 public:
  ComponentsView();
  bool isAvailable(const InspectorState& state) const override {
    return state.hasSteps() && !state.attention->tokens;
  }
  std::vector<FigureView> listFigureViews() override;

 protected:
  void refresh() override;

 private:
  struct Row {
    QString embedding;
    std::vector<PrincipalComponent> components;
  };
  void updateScenes();

  QComboBox* vectorSource_;
  TourGrid* maps_;
  std::vector<Row> rows_;
  std::tuple<std::shared_ptr<const ModelTrace>, std::shared_ptr<const ModelTrace>, int> lastRequest_;
  Job job_;
};

}  // namespace tourlab::ui
