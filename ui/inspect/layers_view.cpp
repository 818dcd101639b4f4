#include "ui/inspect/layers_view.h"

#include <QBoxLayout>

#include <algorithm>
#include <utility>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

LayersView::LayersView()
    : map_(setWidgetNames(new HeatMap, "layerMap", tr("Weights by layer, head and token"))) {
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)->addWidget(map_);
  connect(map_, &HeatMap::hovered, this, [this](int /*row*/, int column) {
    const Tour cities = listColumnCities();
    emit highlightChanged({column >= 0 && column < std::ssize(cities) ? cities[column] : kNoCity});
  });
  connect(map_, &HeatMap::clicked, this, [this](int row) { emit viewSelected(row + 1); });
}

Tour LayersView::listColumnCities() const {
  const std::optional<StepTokens>& tokens = getState().attention->tokens;
  if (!tokens) return {};
  Tour cities{tokens->currentCity, tokens->destinationCity};
  cities.insert(cities.end(), tokens->nearCities.begin(), tokens->nearCities.end());
  return cities;
}

void LayersView::refresh() {
  const InspectorState& state = getState();
  if (std::exchange(shownAttention_, state.attention) != state.attention)
    map_->setWeights(state.attention->tokens ? makeLayerMap(*state.traced, *state.attention) : WeightMap());
  const Tour cities = listColumnCities();
  const auto marked = std::ranges::find(cities, state.highlight.city);
  map_->setMarks(
      {.currentRow = state.viewIndex - 1,
       .column = marked == cities.end() ? HeatMap::kNone : static_cast<int>(marked - cities.begin())});
}

std::vector<FigureView> LayersView::listFigureViews() {
  if (getState().step == 0) return {};
  return {{"layers", this, {}, {{{"--step", std::to_string(getState().step)}}}}};
}

}  // namespace tourlab::ui
