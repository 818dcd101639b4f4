#include "ui/inspect/inspector_view.h"

#include "ui/widgets/controls.h"

namespace tourlab::ui {

std::string InspectorState::describeDecoding() const {
  if (!showsReconstruction()) return traced->describeDecoding();
  const DecodeOptions options{.mode = DecodeMode::Reconstruct,
                              .iterationCount = reconstruction->getIterationCount()};
  return options.formatLabel() + (traced->forcedCityCount > 1 ? " after forced choices" : "");
}

Card* InspectorView::createCard(const QString& name, const QString& title, QWidget* content) {
  card_ = new Card(name, title, content);
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)->addWidget(card_);
  return card_;
}

// A maximised card is a child of the page, and would stay visible without this view.
void InspectorView::hideEvent(QHideEvent* /*event*/) {
  if (card_ != nullptr && isHidden()) card_->setViewMaximised(false);
}

}  // namespace tourlab::ui
