#include "ui/train/parameter_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>

#include "core/support/system_resources.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// Each button is visible while its action is enabled.
QWidget* makeBanner(QLabel* text, const QList<QAction*>& actions) {
  auto* banner = new QWidget;
  auto* layout = setLayoutSpacing(new QVBoxLayout(banner), 0, spacing::kTiny);
  layout->addWidget(text);
  text->show();
  for (QAction* action : actions) {
    QToolButton* button = makeActionButton(action);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    layout->addWidget(button);
  }
  banner->hide();
  return banner;
}

}  // namespace

ParameterPanel::ParameterPanel(RunLibrary& library)
    : library_(library),
      title_(setWidgetNames(new ElidedLabel(TextRole::Heading, TextTone::Normal), "parametersTitle",
                            tr("Title"))),
      subtitle_(new ElidedLabel),
      form_(new ParameterForm),
      newRunText_(
          setWidgetNames(new Banner(Banner::Severity::Notice), "newRunOffer", tr("Offer of a new run"))),
      forkText_(setWidgetNames(new Banner(Banner::Severity::Notice), "forkOrigin", tr("Origin of the fork"))),
      queue_(makeAction(this, "queueRun", tr("&Queue"), Qt::Key_F7)),
      fork_(makeAction(this, "fork", tr("&Fork…"), Qt::Key_F8)),
      copy_(makeAction(this, "copyCommand", tr("Cop&y command"), Qt::CTRL | Qt::SHIFT | Qt::Key_C)),
      restart_(makeAction(this, "restartRun", tr("Stop and start the new run"))),
      queueInstead_(makeAction(this, "queueInstead", tr("Queue the new run"))) {
  queue_->setToolTip(tr("Saves a run with these settings, to start when the others have ended (F7)"));
  fork_->setToolTip(tr("Prepares a new run from a checkpoint of this run, or from a bundled model (F8)"));
  copy_->setToolTip(tr("Copies the command line that trains this run (Ctrl+Shift+C)"));
  QAction* revert = makeAction(this, "revertForm", tr("Undo the change"));
  QAction* dropFork = makeAction(this, "dropFork", tr("Use random initial weights"));
  newRunBanner_ = makeBanner(newRunText_, {restart_, queueInstead_, revert});
  forkBanner_ = makeBanner(forkText_, {dropFork});

  auto* header = setLayoutSpacing(new QVBoxLayout, spacing::kMedium, 0);
  header->addWidget(title_);
  header->addWidget(subtitle_);
  auto* buttons = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  for (QAction* action : {fork_, copy_}) {
    QToolButton* button = makeActionButton(action);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    buttons->addWidget(button);
  }
  auto* footer = setLayoutSpacing(new QVBoxLayout, spacing::kSmall, spacing::kSmall);
  footer->addWidget(newRunBanner_);
  footer->addWidget(forkBanner_);
  footer->addLayout(buttons);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  layout->addLayout(header);
  layout->addWidget(form_, 1);
  layout->addWidget(makeSeparator(Qt::Horizontal));
  layout->addLayout(footer);

  const TrainingSession* training = &library_.getTrainingSession();
  connect(form_, &ParameterForm::changed, this, &ParameterPanel::updateControls);
  connect(form_, &ParameterForm::committed, this, &ParameterPanel::sendEdits);
  connect(form_, &ParameterForm::presetChosen, this, [this] {
    hasNewPreset_ = true;
    updateControls();
  });
  connect(training, &TrainingSession::stateChanged, this, &ParameterPanel::updateControls);
  connect(training, &TrainingSession::editsRejected, this, &ParameterPanel::loadSelectedConfig);
  connect(&library_, &RunLibrary::selectionChanged, this, &ParameterPanel::loadSelectedConfig);
  connect(&library_, &RunLibrary::selectedUpdated, this, [this] {
    // Another process, or a plan's stored edits, may change the run. The user's pending changes are kept.
    const Config config =
        library_.getSelectedRecord() ? library_.getSelectedRecord()->getNextConfig() : runConfig_;
    if (!isTuning() && config != runConfig_ && newRunBanner_->isHidden()) loadSelectedConfig();
  });
  connect(&library_, &RunLibrary::runStarted, this, [this](bool fromQueue) {
    if (fromQueue) return;
    showSelectedRun();
    draft_.reset();
  });
  for (const QAction* action : {queue_, queueInstead_})
    connect(action, &QAction::triggered, this, [this] { queueRun(RunStart::Queued); });
  connect(restart_, &QAction::triggered, this, [this] {
    if (library_.getTrainingSession().isActive()) {
      queueRun(RunStart::ReplacingActiveRun);
    } else {
      startRun(/*isSingleStep=*/false);
    }
  });
  connect(&library_, &RunLibrary::activeRunReplaced, this, &ParameterPanel::showSelectedRun);
  connect(revert, &QAction::triggered, this, &ParameterPanel::loadSelectedConfig);
  connect(copy_, &QAction::triggered, this, &ParameterPanel::copyCommand);
  connect(dropFork, &QAction::triggered, this, [this] {
    origin_.reset();
    updateControls();
  });
  updateControls();
}

