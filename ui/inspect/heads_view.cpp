#include "ui/inspect/heads_view.h"

#include <QBoxLayout>

#include <algorithm>
#include <utility>

#include "core/neural/ablation.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

HeadsView::HeadsView()
    : layerLabel_(makePlainLabel("headLayerLabel", tr("Layer"))),
      layer_(setWidgetNames(new QSlider(Qt::Horizontal), "headLayer", tr("Layer"))),
      maps_(setWidgetNames(new TourGrid({}), "headMaps", tr("Each glimpse or head"))),
      switch_(new HeadSwitch("disableHead", this)) {
  setTextStyle(maps_, TextRole::Caption);
  layer_->setPageStep(1);
  auto* layerRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  layerRow->addWidget(layerLabel_);
  layerRow->addWidget(layer_, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  layout->addLayout(layerRow);
  layout->addWidget(maps_, 1);
  layout->addWidget(switch_);
  connect(switch_, &HeadSwitch::captionsChanged, this, &HeadsView::refresh);
  connect(layer_, &QSlider::valueChanged, this, &HeadsView::onLayerChanged);
  connect(maps_, &TourGrid::sceneClicked, this, [this](int index) {
    emit viewSelected(views_[index] == getState().viewIndex ? 0 : views_[index]);
  });
  connect(maps_, &TourGrid::cityHovered, this, [this](int city) { emit highlightChanged({city}); });
}

// The canvas keeps its head when the layer changes.
void HeadsView::onLayerChanged() {
  const InspectorState& state = getState();
  if (state.viewIndex == 0) {
    refresh();
  } else {
    emit viewSelected(listHeadViews(*state.attention, layer_->value()).at(state.getView().head - 1));
  }
}

void HeadsView::refresh() {
  const InspectorState& state = getState();
  const bool hasLayers = state.attention->tokens.has_value();
  layerLabel_->setVisible(hasLayers);
  layer_->setVisible(hasLayers);
  if (hasLayers) {
    const QSignalBlocker blocker(layer_);
    const int layerCount = countLayers(*state.attention);
    if (layer_->maximum() != layerCount) {
      layer_->setRange(1, layerCount);
      layer_->setValue(layerCount);
    }
    if (state.viewIndex > 0) layer_->setValue(1 + (state.viewIndex - 1) / state.attention->views.back().head);
    const QString pattern = tr("Layer %1 of %2");
    layerLabel_->setText(pattern.arg(layer_->value()).arg(layerCount));
    layerLabel_->setMinimumWidth(fontMetrics().horizontalAdvance(pattern.arg(layerCount).arg(layerCount)) +
                                 spacing::kTiny);
  }
  views_ = state.step > 0 ? listHeadViews(*state.attention, layer_->value()) : std::vector<int>();
  std::vector<TourScene> scenes;
  if (!views_.empty())
    scenes = makeHeadScenes(state.cities, state.traced->getTour(), state.step, *state.attention, views_);
  const auto getComponent = [&](int view) {
    return formatComponent(state.attention->views[view].name, state.attention->views[view].head);
  };
  switch_->showHead(state,
                    state.viewIndex > 0 && state.hasSteps() ? getComponent(state.viewIndex) : std::string());
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    scenes[i].highlightedCity = state.highlight.city;
    scenes[i].caption +=
        '\n' + switch_->getCaption(state, getComponent(views_[i])).section(" neighbour", 0, 0);
  }
  const auto selected = std::ranges::find(views_, state.viewIndex);
  maps_->setScenes(std::move(scenes),
                   selected == views_.end() ? -1 : static_cast<int>(selected - views_.begin()));
}

std::vector<FigureView> HeadsView::listFigureViews() {
  if (maps_->getScenes().empty()) return {};
  FigureOptions options{{{"--step", std::to_string(getState().step)}}};
  if (getState().attention->tokens) options.values["--layer"] = std::to_string(layer_->value());
  return {{"heads", this, {}, options}};
}

}  // namespace tourlab::ui
