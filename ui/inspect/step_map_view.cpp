#include "ui/inspect/step_map_view.h"

#include <QBoxLayout>

#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

QString getPendingNote() { return StepMapView::tr("Computing each step's weights…"); }

}  // namespace

StepMapView::StepMapView() : map_(setWidgetNames(new HeatMap, "stepMap", tr("Weights by step and city"))) {
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)->addWidget(map_);
  connect(&job_, &Job::failed, map_, &HeatMap::setNote);
  // A job is idle just before it delivers, so the check is queued.
  connect(
      &job_, &Job::busyChanged, this,
      [this] {
        if (!job_.isBusy() && map_->getNote() == getPendingNote())
          map_->setNote(tr("The heat map was cancelled."));
      },
      Qt::QueuedConnection);
  connect(map_, &HeatMap::hovered, this, [this](int row, int column) {
    emit highlightChanged(row == HeatMap::kNone ? Highlight() : Highlight{order_.at(column), row + 1});
  });
  connect(map_, &HeatMap::clicked, this, [this](int row) { emit stepSelected(row + 1); });
}

void StepMapView::refresh() {
  const InspectorState& state = getState();
  const decltype(lastRequest_) request{state.traced, state.viewIndex, state.inTourOrder};
  const bool isNew = std::exchange(lastRequest_, request) != request;
  if (!state.hasSteps()) {
    job_.cancel();
    map_->setNote(state.cities.points.size() < 2 ? tr("The attention appears here once there are two cities.")
                                                 : QString());
    return;
  }
  map_->setMarks({state.step - 1, state.highlight.step - 1, state.findIndex(state.highlight.city)});
  if (!isNew) return;
  if (map_->getGrid().getColumnCount() != state.traced->instance->cityCount) {
    job_.cancel();
    map_->setNote(getPendingNote());
  }
  const std::size_t view = getTraceViewIndex(state.viewIndex, state.attention->views.size());
  const QString title =
      state.viewIndex == 0 ? tr("city") : tr("city (%1)").arg(getViewTitle(state.getView()).toLower());
  job_.startThrottled(
      tr("Drawing the heat map"),
      [traced = state.traced, view, order = state.getCityOrder()](const ExecutionContext& context) {
        return computeStepGrid(traced->trace, view, order, context);
      },
      [this, title, instance = state.traced->instance, order = state.getCityOrder()](WeightGrid grid) {
        order_ = order;
        WeightMap weights = WeightMap::fromStepGrid(std::move(grid), instance, order);
        weights.columns.title = title;
        map_->setWeights(std::move(weights));
      });
}

std::vector<FigureView> StepMapView::listFigureViews() {
  if (map_->getGrid().getCells().empty()) return {};
  return {{"step-map", this, map_->getWeights().makeFigure({}, formatTraceLabel(*getState().traced))}};
}

}  // namespace tourlab::ui
