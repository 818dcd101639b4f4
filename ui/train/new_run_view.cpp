#include "ui/train/new_run_view.h"

#include <QGridLayout>

#include "core/config/presets.h"
#include "core/neural/requirements.h"
#include "core/support/text.h"
#include "ui/train/run_headlines.h"
#include "ui/widgets/action_tile.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

NewRunView::NewRunView()
    : time_(new HeadlineNumber("estimatedTime", tr("Time"))),
      memory_(new HeadlineNumber("estimatedMemory", tr("Memory"))),
      weights_(new HeadlineNumber("estimatedWeights", tr("Parameters"))) {
  auto* numbers = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  for (HeadlineNumber* number : {time_, memory_, weights_}) numbers->addWidget(number, 1);
  auto* tiles = setLayoutSpacing(new QGridLayout(new QWidget), 0, spacing::kMedium);
  constexpr int kColumnCount = 2;
  for (const Preset& preset : listPresets()) {
    const QString name = toQString(preset.name);
    auto* tile = new ActionTile("preset-" + name, Glyph::Sliders, name, toQString(preset.help));
    tile->setCheckable(true);
    tiles->addWidget(tile, tiles->count() / kColumnCount, tiles->count() % kColumnCount);
    presets_.addButton(tile);
    connect(tile, &QAbstractButton::clicked, this, [this, name] { emit presetChosen(name); });
  }
  tiles->setRowStretch(tiles->rowCount(), 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kMedium);
  layout->addLayout(numbers);
  layout->addWidget(makeTextLabel(tr("Choose a preset, then adjust its parameters"), TextRole::Strong));
  layout->addWidget(makeScrollArea("presetList", tr("Presets"), tiles->parentWidget()), 1);
}

void NewRunView::showConfig(const std::optional<Config>& config) {
  if (!config) {
    for (HeadlineNumber* number : {time_, memory_, weights_})
      number->setValue({}, tr("a parameter is invalid"));
    return;
  }
  const StoppingConfig& budget = config->stopping;
  double seconds =
      budget.steps > 0 ? estimateStepSeconds(*config) * static_cast<double>(budget.steps) : budget.seconds;
  if (budget.seconds > 0) seconds = std::min(seconds, budget.seconds);
  time_->setValue(toQString(formatDuration(seconds)),
                  seconds == budget.seconds ? tr("the budget") : tr("a rough estimate"));
  memory_->setValue(tr("%L1 GB").arg(estimateTrainingBytes(*config) / 1e9, 0, 'f', 1), tr("at most"));
  weights_->setValue(formatWeightCount(*config), describeWeights(*config));
  for (QAbstractButton* tile : presets_.buttons()) {
    if (tile->text() == toQString(config->preset)) tile->setChecked(true);
  }
}

}  // namespace tourlab::ui
