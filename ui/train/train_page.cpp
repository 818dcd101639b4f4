#include "ui/train/train_page.h"

#include <QElapsedTimer>

#include "ui/train/fork_dialog.h"
#include "ui/train/network_view.h"
#include "ui/train/new_run_view.h"
#include "ui/train/parameter_panel.h"
#include "ui/train/run_overview.h"
#include "ui/train/update_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_splitter.h"

namespace tourlab::ui {
namespace {

using State = TrainingSession::State;

constexpr const char* kShowsRewardKey = "showsReward";
constexpr const char* kSettingsKey = "settings";
constexpr auto kTabNames = std::to_array<std::string_view>({"overview", "update", "network"});

QString describeConfig(const Config& config) {
  const auto getValue = [&](std::string_view key) {
    return toQString(findParameter(key).formatValue(config));
  };
  QStringList clauses{
      (config.problem.trainData.isSet() ? TrainPage::tr("%1 cities from %2") : TrainPage::tr("%1 %2 cities"))
          .arg(formatCount(config.problem.cityCount), toQString(config.problem.formatSourceName()))};
  if (config.model.isStepEncoder()) clauses << getValue("architecture");
  for (const char* key : {"embedding", "decoder", "baseline"}) {
    if (findParameter(key).isApplicable(config)) clauses << getValue(key) + ' ' + key;
  }
  return clauses.join(" · ");
}

QString summariseRun(const RunRecord& record) {
  const RunLabels& labels = record.directory.getLabels();
  QStringList clauses;
  if (!labels.forkedFrom.empty())
    clauses << TrainPage::tr("Forked from %1").arg(toQString(labels.forkedFrom));
  if (record.result) clauses << toQString(record.result->formatSummary());
  if (!labels.note.empty()) clauses.prepend(toQString(labels.note).simplified());
  return clauses.join(" · ");
}

}  // namespace

TrainPage::TrainPage(RunLibrary& library, Cities& cities, const SharedActions& shared)
    : library_(library),
      newRun_(makeAction(this, "newRun", tr("&New run"), Qt::CTRL | Qt::Key_T, makeIcon(Glyph::Add))),
      start_(makeAction(this, "start", tr("&Start"), Qt::Key_F5, makeIcon(Glyph::Play))),
      pause_(makeAction(this, "pause", tr("&Pause"), Qt::Key_F6, makeIcon(Glyph::Pause))),
      step_(makeAction(this, "step", tr("S&tep"), Qt::Key_F10, makeIcon(Glyph::Next))),
      stop_(makeAction(this, "stop", tr("St&op"), Qt::SHIFT | Qt::Key_F5, makeIcon(Glyph::Stop))),
      resume_(makeAction(this, "resume", tr("&Resume"), Qt::CTRL | Qt::Key_F5, makeIcon(Glyph::Play))),
      inspect_(makeAction(this, "inspectRun", tr("&Inspect"), Qt::CTRL | Qt::Key_I, makeIcon(Glyph::Search))),
      reuse_(makeAction(this, "reuseParameters", tr("New run with this run's par&ameters"))),
      title_(setWidgetNames(new ElidedLabel(TextRole::Title, TextTone::Normal), "runTitle",
                            tr("Name of the run"))),
      subtitle_(setWidgetNames(new ElidedLabel, "runDescription", tr("Description of the run"))),
      summary_(setWidgetNames(new ElidedLabel, "runSummary", tr("Summary of the run"))),
      overview_(new RunOverview(library, cities)),
      newRunView_(new NewRunView),
      update_(new UpdateView),
      network_(new NetworkView),
      tabs_(new SegmentedControl("trainTabs", tr("View of the run"),
                                 {tr("Overview"), tr("Update"), tr("Network")})),
      body_(new QStackedWidget),
      parameters_(new ParameterPanel(library)) {
  for (QWidget* view : std::initializer_list<QWidget*>{overview_, newRunView_, update_, network_})
    body_->addWidget(view);
  auto* centre = setLayoutSpacing(new QVBoxLayout(new QWidget), spacing::kMedium, spacing::kSmall);
  centre->addLayout(makeHeader(shared));
  centre->addWidget(body_, 1);
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)
      ->addWidget(new PanelSplitter(parameters_, Qt::RightEdge, centre->parentWidget()));

