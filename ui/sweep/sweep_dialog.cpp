#include "ui/sweep/sweep_dialog.h"

#include <QApplication>
#include <QClipboard>

#include "core/config/parameters.h"
#include "core/sweep/estimate.h"
#include "core/sweep/spec_resolution.h"
#include "core/sweep/strategy.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/parameter_form.h"

namespace tourlab::ui {
namespace {

QStringList listStrategyTitles() {
  QStringList titles;
  for (const auto& strategy : listStrategies()) titles << toQString(strategy->getTraits().title);
  return titles;
}

}  // namespace

SweepDialog::SweepDialog(QWidget* parent)
    : QDialog(parent),
      form_(new QFormLayout(this)),
      strategyBox_(makeComboBox("sweepKind", tr("Strategy"), listStrategyTitles())),
      fixedLabel_(makePlainLabel("sweepFixed", tr("Fixed parameters"))),
      fixedRow_(new QWidget),
      axesPanel_(new QWidget),
      sampleCountBox_(makeSpinBox("sweepSamples", tr("Sample count"), 1, kMaxSweepRunCount, 20)),
      halvingBox_(makeSpinBox("sweepHalving", tr("Successive halving"), 1, 10, 1)),
      citiesEdit_(setWidgetNames(new QLineEdit("10, 20"), "studyCities", tr("Numbers of cities"))),
      stepsBox_(makeSpinBox("studySteps", tr("Steps per run"), 1, 1'000'000, 1500)),
      seedCountBox_(makeSpinBox("sweepSeeds", tr("Seeds"), 1, kMaxSweepSeedCount, 3)),
      nameEdit_(setWidgetNames(new QLineEdit, "sweepName", tr("Name"))),
      estimateLabel_(makePlainLabel("sweepEstimate", tr("Estimated cost"))) {
  setWidgetNames(this, "sweepDialog", tr("New sweep"));
  setWindowTitle(accessibleName());
  halvingBox_->setSpecialValueText(tr("off"));
  halvingBox_->setPrefix(tr("keep 1 in "));
  halvingBox_->setToolTip(
      tr("Trains every setting for part of its budget, and continues only the best ones."));
  seedCountBox_->setToolTip(
      tr("Each setting is trained once for each seed. Intervals and winners need at least two."));
  for (QLabel* label : {fixedLabel_, estimateLabel_}) label->setWordWrap(true);
  estimateLabel_->setMinimumSize(fontMetrics().averageCharWidth() * 80, 3 * fontMetrics().lineSpacing());
  (new QGridLayout(axesPanel_))->setContentsMargins({});
  addAxisRow();

  form_->setSizeConstraint(QLayout::SetFixedSize);
  form_->addRow(tr("Strategy"), strategyBox_);
  form_->addRow(tr("Vary"), axesPanel_);
  auto* editButton =
      setWidgetNames(new QPushButton(tr("&Edit…")), "sweepEditFixed", tr("Edit the fixed parameters"));
  editButton->setAutoDefault(false);
  connect(editButton, &QPushButton::clicked, this, &SweepDialog::editFixedParameters);
  auto* fixedLayout = setLayoutSpacing(new QHBoxLayout(fixedRow_), 0, spacing::kSmall);
  fixedLayout->addWidget(fixedLabel_, 1);
  fixedLayout->addWidget(editButton, 0, Qt::AlignTop);
  form_->addRow(tr("Fixed parameters"), fixedRow_);
  for (QWidget* field : std::initializer_list<QWidget*>{sampleCountBox_, citiesEdit_, stepsBox_,
                                                        seedCountBox_, halvingBox_, nameEdit_})
    form_->addRow(field->accessibleName(), field);
  form_->addRow(estimateLabel_);
  QDialogButtonBox* buttons = makeDialogButtons(this, "sweep", tr("Start"));
  startButton_ = buttons->button(QDialogButtonBox::Ok);
  buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
  copyButton_ = setWidgetNames(buttons->addButton(tr("Copy command"), QDialogButtonBox::ResetRole),
                               "copySweep", tr("Copy command"));
  copyButton_->setAutoDefault(false);
  startButton_->setDefault(true);
  copyButton_->setToolTip(tr("Copies the command line of this sweep; add --slurm to send it to a cluster."));
  form_->addRow(buttons);

  connect(strategyBox_, &QComboBox::currentIndexChanged, this, &SweepDialog::updateFields);
  connect(citiesEdit_, &QLineEdit::textChanged, this, &SweepDialog::updateFields);
  for (const QSpinBox* box : {sampleCountBox_, halvingBox_, stepsBox_, seedCountBox_})
    connect(box, &QSpinBox::valueChanged, this, &SweepDialog::updateFields);
  connect(copyButton_, &QPushButton::clicked, this, [this] {
    QApplication::clipboard()->setText(toQString(
        fmt::format("tourlab sweep --out {} {}", quoteForShell(getSweepName()), makeSpec().formatFlags())));
  });
  connect(&estimateJob_, &Job::failed, estimateLabel_, &QLabel::setText);
}

void SweepDialog::addAxisRow() {
  const int index = static_cast<int>(axisRows_.size());
  const AxisRow row{
      makeComboBox(QString("sweepKey%1").arg(index + 1), tr("Parameter to vary"), {tr("choose…"), "preset"}),
      setWidgetNames(new QLineEdit, QString("sweepValues%1").arg(index + 1), tr("Values"))};
  for (const Parameter& parameter : listParameters()) {
    if (parameter.isPath()) continue;
    row.key->addItem(toQString(parameter.key));
    row.key->setItemData(row.key->count() - 1, makePlainToolTip(toQString(parameter.help)), Qt::ToolTipRole);
  }
  row.key->setMaxVisibleItems(20);
  row.values->setToolTip(
      tr("A comma-separated list. A random search also takes a range, such as 1e-4..1e-2."));
  row.values->setEnabled(false);
  auto* grid = static_cast<QGridLayout*>(axesPanel_->layout());
  grid->addWidget(row.key, index, 0);
  grid->addWidget(row.values, index, 1);
  grid->setColumnStretch(1, 1);
  if (!axisRows_.empty()) {
    setTabOrder(axisRows_.back().values, row.key);
    setTabOrder(row.key, row.values);
  }
  axisRows_.push_back(row);
  connect(row.values, &QLineEdit::textChanged, this, &SweepDialog::updateFields);
  connect(row.key, &QComboBox::currentIndexChanged, this, [this, row] {
    if (axisRows_.back().key == row.key) addAxisRow();
    row.values->setEnabled(row.key->currentIndex() > 0);
    suggestValues(row);
    updateFields();
  });
}

void SweepDialog::suggestValues(const AxisRow& row) const {
  QStringList values;
  if (row.key->currentText() == "preset") values = {"thesis-pointer", "thesis-self-attention"};
  if (row.key->currentIndex() > 1) {
    const Parameter& parameter = findParameter(row.key->currentText().toStdString());
    const Parameter::Field& field = parameter.field;
    const double currentValue = field.get(baseConfig_);
    const bool isReal = field.type == Parameter::Type::Real;
    std::array suggestions{currentValue / 2, currentValue, currentValue * 2};
    if (currentValue <= (isReal ? 0 : 1))
      suggestions = isReal ? std::array{0.0, 0.1, 0.3} : std::array{0.0, 1.0, 2.0};
    for (const double value : suggestions) {
      Config config = baseConfig_;
      field.set(config, std::clamp(value, field.minValue, field.maxValue));
      values << toQString(parameter.formatValue(config));
    }
    if (!field.choices.empty()) values = toQStringList(field.choices);
  }
  values.removeDuplicates();
  row.values->setText(values.join(", "));
}

void SweepDialog::editFixedParameters() {
  auto* dialog = setWidgetNames(new QDialog(this), "sweepFixedDialog", tr("Fixed parameters"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(dialog->accessibleName());
  auto* form = new ParameterForm;
  form->setConfig(baseConfig_);
  QDialogButtonBox* buttons = makeDialogButtons(dialog, "sweepFixed", tr("Apply"));
  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(makeScrollArea("sweepFixedForm", dialog->accessibleName(), form), 1);
  layout->addWidget(buttons);
  dialog->resize(scalePixels(metrics::kPanelWidth * 3 / 2), metrics::kMinWindowHeight - 2 * spacing::kHuge);
  connect(form, &ParameterForm::changed, buttons,
          [=] { buttons->button(QDialogButtonBox::Ok)->setEnabled(form->getValidConfig().has_value()); });
  connect(dialog, &QDialog::accepted, this, [this, form] {
    baseConfig_ = form->getValidConfig().value_or(baseConfig_);
    updateFields();
  });
  dialog->open();
}

void SweepDialog::openWithConfig(const Config& base) {
  baseConfig_ = base;
  strategyBox_->setFocus();
  updateFields();
  open();
}

const SweepStrategy& SweepDialog::getStrategy() const {
  return *listStrategies().at(strategyBox_->currentIndex());
}

SweepSpec SweepDialog::makeSpec() const {
  const StrategyTraits& traits = getStrategy().getTraits();
  SweepSpec spec;
  if (traits.flagAxis.empty()) {
    spec = makeStrategySpec(getStrategy(), listSettings(baseConfig_));
    for (const auto& [key, values] : axisRows_) {
      if (key->currentIndex() > 0)
        spec.axes.push_back(Axis::parse(key->currentText().toStdString(), values->text().toStdString()));
    }
    std::erase_if(spec.settings, [&](const auto& setting) { return spec.isVaried(setting.first); });
  } else {
    spec =
        makeStrategySpec(getStrategy(), {{"steps", std::to_string(stepsBox_->value())},
                                         {std::string(traits.flagAxis), citiesEdit_->text().toStdString()}});
  }
  if (traits.design == SweepDesign::Sampled) spec.sampleCount = sampleCountBox_->value();
  if (traits.design != SweepDesign::Adaptive && halvingBox_->value() > 1)
    spec.halvingFactor = halvingBox_->value();

  spec.extractSeeds(spec.isVaried("seed") ? std::nullopt : std::optional(seedCountBox_->value()));
  return spec;
}

std::string SweepDialog::getSweepName() const {
  const QString enteredName = nameEdit_->text().trimmed();
  return sanitiseFileName(enteredName.isEmpty() ? nameEdit_->placeholderText() : enteredName).toStdString();
}

void SweepDialog::updateFields() {
  const StrategyTraits& traits = getStrategy().getTraits();
  for (QWidget* field : std::initializer_list<QWidget*>{axesPanel_, fixedRow_})
    form_->setRowVisible(field, traits.flagAxis.empty());
  for (QWidget* field : std::initializer_list<QWidget*>{citiesEdit_, stepsBox_})
    form_->setRowVisible(field, !traits.flagAxis.empty());
  form_->setRowVisible(sampleCountBox_, traits.design == SweepDesign::Sampled);
  form_->setRowVisible(halvingBox_, traits.design != SweepDesign::Adaptive);

  for (QPushButton* button : {startButton_, copyButton_}) button->setEnabled(false);
  try {
    const SweepSpec requestedSpec = makeSpec();
    QStringList fixed;
    for (const auto& [key, value] : requestedSpec.settings)
      fixed << toQString(fmt::format("{} {}", key, value));
    fixedLabel_->setText(
        (fixed.isEmpty() ? tr("The defaults") : fixed.join(", ")) +
        (requestedSpec.sampleCount > 0 ? tr(".\nValues may also be a range, such as 1e-4..1e-2.") : ""));
    nameEdit_->setPlaceholderText(
        !requestedSpec.study.empty()
            ? toQString(requestedSpec.study + "-study")
            : toQString(fmt::format("sweep-{}",
                                    requestedSpec.axes.empty() ? "seeds" : requestedSpec.axes.front().key)));
    estimateJob_.start(
        tr("Estimating"),
        [requestedSpec](const ExecutionContext&) {
          const SweepSchedule schedule(resolveSweepSpec(requestedSpec, getUsableCoreCount()),
                                       [](const std::string&) { return RunScores(); });
          return toQString(estimateSweep(schedule, 0).formatSummary());
        },
        [this](const QString& text) {
          estimateLabel_->setText(text);
          for (QPushButton* button : {startButton_, copyButton_}) button->setEnabled(true);
        });
  } catch (const InputError& error) {
    estimateJob_.cancel();
    estimateLabel_->setText(QString::fromUtf8(error.what()));
  }
}

}  // namespace tourlab::ui
