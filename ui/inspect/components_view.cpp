#include "ui/inspect/components_view.h"

#include <QBoxLayout>

#include "core/neural/learner.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

enum VectorSource : std::uint8_t { Embedded, Encoded, AllEmbeddings };

std::vector<Trace> traceUntrainedEmbeddings(const Instance& instance, const ExecutionContext& context) {
  std::vector<Trace> traces;
  for (const std::string_view embedding : findParameter("embedding").field.choices) {
    const Config config = makeConfig({{"embedding", std::string(embedding)}, {"rnn-layers", "0"}});
    traces.emplace_back(Learner(config).getSnapshot(), instance, Tour(), context);
  }
  return traces;
}

}  // namespace

ComponentsView::ComponentsView()
    : vectorSource_(
          makeComboBox("componentStage", tr("Vectors"),
                       {tr("Principal components of the embedding"),
                        tr("Principal components after the encoder"), tr("The four embeddings, untrained")})),
      maps_(setWidgetNames(new TourGrid({}), "componentMaps", tr("Principal components over the cities"))) {
  maps_->setToolTip(
      tr("Each map is one direction in which the cities' vectors differ, from blue to orange, "
         "with its fraction of their variance. A map of the coordinates alone has two, and they are smooth. "
         "A wide kernel also reads the neighbours in the list, which shows as speckle."));
  vectorSource_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setTextStyle(maps_, TextRole::Caption);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kTiny);
  layout->addWidget(vectorSource_);
  layout->addWidget(maps_);
  connect(vectorSource_, &QComboBox::currentIndexChanged, this, &ComponentsView::refresh);
  connect(maps_, &TourGrid::cityHovered, this, [this](int city) { emit highlightChanged({city}); });
  connect(&job_, &Job::failed, maps_, &TourGrid::setEmptyNote);
}

void ComponentsView::refresh() {
  const decltype(lastRequest_) request{getState().traced, getState().comparisonTrace,
                                       vectorSource_->currentIndex()};
  if (std::exchange(lastRequest_, request) != request) {
    const auto compute = [request](const ExecutionContext& context) {
      const auto& [first, second, vectors] = request;
      std::vector<Trace> traces;
      for (const auto& traced : {first, second}) {
        if (traced && !traced->trace.getModel().getConfig().model.isStepEncoder())
          traces.push_back(traced->trace);
      }
      if (first && vectors == AllEmbeddings) traces = traceUntrainedEmbeddings(*first->instance, context);
      std::vector<Row> rows;
      rows.reserve(traces.size());
      for (const Trace& trace : traces) {
        rows.push_back({toQString(findParameter("embedding").formatValue(trace.getModel().getConfig())),
                        trace.computeComponents(vectors == Encoded, kComponentCount)});
      }
      return rows;
    };
    job_.startThrottled(tr("Finding the components"), compute, [this](std::vector<Row> rows) {
      rows_ = std::move(rows);
      updateScenes();
    });
  }
  updateScenes();
}

void ComponentsView::updateScenes() {
  std::vector<TourScene> scenes;
  for (const auto& [embedding, components] : rows_) {
    if (components.front().scores.size() != getState().cities.points.size()) continue;
    std::vector<TourScene> row = makeComponentScenes(getState().cities, components);
    row.front().caption = rows_.size() > 1 ? embedding : embedding + ' ' + row.front().caption;
    scenes.insert(scenes.end(), row.begin(), row.end());
  }
  for (TourScene& scene : scenes) scene.highlightedCity = getState().highlight.city;
  maps_->setScenes(std::move(scenes), -1, rows_.size() > 1 ? kComponentCount : 0);
}

std::vector<FigureView> ComponentsView::listFigureViews() {
  if (maps_->getScenes().empty()) return {};
  return {{"components", this,
           makeSceneFigure({}, vectorSource_->currentText(), maps_->getScenes(), maps_->getColumnCount())}};
}

}  // namespace tourlab::ui
