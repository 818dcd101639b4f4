#include "ui/widgets/model_picker.h"

#include <QAbstractItemView>
#include <QBoxLayout>

#include "ui/widgets/controls.h"
#include "ui/widgets/run_names.h"

namespace tourlab::ui {
namespace {

// It changes whenever a checkpoint is written or deleted.
std::filesystem::file_time_type getCheckpointsModifiedTime(const RunDirectory& run) {
  std::error_code missing;
  return std::filesystem::last_write_time(run.getBestCheckpointPath().parent_path(), missing);
}

}  // namespace

bool ModelPicker::isAvailableSource(const std::filesystem::path& source) {
  std::error_code error;
  return source.is_absolute() ? std::filesystem::exists(source, error)
                              : std::ranges::count(listBundledAndUntrainedNames(), source.string()) > 0;
}

ModelSource ModelPicker::makeModelSource(const std::filesystem::path& source,
                                         std::optional<std::int64_t> step) {
  if (step) return ModelSource::fromRun(source, step);
  return source.is_absolute() ? ModelSource::parse(source) : ModelSource::fromBundledName(source.string());
}

void ModelPicker::saveState(PageState& state, const QString& sourceKey, const QString& stepKey) const {
  state[sourceKey] = toQString(source_.string());
  state[stepKey] = static_cast<qlonglong>(getStep().value_or(-1));
}

void ModelPicker::restoreState(const PageState& state, const QString& sourceKey, const QString& stepKey) {
  std::filesystem::path source = state.value(sourceKey).toString().toStdString();
  if (!isAvailableSource(source)) source.clear();
  if (!state.contains(sourceKey) || (source.empty() && noneText_.isEmpty())) return;
  const std::int64_t checkpoint = state.value(stepKey, -1).toLongLong();
  const auto step = checkpoint >= 0 ? std::optional(checkpoint) : std::nullopt;
  if (source != source_ || step != getStep()) selectSourceAndStep(source, step);
}

ModelPicker::ModelPicker(RunLibrary& library, const QString& prefix, const QString& label, QString noneText)
    : library_(library),
      noneText_(std::move(noneText)),
      sources_(makeComboBox(prefix + "Model", label)),
      checkpoint_(setWidgetNames(new QSlider(Qt::Horizontal), prefix + "Checkpoint", tr("Checkpoint"))),
      follow_(makeCheckBox(prefix + "Follow", tr("Follow"),
                           tr("Keeps showing the newest policy while the run trains."))) {
  sources_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  sources_->setMinimumContentsLength(15);
  sources_->setMaxVisibleItems(20);
  sources_->setFocusPolicy(Qt::TabFocus);
  checkpoint_->setToolTip(tr("The run's checkpoints, from the untrained policy to its best or newest."));
  checkpoint_->setPageStep(1);
  checkpoint_->setMinimumWidth(2 * metrics::kControlHeight);
  checkpoint_->setMaximumWidth(metrics::kMinPanelWidth);
  auto* layout = setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(makeTextLabel(label, TextRole::Body, TextTone::Muted));
  layout->addWidget(sources_);
  layout->addWidget(checkpoint_);
  layout->addWidget(follow_);

  connect(sources_, &QComboBox::activated, this,
          [this] { selectSource(sources_->currentData().toString().toStdString()); });
  connect(checkpoint_, &QSlider::valueChanged, this, &ModelPicker::loadModel);
  connect(checkpoint_, &QSlider::valueChanged, this, &ModelPicker::selectionChanged);
  connect(follow_, &QCheckBox::clicked, this, [this](bool follows) {
    if (follows) isAtNewest() ? loadModel() : checkpoint_->setValue(checkpoint_->maximum());
  });
  connect(&loadJob_, &Job::failed, this, [this](const QString& reason) { setModel({}, reason); });
  connect(&library_, &RunLibrary::runsChanged, this, [this] {
    listSources();
    const RunSummary* run = library_.findRun(source_);
    if (run != nullptr && std::exchange(revision_, run->revision) != run->revision) onRunChanged();
  });
  connect(&library_.getTrainingSession(), &TrainingSession::recordChanged, this, [this] {
    if (library_.isTrainingInWindow(source_)) onRunChanged();
  });
  listSources();
  listCheckpoints();
}

void ModelPicker::listSources() {
  QStringList names;
  QStringList sources;
  const auto add = [&](const std::string& name, const std::filesystem::path& source) {
    names << toQString(name);
    sources << toQString(source.string());
  };
  if (!noneText_.isEmpty()) add(noneText_.toStdString(), {});
  for (const std::string_view name : getBundledModelNames()) add(std::string(name), name);
  for (const auto& file : library_.getCheckpoints()) add(file.filename().string(), file);
  for (const RunSummary& run : library_.getRuns()) {
    if (run.directory) add(abbreviateSettings(toQString(run.directory->getName())).toStdString(), run.path);
  }
  for (const std::string& name : listBundledAndUntrainedNames()) {
    if (name.ends_with(kUntrainedSuffix)) add(name, name);
  }
  if (hasSelection() && !sources.contains(toQString(source_.string())))
    add(source_.filename().string(), source_);
  if (sources_->property("listed") != names + sources) {
    sources_->setProperty("listed", names + sources);
    sources_->clear();
    sources_->addItems(names);
    for (int i = 0; i < sources.size(); ++i) sources_->setItemData(i, sources[i]);
    // The names of a sweep's runs differ only far from their ends, so the popup must not elide them.
    QAbstractItemView* popup = sources_->view();
    popup->setMinimumWidth(
        std::min(popup->sizeHintForColumn(0) + 2 * spacing::kLarge, 3 * metrics::kMinPanelWidth));
  }
  sources_->setCurrentIndex(static_cast<int>(sources.indexOf(toQString(source_.string()))));
}

void ModelPicker::listCheckpoints() {
  const QSignalBlocker blocker(checkpoint_);
  const RunSummary* run = library_.findRun(source_);
  const bool isTraining = library_.isTrainingInWindow(source_) || (run != nullptr && run->isTraining);
  const std::int64_t shownStep = isAtNewest() || steps_.empty() ? std::numeric_limits<std::int64_t>::max()
                                                                : steps_[checkpoint_->value()];
  if (run == nullptr || !run->directory) {
    steps_.clear();
  } else if (const auto modifiedTime = getCheckpointsModifiedTime(*run->directory);
             std::exchange(checkpointsModifiedTime_, modifiedTime) != modifiedTime || !isTraining) {
    // Training calls this up to 20 times a second, and writes a checkpoint far less often.
    steps_ = run->directory->listCheckpointSteps();
  }
  checkpoint_->setRange(0, static_cast<int>(steps_.size()));
  checkpoint_->setValue(static_cast<int>(std::ranges::lower_bound(steps_, shownStep) - steps_.begin()));
  checkpoint_->setVisible(!steps_.empty());
  follow_->setVisible(isTraining);
}

void ModelPicker::selectSourceAndStep(const std::filesystem::path& source, std::optional<std::int64_t> step) {
  if (std::exchange(source_, source) != source) emit sourceChanged();
  steps_.clear();
  checkpointsModifiedTime_ = {};
  listSources();
  listCheckpoints();
  if (step) {
    const QSignalBlocker blocker(checkpoint_);
    checkpoint_->setValue(static_cast<int>(std::ranges::find(steps_, *step) - steps_.begin()));
  }
  loadJob_.cancel();
  model_.reset();
  loadModel();
  if (!model_) setModel({}, hasSelection() ? tr("Opening the model…") : QString());
  emit selectionChanged();
}

void ModelPicker::showEvent(QShowEvent* /*event*/) {
  listCheckpoints();
  if (hasSelection() && (!model_ || (source_.is_absolute() && isAtNewest()))) loadModel();
}

// A tour that changed several times a second could not be stepped through, unless the user asks for that.
void ModelPicker::onRunChanged() {
  if (!isVisible()) return;
  listCheckpoints();
  const bool isUpdating = library_.isTrainingInWindow(source_)
                              ? library_.getTrainingSession().getState() == TrainingSession::State::Running
                              : !follow_->isHidden();
  if (isAtNewest() && (!model_ || !isUpdating || follow_->isChecked())) loadModel();
}

void ModelPicker::loadModel() {
  if (!hasSelection() || !isVisible()) return;
  if (isAtNewest() && library_.isTrainingInWindow(source_)) {
    const RunRecord& record = *library_.getTrainingSession().getRecord();
    const std::optional<Preview>& preview = record.preview;
    if (preview && (!model_ || &model_->model.getPolicy() != &preview->model.getPolicy())) {
      loadJob_.cancel();
      setModel(NamedModel{
          preview->step ? record.directory.formatStepLabel(*preview->step) : record.directory.getLabel(),
          preview->model});
    }
    return;
  }
  const auto read = [source = getModelSource()](const ExecutionContext&) { return source.load(); };
  loadJob_.startThrottled(tr("Opening the model"), read,
                          [this](NamedModel model) { setModel(std::move(model)); });
}

void ModelPicker::setModel(std::optional<NamedModel> model, const QString& errorMessage) {
  model_ = std::move(model);
  errorMessage_ = errorMessage;
  emit modelChanged();
}

}  // namespace tourlab::ui
