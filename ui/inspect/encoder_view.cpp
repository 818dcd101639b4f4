#include "ui/inspect/encoder_view.h"

#include <QBoxLayout>

#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// All heads of a layer are computed together; this limit keeps them within 256 MiB.
constexpr std::int64_t kMaxWeights = std::int64_t{1} << 25;

void setNumberedItems(QComboBox* box, const QString& pattern, std::int64_t count) {
  const QSignalBlocker blocker(box);
  while (box->count() > count) box->removeItem(box->count() - 1);
  while (box->count() < count) box->addItem(pattern.arg(box->count() + 1));
}

}  // namespace

EncoderView::EncoderView()
    : layer_(makeComboBox("encoderLayer", tr("Encoder layer"))),
      head_(makeComboBox("encoderHead", tr("Encoder head"))),
      onCanvas_(makeCheckBox("encoderOnCanvas", tr("On the canvas"),
                             tr("Shows what the marked city, or else the current one, attends to."))),
      map_(setWidgetNames(new HeatMap, "encoderMap", tr("The encoder's attention between cities"))),
      switch_(new HeadSwitch("disableEncoderHead", this)) {
  auto* controls = new QHBoxLayout;
  for (QComboBox* box : {layer_, head_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    controls->addWidget(box);
    connect(box, &QComboBox::currentIndexChanged, this, &EncoderView::refresh);
  }
  controls->addWidget(onCanvas_, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kTiny);
  layout->addLayout(controls);
  layout->addWidget(map_, 1);
  layout->addWidget(switch_);
  connect(switch_, &HeadSwitch::captionsChanged, this, &EncoderView::refresh);

  connect(onCanvas_, &QCheckBox::toggled, this, &EncoderView::weightsChanged);
  connect(&job_, &Job::failed, this, &EncoderView::showNote);
  connect(map_, &HeatMap::hovered, this, [this](int row) {
    emit highlightChanged(row == HeatMap::kNone ? Highlight() : Highlight{order_.at(row)});
  });
  connect(map_, &HeatMap::clicked, this, [this](int row) {
    emit citySelected(order_.at(row));
    onCanvas_->setChecked(true);
  });
}

int EncoderView::getMaxCityCount(const Config& config) {
  return static_cast<int>(std::sqrt(kMaxWeights / config.model.heads));
}

void EncoderView::showNote(const QString& note) {
  job_.cancel();
  weights_ = {};
  map_->setNote(note);
}

void EncoderView::hideEvent(QHideEvent* /*event*/) { onCanvas_->setChecked(false); }

void EncoderView::refresh() {
  const InspectorState& state = getState();
  if (state.traced) {
    const Config& config = state.traced->trace.getModel().getConfig();
    setNumberedItems(layer_, tr("Layer %1"), config.model.getEncoderLayerCount());
    setNumberedItems(head_, tr("Head %1"), config.model.getEncoderLayerCount() > 0 ? config.model.heads : 0);
    const int marked = state.findIndex(state.highlight.city);
    map_->setMarks(
        {state.step > 0 ? state.findIndex(state.traced->getTour()[state.step - 1]) : HeatMap::kNone, marked,
         marked});
  }
  for (QWidget* control : std::initializer_list<QWidget*>{layer_, head_, onCanvas_})
    control->setVisible(state.traced && layer_->count() > 0);
  switch_->showHead(state, getComponent());
  const decltype(lastRequest_) request{state.traced, layer_->currentIndex(), head_->currentIndex(),
                                       state.inTourOrder};
  if (std::exchange(lastRequest_, request) != request) requestAttention();
}

std::string EncoderView::getComponent() const {
  return layer_->count() == 0
             ? std::string()
             : fmt::format("encoder{}.{}", layer_->currentIndex() + 1, head_->currentIndex() + 1);
}

void EncoderView::showHeadOnCanvas(const QString& component) {
  const QStringList numbers = QString(component).remove("encoder").split('.');
  layer_->setCurrentIndex(std::clamp(numbers.front().toInt(), 1, std::max(1, layer_->count())) - 1);
  head_->setCurrentIndex(std::clamp(numbers.value(1).toInt(), 1, std::max(1, head_->count())) - 1);
  onCanvas_->setChecked(true);
}

void EncoderView::requestAttention() {
  const std::shared_ptr<const ModelTrace> traced = getState().traced;
  if (!traced || layer_->count() == 0) {
    showNote({});
    return;
  }
  const int cityCount = traced->instance->cityCount;
  if (const int maxCityCount = getMaxCityCount(traced->trace.getModel().getConfig());
      cityCount > maxCityCount) {
    showNote(tr("The encoder's attention is shown for up to %1 cities.").arg(formatCount(maxCityCount)));
    return;
  }
  if (map_->getGrid().getRowCount() != cityCount) showNote(tr("Encoding…"));
  const auto compute = [traced, layer = layer_->currentIndex() + 1, head = head_->currentIndex(),
                        order = getState().getCityOrder()](const ExecutionContext&) {
    AttentionView view = std::move(traced->trace.computeEncoderAttention(layer).at(head));
    WeightGrid grid = computeEncoderGrid(view, order);
    return std::pair(std::move(grid), std::move(view.weights));
  };
  const QString title =
      tr("Encoder %1, %2").arg(layer_->currentText().toLower(), head_->currentText().toLower());
  job_.startThrottled(
      tr("Encoding"), compute,
      [this, title, instance = traced->instance, order = getState().getCityOrder()](auto result) {
        order_ = order;
        title_ = title;
        weights_ = std::move(result.second);
        map_->setWeights(WeightMap::fromEncoderGrid(std::move(result.first), instance, order));
        if (onCanvas_->isChecked()) emit weightsChanged();
      });
}

QString EncoderView::applyWeightsToScene(TourScene& scene) const {
  const auto cityCount = std::ssize(scene.tour);
  if (!onCanvas_->isChecked() || cityCount == 0 || std::ssize(weights_) != cityCount * cityCount) return {};
  scene.queryCity = scene.highlightedCity != kNoCity ? scene.highlightedCity
                                                     : scene.tour[std::max(0, scene.visitedCount - 1)];
  const auto row = weights_.begin() + scene.queryCity * cityCount;
  scene.weights.assign(row, row + cityCount);
  return tr("%1, from %2").arg(title_, toQString(scene.instance->getCityLabel(scene.queryCity)));
}

std::vector<FigureView> EncoderView::listFigureViews() {
  if (map_->getGrid().getCells().empty()) return {};
  return {
      {"encoder-map", this,
       map_->getWeights().makeFigure({}, toQString(getState().traced->modelName) + ": " + title_.toLower())}};
}

}  // namespace tourlab::ui