  connectActions();
  connectTabs();
  const auto updateNow = [this] {
    updateActions();
    redraw();
  };
  connect(&library_.getTrainingSession(), &TrainingSession::stateChanged, this, updateNow);
  connect(&library_, &RunLibrary::selectionChanged, this, [=, this] {
    // A new run that is being prepared stays on the page, unless the user has asked for this one.
    const bool wasRequested = !std::exchange(requestedRun_, {}).empty();
    overview_->getCurves().clearRun();
    if (wasRequested && parameters_->isNewRun()) parameters_->showSelectedRun();
    updateNow();
  });
  connect(parameters_, &ParameterPanel::targetChanged, this, &TrainPage::updateActions);
  for (const auto signal : {&RunLibrary::runsChanged, &RunLibrary::selectedUpdated}) {
    connect(&library_, signal, this, [this] {
      updateActions();
      requestRedraw();
    });
  }
  ParameterForm* form = &parameters_->getForm();
  const auto showFormConfig = [this, form] {
    newRunView_->showConfig(form->getValidConfig());
    updateHeader();
    updateTabs();
  };
  connect(form, &ParameterForm::changed, this, showFormConfig);
  connect(newRunView_, &NewRunView::presetChosen, form, &ParameterForm::choosePreset);
  connect(overview_, &RunOverview::inspectionRequested, this,
          [this](const PageState& state) { emit navigationRequested(PageId::Inspect, state); });
  connect(parameters_, &ParameterPanel::failed, this, &Page::failed);
  for (const Job* job : {&forkJob_, &overview_->getValidationSetJob()})
    connect(job, &Job::failed, this, &Page::failed);
  redrawTimer_.setSingleShot(true);
  connect(&redrawTimer_, &QTimer::timeout, this, [this] {
    if (needsRedraw_) requestRedraw();
  });
  showFormConfig();
  updateNow();
}

