#include "ui/widgets/parameter_form.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QEvent>
#include <QGridLayout>

#include <algorithm>
#include <array>
#include <map>

#include <QFileDialog>
#include <QMenu>
#include <QScrollArea>
#include "core/config/presets.h"
#include "core/neural/requirements.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/group_header.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parameter_slider.h"

namespace tourlab::ui {
namespace {

struct PinnedParameter {
  std::string_view key;
  double minValue, maxValue;  // of the slider; the editor accepts the parameter's whole range
  bool isPowerOfTwo;
  bool includesZero;
};
constexpr auto kPinnedParameters = std::to_array<PinnedParameter>({{"learning-rate", 1e-5, 0.1, false, false},
                                                                   {"muon-rate", 1e-4, 0.1, false, false},
                                                                   {"batch-size", 4, 2048, true, false},
                                                                   {"entropy-bonus", 1e-3, 1, false, true},
                                                                   {"steps", 100, 1e6, false, true},
                                                                   {"seconds", 10, 1e5, false, true}});

// The values that a collapsed group shows. `%1` is the value.
constexpr auto kSummaryFormats =
    std::to_array<std::pair<std::string_view, const char*>>({{"cities", "%1"},
                                                             {"distribution", "%1"},
                                                             {"embedding", "%1"},
                                                             {"decoder", "%1"},
                                                             {"step-layers", "depth %1"},
                                                             {"baseline", "%1"},
                                                             {"optimiser", "%1"},
                                                             {"patience", "patience %1"},
                                                             {"validation-steps", "every %1"},
                                                             {"seed", "seed %1"},
                                                             {"device", "%1"}});

}  // namespace

ParameterForm::ParameterForm(QWidget* parent)
    : QWidget(parent),
      preset_(setWidgetNames(new QComboBox, "preset", tr("Preset"))),
      presetRow_(new QWidget),
      search_(makeSearchField("parameterSearch", tr("Search parameters"))),
      errorLabel_(setWidgetNames(new Banner(Banner::Severity::Error), "formProblem", tr("Parameter error"))) {
  for (const Preset& preset : listPresets()) {
    preset_->addItem(toQString(preset.name));
    preset_->setItemData(preset_->count() - 1, makePlainToolTip(toQString(preset.help)), Qt::ToolTipRole);
  }
  preset_->setToolTip(tr("Sets every parameter below to a known model's values."));
  preset_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  preset_->setFocusPolicy(Qt::StrongFocus);
  preset_->installEventFilter(this);
  auto* presetLayout = setLayoutSpacing(new QHBoxLayout(presetRow_), 0, spacing::kSmall);
  presetLayout->addWidget(new QLabel(tr("Preset")));
  presetLayout->addWidget(preset_, 1);

  auto* list = new QVBoxLayout(new QWidget);
  list->setContentsMargins(spacing::kMedium, 0, spacing::kMedium, spacing::kSmall);
  list->setSpacing(spacing::kTiny);
  list->addWidget(presetRow_);
  rows_.reserve(listParameters().size());
  for (const PinnedParameter& pinned : kPinnedParameters) {
    Row& row = rows_.emplace_back(makeRow(findParameter(pinned.key)));
    row.slider =
        new ParameterSlider(pinned.minValue, pinned.maxValue, pinned.isPowerOfTwo, pinned.includesZero);
    layOutRow(row, list);
  }
  list->addSpacing(spacing::kTiny);
  list->addWidget(search_);
  list->addSpacing(spacing::kTiny);
  GroupHeader* group = nullptr;
  for (const Parameter& parameter : listParameters()) {
    if (std::ranges::count(kPinnedParameters, parameter.key, &PinnedParameter::key) > 0) continue;
    if (group == nullptr || group->text() != toQString(parameter.heading)) {
      group = new GroupHeader(toQString(parameter.heading));
      list->addWidget(group);
      connect(group, &QAbstractButton::toggled, this, &ParameterForm::updateRows);
    }
    rows_.emplace_back(makeRow(parameter)).group = group;
    layOutRow(rows_.back(), list);
  }
  list->addStretch();

  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  layout->addWidget(makeScrollArea("parameterList", tr("Parameters"), list->parentWidget()));
  layout->addWidget(errorLabel_);

  connect(preset_, &QComboBox::textActivated, this, &ParameterForm::choosePreset);
  connect(search_, &QLineEdit::textChanged, this, &ParameterForm::updateRows);
  // Debounce, so that holding an arrow key commits one edit and not one per increment.
  constexpr int kDebounceMs = 500;
  debounceTimer_.setSingleShot(true);
  debounceTimer_.setInterval(kDebounceMs);
  connect(&debounceTimer_, &QTimer::timeout, this, &ParameterForm::commitEdit);
  setConfig({});
}

// `rows_` never reallocates, so the handlers can refer to `row`.
void ParameterForm::layOutRow(Row& row, QBoxLayout* layout) {
  const Parameter& parameter = *row.parameter;
  const QString key = toQString(parameter.key);
  row.label = new ElidedLabel(TextRole::Body, TextTone::Normal);
  row.label->setText(toQString(parameter.label));
  row.container = new QWidget;
  row.container->setToolTip(makePlainToolTip(
      toQString(fmt::format("{}\n--{}: {}", parameter.help, parameter.key, parameter.formatRange()))));
  setWidgetNames(row.editor, key, row.label->text());
  auto* grid = setLayoutSpacing(new QGridLayout(row.container), 0, 0);
  grid->setHorizontalSpacing(spacing::kTiny);
  grid->addWidget(row.label, 0, 0);
  grid->addWidget(row.editor, 0, 1);
  const bool isChoice = parameter.field.type == Parameter::Type::Choice || parameter.isPath();
  grid->setColumnStretch(0, isChoice ? 4 : 5);
  grid->setColumnStretch(1, isChoice ? 5 : 3);
  for (QWidget* widget : std::initializer_list<QWidget*>{row.label, row.editor})
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  layout->addWidget(row.container);
  for (QWidget* control : std::initializer_list<QWidget*>{row.editor, row.slider}) {
    if (control == nullptr) continue;
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(this);
  }
  if (row.slider == nullptr) return;
  grid->addWidget(setWidgetNames(row.slider, key + "Slider", row.label->text()), 1, 0, 1, 2);
  connect(row.slider, &QSlider::valueChanged, this, [this, &row] {
    row.setText(QString::number(row.slider->getParameterValue(), 'g', 8));
    // A drag commits one edit, at its end.
    row.slider->isSliderDown() ? debounceTimer_.stop() : debounceTimer_.start();
  });
  connect(row.slider, &QSlider::sliderReleased, this, &ParameterForm::commitEdit);
}

ParameterForm::Row ParameterForm::makeRow(const Parameter& parameter) {
  switch (parameter.field.type) {
    case Parameter::Type::Choice: {
      auto* box = new QComboBox;
      for (const std::string_view choice : parameter.field.choices) box->addItem(toQString(choice));
      connect(box, &QComboBox::currentIndexChanged, this, &ParameterForm::commitEdit);
      return {&parameter, box, [box] { return box->currentText(); },
              [box](const QString& text) { box->setCurrentText(text); }};
    }
    case Parameter::Type::Flag: {
      auto* box = new QCheckBox;
      connect(box, &QCheckBox::toggled, this, &ParameterForm::commitEdit);
      return {&parameter, box, [box] { return QVariant(box->isChecked()).toString(); },
              [box](const QString& text) { box->setChecked(QVariant(text).toBool()); }};
    }
    case Parameter::Type::Integer: {
      auto* box = new QDoubleSpinBox;  // a QSpinBox cannot hold every seed
      box->setDecimals(0);
      box->setButtonSymbols(QAbstractSpinBox::NoButtons);
      box->setAlignment(Qt::AlignRight);
      box->setRange(parameter.field.minValue, parameter.field.maxValue);
      // Typing 256 must not apply the intermediate values 2 and 25.
      box->setKeyboardTracking(false);
      connect(box, &QDoubleSpinBox::editingFinished, this, &ParameterForm::commitEdit);
      connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
        updateRows();
        if (!isSettingConfig_) debounceTimer_.start();
      });
      connect(box->findChild<QLineEdit*>(), &QLineEdit::textEdited, this, &ParameterForm::updateRows);
      return {&parameter, box, [box] { return box->cleanText().remove(QLocale().groupSeparator()); },
              [box](const QString& text) { box->setValue(text.toDouble()); }};
    }
    case Parameter::Type::Path:
      return makePathRow(parameter);
    case Parameter::Type::Real:
      break;
  }
  auto* line = new QLineEdit;  // so that 3e-4 can be typed
  line->setAlignment(Qt::AlignRight);
  connect(line, &QLineEdit::textChanged, this, &ParameterForm::updateRows);
  connect(line, &QLineEdit::editingFinished, this, &ParameterForm::commitEdit);
  return {&parameter, line, [line] { return line->text().replace(QLocale().decimalPoint(), "."); },
          [line](const QString& text) { line->setText(text); }};
}

