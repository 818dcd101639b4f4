#include "ui/compare/method_picker.h"

#include <QFormLayout>
#include <QScopedValueRollback>

#include <algorithm>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/run_colour.h"
#include "ui/widgets/run_names.h"
#include "ui/widgets/swatch_delegate.h"

namespace tourlab::ui {
namespace {

constexpr const char* kSolversKey = "solvers";
constexpr const char* kDecodeKey = "decode";
constexpr const char* kReferenceKey = "referenceSolver";
constexpr int kKeyRole = SwatchDelegate::kFirstUnusedRole;
constexpr std::array kReferenceSources{ReferenceSource::Automatic, ReferenceSource::Lk,
                                       ReferenceSource::Exact};

QDoubleSpinBox* makeNumberBox(const QString& name, const QString& label, int decimals, double minimum,
                              double maximum, double value) {
  auto* box = setWidgetNames(new QDoubleSpinBox, name, label);
  box->setDecimals(decimals);
  box->setRange(minimum, maximum);
  box->setSingleStep(decimals > 0 ? 0.05 : 1);
  box->setValue(value);
  return box;
}

}  // namespace

MethodPicker::MethodPicker(RunLibrary& library, const Cities& cities, const QList<QAction*>& importActions)
    : library_(library),
      cities_(cities),
      methods_(setWidgetNames(new QTreeWidget, "methods", tr("Methods to compare"))),
      decode_(setWidgetNames(new QComboBox, "decodeMode", tr("Decoding"))),
      epsilon_(makeNumberBox("decodeEpsilon", tr("Epsilon (ε)"), 2, 0, 1, DecodeOptions().epsilon)),
      samples_(makeNumberBox("decodeSamples", tr("Samples"), 0, 1, 1e6, DecodeOptions().samples)),
      temperature_(
          makeNumberBox("decodeTemperature", tr("Temperature"), 2, 0.01, 1e3, DecodeOptions().temperature)),
      beamWidth_(makeNumberBox("beamWidth", tr("Beam width"), 0, 1, 1e4, DecodeOptions().beamWidth)),
      iterationCount_(
          makeNumberBox("decodeIterations", tr("Iterations"), 0, 1, 1e6, DecodeOptions().iterationCount)),
      augment_(makeCheckBox("augment", tr("×8 augmentation"),
                            tr("Also decodes the rotations and reflections, and keeps the shortest tour."))),
      localSearch_(makeCheckBox(
          "polish", tr("Local search"),
          tr("Improves the models' tours by local search. The results are labelled \"polish\"."))),
      timeLimit_(makeNumberBox("exactSeconds", tr("Time limit of the exact solver"), 0, 0, 1e6, 60)),
      reference_(setWidgetNames(new QComboBox, "referenceSolver", tr("Reference"))) {
  new SwatchDelegate(methods_);
  methods_->setHeaderHidden(true);
  methods_->setTextElideMode(Qt::ElideMiddle);
  methods_->setUniformRowHeights(true);
  methods_->setIndentation(spacing::kMedium);
  for (const QString& title :
       {tr("Runs"), tr("Bundled models"), tr("Imported results"), tr("Solvers"), tr("Untrained models")}) {
    auto* group = new QTreeWidgetItem(methods_, {title});
    group->setData(0, SwatchDelegate::kHeadingRole, true);
    group->setExpanded(methods_->indexOfTopLevelItem(group) != Untrained);
  }

  auto* header = setLayoutSpacing(new QHBoxLayout, spacing::kMedium, 0);
  header->addWidget(makeTextLabel(tr("Methods"), TextRole::Heading), 1);
  header->addWidget(makeMenuButton("importResult", tr("Import"), importActions));
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  layout->addLayout(header);
  auto* treeRow = new QHBoxLayout;
  treeRow->setContentsMargins(spacing::kSmall, 0, 0, 0);
  treeRow->addWidget(methods_);
  layout->addLayout(treeRow, 1);
  layout->addWidget(makeSeparator(Qt::Horizontal));
  layout->addWidget(makeSettings());

  connect(methods_, &QTreeWidget::itemChanged, this, &MethodPicker::storeCheckState);
  for (const auto signal : {&RunLibrary::runsChanged, &RunLibrary::selectionChanged})
    connect(&library_, signal, this, &MethodPicker::updateTree);
  for (const auto signal : {&Cities::tourOpened, &Cities::datasetChanged})
    connect(&cities_, signal, this, &MethodPicker::updateTree);
}

QWidget* MethodPicker::makeSettings() {
  for (const std::string_view mode : kDecodeModeNames) decode_->addItem(toQString(mode));
  decode_->setToolTip(tr("The models' decoding mode."));
  timeLimit_->setSuffix(tr(" s"));
  timeLimit_->setSpecialValueText(tr("none"));
  timeLimit_->setToolTip(
      tr("The exact solver's time for each instance, after which it gives its best tour unproven."));
  reference_->addItems({tr("automatic"), "lk", "exact"});
  reference_->setToolTip(
      tr("The reference lengths where no optimum is published. Automatic takes a proven optimum, else the "
         "tours that came with the file, else lk."));

  auto* form = setLayoutSpacing(new QFormLayout(new QWidget), spacing::kMedium, spacing::kTiny);
  form->addRow(tr("Decoding"), decode_);
  const auto addSetting = [&](QDoubleSpinBox* box, DecodeMode mode) {
    form->addRow(box->accessibleName(), box);
    form->setRowVisible(box, false);
    connect(decode_, &QComboBox::currentIndexChanged, box,
            [=](int index) { form->setRowVisible(box, index == static_cast<int>(mode)); });
  };
  addSetting(epsilon_, DecodeMode::EpsilonGreedy);
  addSetting(samples_, DecodeMode::Sample);
  addSetting(temperature_, DecodeMode::Sample);
  addSetting(beamWidth_, DecodeMode::Beam);
  addSetting(iterationCount_, DecodeMode::Reconstruct);
  form->addRow(augment_);
  form->addRow(localSearch_);
  form->addRow(tr("Exact limit"), timeLimit_);
  form->addRow(tr("Reference"), reference_);
  for (QWidget* field : std::initializer_list<QWidget*>{decode_, epsilon_, samples_, temperature_, beamWidth_,
                                                        iterationCount_, timeLimit_, reference_})
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return form->parentWidget();
}

bool MethodPicker::isChecked(Group group, const QString& key, bool defaultValue) const {
  const auto found = checkStates_.find({group, key});
  return found != checkStates_.end() ? found->second : defaultValue;
}

std::vector<MethodPicker::Entry> MethodPicker::listEntries(Group group) const {
  const Colours colours = Colours::getLight();
  std::vector<Entry> entries;
  const auto addEntry = [&](const std::string& key, const std::string& name, const QString& toolTip,
                            bool defaultState, const MethodOrigin& origin) {
    entries.push_back(
        {toQString(key), toQString(name), toolTip, isChecked(group, toQString(key), defaultState), origin});
  };
  if (group == Runs) {
    const std::vector<const RunSummary*> compared = library_.getComparedRuns();
    for (const RunSummary& run : library_.getRuns()) {
      if (!run.directory) continue;
      addEntry(run.path, abbreviateSettings(toQString(run.getLabel())).toStdString(),
               toQString(run.path.string()), true,
               {ModelSource::fromRun(run.path), getRunColour(library_, run), /*isImported=*/false,
                library_.getCatalogue().getRelations(run).seedGroup});
      // The library's check marks apply. Without any, the selected run is checked until the user unchecks it.
      Entry& entry = entries.back();
      entry.isChecked =
          library_.isChecked(run.path) || (entry.isChecked && std::ranges::count(compared, &run) > 0);
    }
  } else if (group == Bundled) {
    for (const std::string_view name : getBundledModelNames())
      addEntry(std::string(name), std::string(name), tr("A bundled model."),
               name == kDefaultModelName && library_.getRuns().empty(),
               {ModelSource::fromBundledName(name), colours.getModelColour(entries.size())});
  } else if (group == Untrained) {
    for (const std::string_view name : getBundledModelNames()) {
      const std::string untrainedName = std::string(name).append(kUntrainedSuffix);
      addEntry(
          untrainedName, untrainedName, tr("A bundled model's network with random weights."), false,
          {ModelSource::fromBundledName(untrainedName), colours.getModelColour(entries.size()).lighter()});
    }
  } else if (group == Imported) {
    for (const auto& file : library_.getCheckpoints())
      addEntry(file, file.filename(), toQString(file.string()), true,
               {ModelSource::fromFile(file),
                colours.getModelColour(getBundledModelNames().size() + entries.size())});
    for (const auto& opened : cities_.getOpenedTours())
      addEntry(opened.name, opened.name, tr("A tour from a file."), true, {.colour = colours.foreground});
  } else {
    const QStringList tips{tr("Always goes to the nearest unvisited city."),
                           tr("Inserts the farthest city where it adds least."),
                           tr("Uncrosses the nearest-neighbour tour until no exchange of two edges helps."),
                           tr("Iterated Lin-Kernighan: quick, and nearly always within 1% of the optimum."),
                           tr("Branch and cut, which proves the optimum if it finishes in time.")};
    for (const std::string_view name : kSolverNames) {
      const auto solver = static_cast<Solver>(entries.size());
      addEntry(std::string(name), std::string(name), tips[static_cast<int>(solver)], solver != Solver::Exact,
               {.colour = colours.getSolverColour(solver)});
    }
  }
  return entries;
}

void MethodPicker::showEvent(QShowEvent* /*event*/) { updateTree(); }

// Items are reused, so that updates from a run in training keep the selection and the scroll position.
void MethodPicker::updateTree() {
  if (!isVisible()) return;
  const QScopedValueRollback updating(isUpdating_, true);
  for (int group = 0; group < GroupCount; ++group) {
    QTreeWidgetItem* parent = methods_->topLevelItem(group);
    const std::vector<Entry> entries = listEntries(static_cast<Group>(group));
    while (parent->childCount() > std::ssize(entries)) delete parent->child(parent->childCount() - 1);
    for (int row = 0; const Entry& entry : entries) {
      QTreeWidgetItem* item =
          row++ < parent->childCount() ? parent->child(row - 1) : new QTreeWidgetItem(parent);
      item->setText(0, entry.name);
      item->setData(0, kKeyRole, entry.key);
      item->setData(0, SwatchDelegate::kColourRole, entry.origin.colour);
      item->setToolTip(0, makePlainToolTip(entry.toolTip));
      item->setCheckState(0, entry.isChecked ? Qt::Checked : Qt::Unchecked);
    }
    parent->setHidden(entries.empty());
  }
}

void MethodPicker::storeCheckState(const QTreeWidgetItem* item) {
  if (isUpdating_ || item->parent() == nullptr) return;
  const auto group = static_cast<Group>(methods_->indexOfTopLevelItem(item->parent()));
  const QString key = item->data(0, kKeyRole).toString();
  const bool isItemChecked = checkStates_[{group, key}] = item->checkState(0) == Qt::Checked;
  if (group != Runs) return;
  // The selected run must stay checked when another one joins it.
  std::vector<std::filesystem::path> runs{key.toStdString()};
  for (const Entry& entry : isItemChecked ? listEntries(Runs) : std::vector<Entry>()) {
    if (entry.isChecked) runs.emplace(runs.begin(), entry.key.toStdString());
  }
  library_.setChecked(runs, isItemChecked);
}

void MethodPicker::saveState(PageState& state) const {
  QStringList models;
  QStringList solvers;
  for (const Group group : {Runs, Bundled, Imported, Untrained, Solvers}) {
    for (const Entry& entry : listEntries(group)) {
      if (entry.isChecked && (entry.origin.model || group == Solvers))
        (group == Solvers ? solvers : models) << entry.key;
    }
  }
  state.insert({{state_key::kModels, models},
                {kSolversKey, solvers},
                {kDecodeKey, decode_->currentText()},
                {kReferenceKey, reference_->currentText()}});
  for (const QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>()) state[box->objectName()] = box->value();
  for (const QCheckBox* box : {augment_, localSearch_}) state[box->objectName()] = box->isChecked();
}

void MethodPicker::restoreState(const PageState& state) {
  const QStringList keys = state[state_key::kModels].toStringList() + state[kSolversKey].toStringList();
  std::vector<std::filesystem::path> checkedRuns;
  std::vector<std::filesystem::path> uncheckedRuns;
  for (const Group group : {Runs, Bundled, Imported, Untrained, Solvers}) {
    for (const Entry& entry : listEntries(group)) {
      checkStates_[{group, entry.key}] = keys.contains(entry.key);
      if (group == Runs)
        (keys.contains(entry.key) ? checkedRuns : uncheckedRuns).emplace_back(entry.key.toStdString());
    }
  }
  library_.setChecked(uncheckedRuns, false);
  library_.setChecked(checkedRuns, true);
  decode_->setCurrentText(state.value(kDecodeKey, decode_->itemText(0)).toString());
  reference_->setCurrentText(state.value(kReferenceKey, reference_->itemText(0)).toString());
  for (QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>())
    box->setValue(state.value(box->objectName(), box->value()).toDouble());
  for (QCheckBox* box : {augment_, localSearch_}) box->setChecked(state[box->objectName()].toBool());
  updateTree();
}

ComparisonPlan MethodPicker::getPlan() const {
  ComparisonPlan plan{.decode = {.mode = static_cast<DecodeMode>(decode_->currentIndex()),
                                 .epsilon = epsilon_->value(),
                                 .samples = qRound(samples_->value()),
                                 .temperature = temperature_->value(),
                                 .beamWidth = qRound(beamWidth_->value()),
                                 .iterationCount = qRound(iterationCount_->value()),
                                 .augment = augment_->isChecked()},
                      .usesLocalSearch = localSearch_->isChecked(),
                      .referenceSource = kReferenceSources.at(reference_->currentIndex())};
  for (const Group group : {Runs, Bundled, Imported, Untrained}) {
    for (const Entry& entry : listEntries(group)) {
      if (entry.isChecked && entry.origin.model) plan.models.push_back(entry.origin);
      if (!entry.isChecked && !entry.origin.model) plan.uncheckedTours.push_back(entry.key.toStdString());
    }
  }
  for (int index = 0; const Entry& entry : listEntries(Solvers)) {
    const auto solver = static_cast<Solver>(index++);
    if (entry.isChecked) plan.solvers.push_back({solver, solver == Solver::Exact ? timeLimit_->value() : 0});
  }
  return plan;
}

}  // namespace tourlab::ui