QLayout* TrainPage::makeHeader(const SharedActions& shared) {
  auto* titleRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  titleRow->addWidget(title_, 1);
  for (QAction* action : {start_, pause_, resume_, inspect_, parameters_->getQueueAction(), step_, stop_}) {
    buttons_[action] = makeActionButton(
        action, action == step_ || action == stop_ ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    titleRow->addWidget(buttons_[action]);
  }
  exportButton_ = shared.makeExportButton("train");
  titleRow->addWidget(exportButton_);
  auto* header = setLayoutSpacing(new QVBoxLayout, 0, 0);
  header->addLayout(titleRow);
  auto* descriptions = setLayoutSpacing(new QVBoxLayout, 0, 0);
  for (QLabel* label : {subtitle_, summary_}) {
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    descriptions->addWidget(label);
  }
  auto* secondRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  secondRow->addLayout(descriptions, 1);
  secondRow->addWidget(tabs_);
  header->addSpacing(spacing::kTiny);
  header->addLayout(secondRow);
  return header;
}

void TrainPage::connectTabs() {
  for (int index = 0; index < tabs_->count(); ++index) {
    tabActions_ << makeAction(this, "show" + tabs_->tabText(index), tr("%1 tab").arg(tabs_->tabText(index)));
    connect(tabActions_.back(), &QAction::triggered, this, [this, index] {
      emit navigationRequested(PageId::Train, {{state_key::kTab, toQString(kTabNames[index])}});
    });
  }
  connect(tabs_, &QTabBar::currentChanged, this, [this] {
    updateActions();
    requestRedraw();
  });
  connect(network_, &NetworkView::parameterRequested, &parameters_->getForm(), &ParameterForm::showParameter);
  connect(network_, &NetworkView::inspectionRequested, this, [this](PageState state) {
    state[state_key::kModel] = toQString(getDirectory().string());
    emit navigationRequested(PageId::Inspect, state);
  });
}

void TrainPage::updateTabs() {
  library_.getTrainingSession().setRecordsSteps(isVisible() && tabs_->currentIndex() != OverviewTab);
  const RunRecord* record = parameters_->isNewRun() ? nullptr : library_.getSelectedRecord().get();
  const std::shared_ptr<const UpdateRecord> recordedStep = record != nullptr ? record->recordedStep : nullptr;
  if (tabs_->currentIndex() == UpdateTab) update_->showRecord(recordedStep);
  if (tabs_->currentIndex() != NetworkTab) return;
  // The diagram follows the form, so it shows a run's norms only while the form has that run's network.
  const std::optional<Config>& config = parameters_->getForm().getValidConfig();
  const bool isRunNetwork = record != nullptr && config && config->model == record->getNextConfig().model;
  if (config)
    network_->showNetwork(*config, isRunNetwork ? recordedStep.get() : nullptr, isRunNetwork && hasResults());
}

void TrainPage::connectActions() {
  const TrainingSession* training = &library_.getTrainingSession();
  connect(newRun_, &QAction::triggered, this,
          [this] { emit navigationRequested(PageId::Train, {{state_key::kRun, QString()}}); });
  connect(reuse_, &QAction::triggered, this, [this] {
    newRun_->trigger();
    parameters_->prepareNewRun(library_.getSelectedRecord()->directory.getConfig());
  });
  connect(start_, &QAction::triggered, this, [this] { startOrContinue(false); });
  connect(step_, &QAction::triggered, this, [this] { startOrContinue(true); });
  connect(pause_, &QAction::triggered, training, &TrainingSession::pause);
  connect(stop_, &QAction::triggered, training, &TrainingSession::stop);
  connect(resume_, &QAction::triggered, &library_, &RunLibrary::resumeSelected);
  connect(inspect_, &QAction::triggered, this, [this] {
    emit navigationRequested(PageId::Inspect, {{state_key::kModel, toQString(getDirectory().string())}});
  });
  connect(parameters_->getForkAction(), &QAction::triggered, this, &TrainPage::openForkDialog);
}

QList<QAction*> TrainPage::getMenuActions() const {
  return QList<QAction*>{newRun_,
                         reuse_,
                         parameters_->getForkAction(),
                         nullptr,
                         start_,
                         pause_,
                         step_,
                         stop_,
                         resume_,
                         parameters_->getQueueAction(),
                         nullptr,
                         inspect_,
                         parameters_->getCopyAction(),
                         nullptr} +
         tabActions_ + overview_->getCurves().getMenuActions();
}

std::vector<Job*> TrainPage::getJobs() { return {&forkJob_, &overview_->getValidationSetJob()}; }

bool TrainPage::hasResults() const {
  return !parameters_->isNewRun() && !library_.getSelectedRecord()->rows.empty();
}

bool TrainPage::hasFigure() const {
  return hasResults() || (tabs_->currentIndex() == NetworkTab && !network_->getDiagram().blocks.empty());
}

PageState TrainPage::saveViewState() const {
  PageState state = saveState();
  const std::optional<Config>& config = parameters_->getForm().getValidConfig();
  if (!parameters_->isNewRun() || !config) return state;
  QVariantMap settings;
  for (const auto& [key, value] : listSettings(*config)) settings[toQString(key)] = toQString(value);
  state[kSettingsKey] = settings;
  return state;
}

void TrainPage::setPresenting(bool isPresenting) {
  if (isPresenting) wasPanelVisible_ = !parameters_->isHidden();
  parameters_->setVisible(!isPresenting && wasPanelVisible_);
}

void TrainPage::advanceStep(int offset) {
  if (offset > 0 && tabs_->currentIndex() == UpdateTab) step_->trigger();
}

PageState TrainPage::saveState() const {
  std::filesystem::path run =
      parameters_->isNewRun() ? "" : library_.getSelectedRecord()->directory.getPath();
  if (!requestedRun_.empty() && library_.getLoadJob().isBusy()) run = requestedRun_;
  return {{state_key::kRun, toQString(run.string())},
          {kShowsRewardKey, overview_->getCurves().showsReward()},
          {state_key::kTab, toQString(kTabNames[tabs_->currentIndex()])}};
}

void TrainPage::restoreState(const PageState& state) {
  overview_->getCurves().setShowsReward(
      state.value(kShowsRewardKey, overview_->getCurves().showsReward()).toBool());
  tabs_->setCurrentIndex(
      static_cast<int>(toQStringList(kTabNames).indexOf(state[state_key::kTab].toString())));
  if (state.contains(kSettingsKey)) {
    Settings settings;
    for (const auto& [key, value] : state[kSettingsKey].toMap().toStdMap())
      settings.emplace_back(key.toStdString(), value.toString().toStdString());
    try {
      parameters_->prepareNewRun(makeConfig(settings));
    } catch (const InputError& error) {
      emit failed(QString::fromUtf8(error.what()));
    }
    return;
  }
  if (!state.contains(state_key::kRun)) return;
  requestedRun_ = state[state_key::kRun].toString().toStdString();
  if (requestedRun_.empty() || !std::filesystem::exists(requestedRun_)) {
    requestedRun_.clear();
    library_.getLoadJob().cancel();
    parameters_->prepareNewRun();
    return;
  }
  library_.selectRun(std::filesystem::path(requestedRun_));
}

void TrainPage::startOrContinue(bool isSingleStep) {
  TrainingSession& training = library_.getTrainingSession();
  if (training.isActive()) {
    isSingleStep ? training.stepOnce() : training.resume();
  } else {
    emit runStarting();
    parameters_->startRun(isSingleStep);
    updateActions();
  }
}

void TrainPage::openForkDialog() {
  const auto& record = library_.getSelectedRecord();
  QDialog* dialog = makeForkDialog(this, record ? &record->directory : nullptr, library_.getCheckpoints(),
                                   [this](const ModelSource& source) {
                                     forkJob_.start(
                                         tr("Opening the checkpoint"),
                                         [source](const ExecutionContext&) { return source.load(); },
                                         [this](const NamedModel& origin) {
                                           newRun_->trigger();
                                           parameters_->prepareFork(origin);
                                           parameters_->show();
                                         });
                                   });
  dialog->open();
}

void TrainPage::updateActions() {
  const TrainingSession& training = library_.getTrainingSession();
  const State state = training.getState();
  const bool isNewRun = parameters_->isNewRun();
  start_->setText(state == State::Paused ? tr("&Continue") : tr("&Start"));
  start_->setEnabled((state == State::Idle && !library_.isCreatingRun()) || state == State::Paused);
  pause_->setEnabled(state == State::Running);
  step_->setEnabled(start_->isEnabled() || state == State::Running);
  stop_->setEnabled(state != State::Idle && state != State::Stopping);
  resume_->setEnabled(library_.canResumeSelected());
  inspect_->setEnabled(hasResults());
  reuse_->setEnabled(library_.getSelectedRecord() != nullptr);

  // The buttons are those that apply to what the page shows, and the first is the primary one.
  QList<QAction*> shown{inspect_};
  if (isNewRun) {
    shown = training.isActive() ? QList{parameters_->getQueueAction()}
                                : QList{start_, parameters_->getQueueAction(), step_};
  } else if (training.isActive() && training.getRecord() == library_.getSelectedRecord()) {
    shown = {state == State::Paused ? start_ : pause_, step_, stop_};
  } else if (resume_->isEnabled()) {
    shown.prepend(resume_);
  }
  for (const auto& [action, button] : buttons_) {
    button->setVisible(shown.contains(action));
    setPrimary(button, action == shown.front());
  }
  exportButton_->setVisible(!isNewRun || tabs_->currentIndex() == NetworkTab);
  updateTabs();
  // The overview has two forms, so the other tabs' views come one index later.
  if (const int index = tabs_->currentIndex() + (isNewRun || tabs_->currentIndex() != OverviewTab ? 1 : 0);
      index != body_->currentIndex()) {
    body_->setCurrentIndex(index);
    emit resultsChanged();
  }
  updateHeader();
}

void TrainPage::updateHeader() {
  const RunRecord* record = parameters_->isNewRun() ? nullptr : library_.getSelectedRecord().get();
  const std::optional<Config> config =
      record != nullptr ? record->getNextConfig() : parameters_->getForm().getValidConfig();
  title_->setText(record != nullptr ? toQString(record->directory.getLabel()) : tr("New run"));
  if (config) subtitle_->setText(describeConfig(*config));
  summary_->setText(record != nullptr ? summariseRun(*record) : QString());
  summary_->setVisible(!summary_->text().isEmpty());
}

void TrainPage::showEvent(QShowEvent* /*event*/) {
  updateTabs();
  if (needsRedraw_) redraw();
}

void TrainPage::hideEvent(QHideEvent* /*event*/) { library_.getTrainingSession().setRecordsSteps(false); }

void TrainPage::requestRedraw() {
  needsRedraw_ = true;
  if (tabs_->currentIndex() != OverviewTab) {
    emit resultsChanged();
    return;
  }
  const TrainingSession& training = library_.getTrainingSession();
  const bool isThrottled = training.getState() == State::Running || training.getState() == State::Testing;
  if (!isVisible() || (isThrottled && redrawTimer_.isActive())) return;
  QElapsedTimer clock;
  clock.start();
  redraw();
  // Training uses every core, so the interval grows with the paint time, which a synchronous paint measures.
  // A run that is starting has no rows yet, and its state changes share one deferred paint.
  if (isThrottled && hasResults() && training.getRecord() == library_.getSelectedRecord())
    overview_->repaint();
  constexpr qint64 kIntervalToDrawTimeRatio = 40;
  redrawTimer_.start(
      static_cast<int>(std::clamp<qint64>(kIntervalToDrawTimeRatio * clock.elapsed(), 100, 1000)));
}

void TrainPage::redraw() {
  needsRedraw_ = false;
  emit resultsChanged();
  overview_->showSelectedRun();
}

std::vector<ExportableFigure> TrainPage::getFigures() {
  if (tabs_->currentIndex() == NetworkTab && !network_->getDiagram().blocks.empty())
    return {network_->makeFigure(title_->text())};
  if (std::vector<ExportableFigure> figures = update_->getFigures();
      tabs_->currentIndex() == UpdateTab && !figures.empty())
    return figures;
  if (needsRedraw_) redraw();
  return overview_->getFigures();
}

std::vector<FileExport> TrainPage::getTableExports() const {
  const RunRecord& record = *library_.getSelectedRecord();
  return {
      FileExport::fromCsv(tr("The run's metrics"), toQString(record.directory.getName()) + "-metrics",
                          [rows = record.rows](const ExecutionContext&) { return formatMetricsCsv(rows); })};
}

}  // namespace tourlab::ui
