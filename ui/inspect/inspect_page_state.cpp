#include <algorithm>
#include "core/neural/ablation.h"
#include "ui/graphics/text_format.h"
#include "ui/inspect/attention_panel.h"
#include "ui/inspect/canvas_panel.h"
#include "ui/inspect/inspect_page.h"
#include "ui/inspect/timeline_view.h"
#include "ui/inspect/what_if.h"
#include "ui/widgets/model_picker.h"

namespace tourlab::ui {
namespace {

constexpr const char* kOverlaysKey = "overlays";
constexpr const char* kPredictsKey = "predicts";
constexpr const char* kSameTourKey = "sameTour";

}  // namespace

PageState InspectPage::saveState() const {
  QStringList disabled;
  for (const std::string& component : state_.disabledComponents) disabled << toQString(component);
  std::string head = attentionPanel_->getEncoderView().getHeadOnCanvas();
  if (head.empty() && state_.hasSteps()) head = formatComponent(state_.getView().name, state_.getView().head);
  const Tour& forced = whatIf_->getForcedPrefix();
  PageState state{{state_key::kInstance, cities_.getInstanceIndex()},
                  {state_key::kStep, timeline_->showsWholeTour() && projection_ ? 0 : timeline_->getStep()},
                  {state_key::kHead, requestedHead_.value_or(toQString(head))},
                  {state_key::kTab, attentionPanel_->getRequestedTabName()},
                  {state_key::kForced, QVariantList(forced.begin(), forced.end())},
                  {state_key::kDisabled, disabled}};
  mainPicker_->saveState(state, state_key::kModel, state_key::kCheckpoint);
  comparisonPicker_->saveState(state, state_key::kComparisonModel, state_key::kComparisonCheckpoint);
  return state;
}

PageState InspectPage::saveViewState() const {
  PageState state = saveState();
  state.insert({{kOverlaysKey, canvasPanel_->listOverlays()},
                {kPredictsKey, predict_->isChecked()},
                {kSameTourKey, forceSameTour_->isChecked()}});
  return state;
}

void InspectPage::restoreState(const PageState& state) {
  if (const int index = state.value(state_key::kInstance, -1).toInt();
      index >= 0 && index < std::ssize(cities_.getDataset()->instances) &&
      index != cities_.getInstanceIndex())
    cities_.setInstanceIndex(index);
  mainPicker_->restoreState(state, state_key::kModel, state_key::kCheckpoint);
  // A link from another page names no checkpoint, and follows a run that is training.
  if (state.contains(state_key::kModel) && !state.contains(state_key::kCheckpoint))
    mainPicker_->setFollowing(true);
  comparisonPicker_->restoreState(state, state_key::kComparisonModel, state_key::kComparisonCheckpoint);
  if (state.contains(state_key::kComparisonModel)) compare_->setChecked(comparisonPicker_->hasSelection());
  if (state.contains(kOverlaysKey)) {
    canvasPanel_->setOverlays(state[kOverlaysKey].toStringList());
    forceSameTour_->setChecked(state[kSameTourKey].toBool());
    predict_->setChecked(state[kPredictsKey].toBool());
  }
  // The next launch restores the page while it is hidden, and with other cities.
  if (isVisible() && (state.contains(state_key::kModel) || state.contains(state_key::kInstance))) {
    Tour forced;
    for (const QVariant& city : state[state_key::kForced].toList()) forced.push_back(city.toInt());
    whatIf_->restoreForcedPrefix(forced);
    std::vector<std::string> disabled;
    for (const QString& component : state[state_key::kDisabled].toStringList())
      disabled.push_back(component.toStdString());
    if (std::exchange(state_.disabledComponents, disabled) != disabled) requestMainTrace();
    advancesAfterTrace_ = false;
  }
  attentionPanel_->requestTabByName(state[state_key::kTab].toString());
  if (state.contains(state_key::kHead)) requestedHead_ = state[state_key::kHead].toString();
  isPlaybackRequested_ = state[state_key::kPlay].toBool();
  if (state.contains(state_key::kStep)) {
    const QSignalBlocker blocker(timeline_);
    const int step = state[state_key::kStep].toInt();
    step > 0 ? timeline_->setStep(step) : timeline_->showWholeTour();
  }
  onStepChanged();
}

// The names of the views are known only once the requested model's trace has arrived.
void InspectPage::showRequestedHead() {
  if (!requestedHead_ || !state_.hasSteps() || mainPicker_->isLoading() || mainInspection_.getJob().isBusy())
    return;
  const QString head = *std::exchange(requestedHead_, std::nullopt);
  const std::vector<AttentionView>& views = state_.attention->views;
  const auto found = std::ranges::find(views, head.toStdString(), [](const AttentionView& view) {
    return formatComponent(view.name, view.head);
  });
  selectView(found == views.end() ? 0 : static_cast<int>(found - views.begin()));
  if (!head.startsWith("encoder")) return;
  attentionPanel_->requestTabByName("Encoder");
  attentionPanel_->getEncoderView().showHeadOnCanvas(head);
}

}  // namespace tourlab::ui