ParameterForm::Row ParameterForm::makePathRow(const Parameter& parameter) {
  auto* line = new QLineEdit;
  line->setPlaceholderText(tr("none"));
  connect(line, &QLineEdit::editingFinished, this, &ParameterForm::commitEdit);
  auto* menu = new QMenu(line);
  const auto addChoice = [&](const QString& text, const auto& askPath) {
    menu->addAction(text, this, [=, this] {
      if (const QString path = askPath(); !path.isEmpty()) line->setText(path);
      commitEdit();
    });
  };
  const QString title = toQString(parameter.label);
  addChoice(tr("Choose a &file…"),
            [=, this] { return QFileDialog::getOpenFileName(this, title, line->text()); });
  addChoice(tr("Choose a &directory…"),
            [=, this] { return QFileDialog::getExistingDirectory(this, title, line->text()); });
  connect(line->addAction(makeIcon(Glyph::Open, TextTone::Muted), QLineEdit::TrailingPosition),
          &QAction::triggered, menu,
          [line, menu] { menu->popup(line->mapToGlobal(line->rect().bottomLeft())); });
  setWidgetNames(line->findChild<QToolButton*>(), toQString(parameter.key) + "Browse",
                 tr("Choose %1").arg(title.toLower()));
  return {&parameter, line, [line] { return line->text(); },
          [line](const QString& text) { line->setText(text); }};
}

