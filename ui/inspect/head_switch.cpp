#include "ui/inspect/head_switch.h"

#include <algorithm>
#include "core/analysis/model_analysis.h"
#include "core/neural/ablation.h"
#include "ui/figures/head_grid.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

HeadSwitch::HeadSwitch(const QString& name, InspectorView* owner)
    : disable_(
          makeCheckBox(name, tr("Disable"), tr("Decodes again without this head, as solve --ablate does."))),
      caption_(setWidgetNames(new ElidedLabel, name + "Caption", tr("What the head attends to"))) {
  auto* layout = setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(disable_);
  layout->addWidget(caption_, 1);
  connect(disable_, &QCheckBox::clicked, owner, [this, owner](bool isDisabled) {
    emit owner->componentToggled(std::string(component_), isDisabled);
  });
}

void HeadSwitch::showHead(const InspectorState& state, const std::string& component) {
  constexpr int kMaxMeasuredCityCount = 1000;
  if (const auto previous = std::exchange(traced_, state.traced); previous != traced_) {
    const bool isMeasurable =
        traced_ && traced_->instance->cityCount >= 4 && traced_->instance->cityCount <= kMaxMeasuredCityCount;
    // The captions stay during a drag, so that they do not flicker.
    if (!isMeasurable || !previous || previous->modelName != traced_->modelName) {
      job_.cancel();
      heads_.clear();
    }
    const auto measure = [traced = traced_](const ExecutionContext& context) {
      return runAnalysis(AnalysisKind::Heads, PolicyMethod{traced->modelName, traced->trace.getModel()},
                         {traced->instance.get(), 1}, {}, {1, context.stopToken})
          .heads;
    };
    if (isMeasurable) {
      job_.startThrottled(tr("Measuring the heads"), measure, [this](std::vector<HeadResult> heads) {
        heads_ = std::move(heads);
        emit captionsChanged();
      });
    }
  }
  component_ = component;
  const HeadResult* head = findHead(component);
  disable_->setEnabled(std::ranges::count(state.components, component) > 0);
  disable_->setChecked(std::ranges::count(state.disabledComponents, component) > 0);
  disable_->setText(component.empty() ? tr("Disable") : tr("Disable %1").arg(toQString(component)));
  caption_->setText(component.empty() ? tr("the selected head")
                    : head != nullptr ? tr("%1 on this instance").arg(getCaption(state, component))
                                      : QString());
  setToolTip(head != nullptr ? makePlainToolTip(HeadGrid::describeHead(*head)) : QString());
}

const HeadResult* HeadSwitch::findHead(const std::string& component) const {
  const auto found = std::ranges::find(
      heads_, component, [](const HeadResult& head) { return formatComponent(head.view, head.head); });
  return found == heads_.end() ? nullptr : &*found;
}

QString HeadSwitch::getCaption(const InspectorState& state, const std::string& component) const {
  const auto isDisabled = [&](const std::string& name) {
    return name == component || component.starts_with(name + '.');
  };
  // A skipped glimpse has no view, and the later ones take its number.
  if (!component.starts_with("glimpse") && std::ranges::any_of(state.disabledComponents, isDisabled))
    return tr("disabled");
  const HeadResult* head = findHead(component);
  return head != nullptr ? toQString(getEnumName(kHeadKindNames, head->classify())) : QString();
}

}  // namespace tourlab::ui