bool ParameterPanel::isTuning() const {
  const TrainingSession& training = library_.getTrainingSession();
  return !isNewRun() && training.acceptsEdits() && training.getRecord() == library_.getSelectedRecord();
}

std::optional<Config> ParameterPanel::getValidatedConfig() {
  try {
    return form_->getConfig();
  } catch (const InputError& error) {
    emit failed(QString::fromUtf8(error.what()));
    return std::nullopt;
  }
}

void ParameterPanel::startRun(bool isSingleStep) {
  if (const auto config = getValidatedConfig())
    library_.createRun(*config, origin_, isSingleStep ? RunStart::SingleStep : RunStart::Immediate);
}

void ParameterPanel::queueRun(RunStart start) {
  const auto config = getValidatedConfig();
  if (!config) return;
  // The form now describes queued runs, so later changes must not edit the selected run.
  isNewRunRequested_ = true;
  updateControls();
  emit targetChanged();
  library_.createRun(*config, origin_, start);
}

void ParameterPanel::prepareNewRun(const std::optional<Config>& config) {
  const bool restoresDraft = !config && draft_ && !isNewRun() && newRunBanner_->isHidden();
  isNewRunRequested_ = true;
  if (config) {
    origin_.reset();
    form_->setConfig(*config);
  } else if (restoresDraft) {
    origin_ = draft_->origin;
    form_->setConfig(draft_->config);
  }
  draft_.reset();
  updateControls();
  emit targetChanged();
}

void ParameterPanel::prepareFork(const NamedModel& origin) {
  prepareNewRun(makeForkConfig(origin.model));
  origin_ = origin;
  updateControls();
}

void ParameterPanel::showSelectedRun() {
  if (isNewRunRequested_ && form_->getValidConfig()) draft_ = {*form_->getValidConfig(), origin_};
  isNewRunRequested_ = false;
  loadSelectedConfig();
}

std::vector<const Parameter*> ParameterPanel::findChangedParameters(Config config) const {
  config.runtime.threads = config.runtime.getThreadCount();
  return findDifferences(config, runConfig_);
}

void ParameterPanel::loadSelectedConfig() {
  if (library_.getSelectedRecord()) runConfig_ = library_.getSelectedRecord()->getNextConfig();
  if (!isNewRun()) {
    Config shown = runConfig_;
    if (shown.runtime.threads == getUsableCoreCount()) shown.runtime.threads = 0;
    origin_.reset();
    hasNewPreset_ = false;
    form_->setConfig(shown);
  }
  updateControls();
  emit targetChanged();
}

void ParameterPanel::sendEdits() {
  const std::optional<Config> config = form_->getValidConfig();
  if (!isTuning() || !config || !newRunBanner_->isHidden()) return;
  Settings edits;
  for (const Parameter* parameter : findChangedParameters(*config))
    edits.emplace_back(parameter->key, parameter->formatValue(*config));
  for (const auto& [key, value] : edits) findParameter(key).parseValue(runConfig_, value);
  if (!edits.empty()) library_.getTrainingSession().edit(edits);
}

void ParameterPanel::updateControls() {
  const std::optional<Config> config = form_->getValidConfig();
  form_->setTuning(isTuning());
  form_->setPresetVisible(isNewRun());
  title_->setText(isNewRun()   ? tr("Parameters")
                  : isTuning() ? tr("Tune this run")
                               : tr("This run's parameters"));
  subtitle_->setText(isNewRun()   ? tr("Bold: not as in the preset")
                     : isTuning() ? tr("Changes apply at the next step")
                                  : tr("A change makes a new run"));

  std::vector<const Parameter*> fixedChanges =
      config && !isNewRun() ? findChangedParameters(*config) : std::vector<const Parameter*>();
  if (isTuning()) std::erase_if(fixedChanges, std::mem_fn(&Parameter::isLive));
  const bool needsNewRun = !isNewRun() && (hasNewPreset_ || !fixedChanges.empty());
  if (needsNewRun) {
    newRunText_->setText(
        (isTuning() ? tr("“%1” cannot change during a run.") : tr("“%1” differs from this run's."))
            .arg(hasNewPreset_ ? tr("Preset") : toQString(fixedChanges.front()->label)));
  }
  const bool isTraining = library_.getTrainingSession().isActive();
  restart_->setText(isTraining ? tr("Stop and start a new run") : tr("Start a new run"));
  queueInstead_->setEnabled(isTraining);
  newRunBanner_->setVisible(needsNewRun);
  if (origin_)
    forkText_->setText(tr("This run starts from the weights of %1.").arg(toQString(origin_->name)));
  forkBanner_->setVisible(origin_.has_value());
}

void ParameterPanel::copyCommand() {
  const auto config = getValidatedConfig();
  if (!config) return;
  QString command = QString("tourlab train --out %1-%2 %3")
                        .arg(toQString(config->preset))
                        .arg(config->problem.cityCount)
                        .arg(toQString(formatCommandLineFlags(*config)));
  if (origin_) command += " --from " + toQString(quoteForShell(origin_->source.string()));
  QApplication::clipboard()->setText(command);
  emit noticeRaised(tr("Copied: %1").arg(command));
}

}  // namespace tourlab::ui