void ParameterForm::showParameter(std::string_view key) {
  const Row& row = *std::ranges::find(rows_, &findParameter(key), &Row::parameter);
  search_->clear();
  if (row.group != nullptr) row.group->setChecked(true);
  // The row has its position only after the layout has run.
  QTimer::singleShot(0, row.editor, [this, editor = row.editor] {
    findChild<QScrollArea*>()->ensureWidgetVisible(editor);
    editor->setFocus();
  });
}

Config ParameterForm::parseConfig(std::optional<InputError>& firstError) const {
  Config config = makeConfig({{"preset", preset_->currentText().toStdString()}});
  std::vector<std::pair<const Parameter*, InputError>> errors;
  for (const Row& row : rows_) {
    try {
      row.parameter->parseValue(config, row.getText().toStdString());
    } catch (const InputError& error) {
      errors.emplace_back(row.parameter, error);
    }
  }
  for (const auto& [parameter, error] : errors) {
    if (!firstError && parameter->isApplicable(config)) firstError = error;
  }
  return config;
}

Config ParameterForm::getConfig() const {
  std::optional<InputError> error;
  Config config = parseConfig(error);
  if (error) throw InputError(*error);
  checkTrainable(config);
  return config;
}

void ParameterForm::setConfig(const Config& config) {
  isSettingConfig_ = true;
  preset_->setCurrentText(toQString(config.preset));
  for (const Row& row : rows_) row.setText(toQString(row.parameter->formatValue(config)));
  isSettingConfig_ = false;
  updateRows();
}

void ParameterForm::choosePreset(const QString& name) {
  setConfig(makeConfig({{"preset", name.toStdString()}}));
  emit presetChosen();
}

void ParameterForm::setPresetVisible(bool isVisible) { presetRow_->setVisible(isVisible); }

// A search shows its matches in every group, and leaves the pinned parameters above it in place.
void ParameterForm::updateVisibility(const Config& config) {
  const QString query = search_->text().trimmed();
  std::map<GroupHeader*, std::pair<QStringList, bool>> groups;  // the summary, and whether a row matches
  for (const Row& row : rows_) {
    const Parameter& parameter = *row.parameter;
    bool isShown = parameter.isApplicable(config);
    if (row.group != nullptr) {
      auto& [summary, hasMatch] = groups[row.group];
      for (const auto& [key, format] : kSummaryFormats) {
        if (isShown && key == parameter.key)
          summary << QString(format).arg(toQString(parameter.formatValue(config)));
      }
      isShown &=
          query.isEmpty()
              ? row.group->isChecked()
              : (row.label->text() + ' ' + toQString(parameter.key)).contains(query, Qt::CaseInsensitive);
      hasMatch |= isShown;
    }
    row.container->setVisible(isShown);
  }
  for (const auto& [group, state] : groups) {
    group->setSummary(state.first.join(", "));
    group->setVisible(query.isEmpty() || state.second);
  }
}

void ParameterForm::updateRows() {
  if (isSettingConfig_) return;
  std::optional<InputError> ignored;
  const Config shown = parseConfig(ignored);
  const Config preset = makeConfig({{"preset", shown.preset}});
  for (const Row& row : rows_) {
    setTextStyle(row.label, row.parameter->hasSameValue(shown, preset) ? TextRole::Body : TextRole::Strong,
                 isTuning_ && !row.parameter->isLive() ? TextTone::Muted : TextTone::Normal);
    if (row.slider != nullptr) row.slider->showParameterValue(row.parameter->field.get(shown));
  }
  updateVisibility(shown);
  errorLabel_->clear();
  validConfig_.reset();
  try {
    validConfig_ = getConfig();
  } catch (const InputError& error) {
    errorLabel_->setText(QString::fromUtf8(error.what()));
  }
  errorLabel_->setVisible(!errorLabel_->text().isEmpty());
  emit changed();
}

void ParameterForm::commitEdit() {
  if (isSettingConfig_) return;
  debounceTimer_.stop();
  updateRows();
  emit committed();
}

void ParameterForm::setTuning(bool tuning) {
  if (std::exchange(isTuning_, tuning) != tuning) updateRows();
}

// Scrolling the form must not change the value under the mouse pointer.
bool ParameterForm::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus()) return false;
  event->ignore();
  return true;
}

}  // namespace tourlab::ui
