#include "ui/widgets/cities_bar.h"

#include "ui/widgets/controls.h"

namespace tourlab::ui {

CitiesBar::CitiesBar(Cities& cities, const SharedActions& sharedActions, const QString& objectNamePrefix,
                     const QList<QAction*>& pageActions)
    : cities_(cities),
      layout_(setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kSmall)),
      sourceButton_(
          makeMenuButton(objectNamePrefix + "Source", tr("Cities"),
                         QList<QAction*>{sharedActions.open, sharedActions.generate} + pageActions)),
      description_(setWidgetNames(new ElidedLabel, objectNamePrefix + "Cities", tr("Current instances"))),
      instanceIndexBox_(
          setWidgetNames(new QSpinBox, objectNamePrefix + "Instance", tr("Instance of the set"))) {
  instanceIndexBox_->setPrefix(tr("Instance "));
  instanceIndexBox_->setKeyboardTracking(false);
  QMenu* samples = sourceButton_->menu()->addMenu(tr("&Samples"));
  for (const QString& name : Cities::listSamples())
    samples->addAction(name, this, [this, name] { cities_.openSample(name); });
  description_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  layout_->addWidget(sourceButton_);
  layout_->addWidget(instanceIndexBox_);
  layout_->addWidget(description_, 1);
  layout_->addWidget(sharedActions.makeExportButton(objectNamePrefix));

  connect(instanceIndexBox_, &QSpinBox::valueChanged, &cities_, &Cities::setInstanceIndex);
  connect(&cities_, &Cities::instanceChanged, this, &CitiesBar::updateControls);
  connect(&cities_, &Cities::referenceChanged, this, &CitiesBar::updateControls);
  updateControls();
}

void CitiesBar::addWidget(QWidget* widget, int stretch) {
  layout_->insertWidget(layout_->indexOf(description_), widget, stretch);
}

void CitiesBar::addTrailingWidget(QWidget* widget) { layout_->insertWidget(layout_->count() - 1, widget); }

void CitiesBar::hideExportButton() { layout_->itemAt(layout_->count() - 1)->widget()->hide(); }

void CitiesBar::hideInstanceChoice() {
  showsInstanceChoice_ = false;
  updateControls();
}

void CitiesBar::updateControls() {
  const Dataset& dataset = *cities_.getDataset();
  const QSignalBlocker signalBlocker(instanceIndexBox_);
  instanceIndexBox_->setRange(0, static_cast<int>(dataset.instances.size()) - 1);
  instanceIndexBox_->setValue(cities_.getInstanceIndex());
  instanceIndexBox_->setVisible(showsInstanceChoice_ && dataset.instances.size() > 1);

  const auto instance = cities_.getInstance();
  sourceButton_->setText(
      fontMetrics()
          .elidedText(toQString(dataset.name), Qt::ElideMiddle, scalePixels(metrics::kMinPanelWidth))
          .replace('&', "&&"));
  QStringList parts{toQString(dataset.name)};
  if (dataset.instances.size() > 1)
    parts.back() += tr(", %1 instances").arg(formatCount(std::ssize(dataset.instances)));
  if (dataset.instances.size() > 1) parts << toQString(instance->formatLabel());
  parts << formatCount(instance->cityCount, tr("city"), tr("cities"))
        << toQString(getMetricName(instance->metric));
  if (const auto& reference = cities_.getReference()) {
    parts << tr("%1: %2").arg(toQString(describeReferences({&*reference, 1})),
                              formatLength(reference->length));
  }
  description_->setText(showsInstanceChoice_ ? parts.join(" · ") : parts.front());
}

}  // namespace tourlab::ui
