#include "ui/sweep/sweep_page.h"

#include <QBoxLayout>
#include <QInputDialog>

#include "core/support/files.h"
#include "ui/sweep/sweep_dialog.h"
#include "ui/widgets/card.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

SweepPage::SweepPage(SweepLibrary& library, const SharedActions& shared)
    : library_(library),
      newAction_(makeAction(this, "newSweep", tr("&New sweep…"), Qt::Key_F9)),
      pauseAction_(makeAction(this, "pauseSweep", tr("&Pause"))),
      stopAction_(makeAction(this, "stopSweep", tr("St&op"))),
      resumeAction_(makeAction(this, "resumeSweep", tr("&Resume"))),
      addSeedsAction_(makeAction(this, "addSeeds", tr("&Add seeds…"))),
      openRunAction_(makeAction(this, "openSweepRun", tr("Open the run"))),
      useSettingsAction_(makeAction(this, "useSweepSettings", tr("Use its parameters"))),
      titleLabel_(setWidgetNames(new ElidedLabel(TextRole::Title, TextTone::Normal), "sweepTitle",
                                 tr("Displayed sweep"))),
      sweepMenu_(new QMenu(this)),
      sweepMenuButton_(makeMenuButton("sweeps", tr("Sweeps"), {})),
      stateLabel_(setWidgetNames(new ElidedLabel(TextRole::Body), "sweepState", tr("Sweep status"))),
      progressBar_(setWidgetNames(new QProgressBar, "sweepProgress", tr("Progress of the sweep"))),
      selectionLabel_(setWidgetNames(new ElidedLabel, "sweepChoice", tr("Selected run"))),
      views_(new SweepViews),
      placeholder_(makePlaceholder()) {
  stopAction_->setToolTip(tr("Saves the runs that are training; Resume continues them"));
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), spacing::kMedium, spacing::kMedium);
  layout->addLayout(makeHeader(shared));
  layout->addWidget(placeholder_, 1);
  layout->addWidget(views_, 1);
  // While a sweep opens, the views' own minimum would briefly exceed a small screen and widen the window.
  views_->setMinimumWidth(metrics::kMinWindowWidth * 3 / 4);
  addSelectionControls();

  connect(newAction_, &QAction::triggered, this, &SweepPage::newRequested);
  connect(pauseAction_, &QAction::triggered, this, [this] { library_.setPaused(true); });
  connect(stopAction_, &QAction::triggered, &library_, &SweepLibrary::stop);
  connect(resumeAction_, &QAction::triggered, this,
          [this] { library_.isRunning() ? library_.setPaused(false) : library_.resume(); });
  connect(addSeedsAction_, &QAction::triggered, this, &SweepPage::openSeedsDialog);
  connect(&library_, &SweepLibrary::sweepsChanged, this, &SweepPage::listSweeps);
  connect(&library_, &SweepLibrary::displayedSweepChanged, this, &SweepPage::showSweep);
  connect(&library_, &SweepLibrary::stateChanged, this, &SweepPage::showState);
  connect(views_, &SweepViews::runsSelected, this, &SweepPage::selectRun);
  connect(views_, &SweepViews::runsActivated, this, [this](const RunSet& runs) {
    selectRun(runs);
    if (runs.empty()) return;
    if (openRunAction_->isEnabled()) {
      openRunAction_->trigger();
    } else {
      emit failed(tr("The run cannot be opened: it has not started, or the sweep keeps only its scores."));
    }
  });
  connect(views_, &SweepViews::analysisChanged, this, &Page::resultsChanged);
  connect(&library_, &SweepLibrary::failed, this, [this] { pendingState_.clear(); });
  connect(views_, &SweepViews::failed, this, &Page::failed);
  listSweeps();
  showSweep();
}

QLayout* SweepPage::makeHeader(const SharedActions& shared) {
  sweepMenuButton_->setMenu(sweepMenu_);
  progressBar_->setTextVisible(false);
  progressBar_->setFixedWidth(4 * spacing::kHuge);
  auto* titles = setLayoutSpacing(new QVBoxLayout, 0, 0);
  titles->addWidget(titleLabel_);
  titles->addWidget(stateLabel_);
  auto* header = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  header->addLayout(titles, 1);
  header->addWidget(progressBar_);
  // A button appears only while it applies; the menu always has every action.
  for (QAction* action : {pauseAction_, resumeAction_, stopAction_, addSeedsAction_, newAction_}) {
    QToolButton* button = action == newAction_ ? makePrimaryButton(action) : makeActionButton(action);
    header->addWidget(button);
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
  }
  header->addWidget(sweepMenuButton_);
  header->addWidget(shared.makeExportButton("sweep"));
  return header;
}

QWidget* SweepPage::makePlaceholder() {
  auto* placeholder = setWidgetNames(new QWidget, "noSweep", tr("What to do next"));
  auto* layout = setLayoutSpacing(new QVBoxLayout(placeholder), 0, spacing::kSmall);
  layout->addStretch();
  for (QLabel* label :
       {makeTextLabel(tr("Which setting matters?"), TextRole::Title),
        makeTextLabel(
            tr("A sweep trains many settings with several seeds each, and states what each axis changes.\n"
               "Press New sweep (F9), or open a sweep's directory."),
            TextRole::Body, TextTone::Muted)}) {
    label->setAlignment(Qt::AlignCenter);
    layout->addWidget(label);
  }
  layout->addStretch();
  return placeholder;
}

void SweepPage::addSelectionControls() {
  Card& card = views_->getTableCard();
  card.addHeaderWidget(selectionLabel_, 1);
  for (QAction* action : {openRunAction_, useSettingsAction_}) card.addHeaderWidget(makeActionButton(action));
  useSettingsAction_->setToolTip(tr("Starts the form of a new run with this run's parameters"));
  connect(openRunAction_, &QAction::triggered, this, [this] {
    emit runRequested(library_.getDisplayedSweep()->directory.getRunDirectory(*findSelectedRun()));
  });
  connect(useSettingsAction_, &QAction::triggered, this, [this] {
    Config config = library_.getDisplayedSweep()->schedule->getConfig(*findSelectedRun());
    config.runtime.threads = 0;
    emit settingsRequested(config);
  });
}

QList<QAction*> SweepPage::getMenuActions() const {
  return QList<QAction*>{newAction_, pauseAction_, stopAction_, resumeAction_, addSeedsAction_, nullptr} +
         views_->getMenuActions() + QList<QAction*>{nullptr, openRunAction_, useSettingsAction_};
}

PageState SweepPage::saveState() const {
  if (!pendingState_.isEmpty() || !library_.getDisplayedSweep()) return pendingState_;
  PageState state = views_->savePageState();
  state[state_key::kSweep] = toQString(getDirectory().string());
  state["selectedRun"] = toQString(selectedRunName_);
  return state;
}

void SweepPage::restoreState(const PageState& state) {
  const std::filesystem::path path = state.value(state_key::kSweep).toString().toStdString();
  if (path.empty() || !SweepDirectory::isSweep(path)) return;
  pendingState_ = state;
  normalisePath(path) == getDirectory() ? showSweep() : library_.displaySweep(path);
}

void SweepPage::openNewSweepDialog(const Config& base) {
  if (dialog_ == nullptr) {
    dialog_ = new SweepDialog(this);
    connect(dialog_, &QDialog::accepted, this,
            [this] { library_.startNewSweep(dialog_->makeSpec(), dialog_->getSweepName()); });
  }
  dialog_->openWithConfig(base);
}

void SweepPage::showEvent(QShowEvent* /*event*/) { library_.setPolling(true); }
void SweepPage::hideEvent(QHideEvent* /*event*/) { library_.setPolling(false); }

void SweepPage::listSweeps() {
  sweepMenu_->clear();
  for (const std::filesystem::path& path : library_.getSweepPaths()) {
    QAction* action =
        sweepMenu_->addAction(toQString(path.filename().string()).replace("&", "&&"), this, [this, path] {
          emit navigationRequested(PageId::Sweep, {{state_key::kSweep, toQString(path.string())}});
        });
    action->setCheckable(true);
    action->setChecked(path == getDirectory());
  }
  sweepMenuButton_->setVisible(library_.getSweepPaths().size() > (library_.getDisplayedSweep() ? 1 : 0));
  showState();
}

void SweepPage::showSweep() {
  const auto& sweep = library_.getDisplayedSweep();
  views_->setVisible(sweep != nullptr);
  placeholder_->setVisible(!sweep);
  views_->setSweep(sweep);
  const PageState state = std::exchange(pendingState_, {});
  if (sweep && !state.isEmpty() &&
      normalisePath(state[state_key::kSweep].toString().toStdString()) == getDirectory()) {
    views_->restorePageState(state);
    selectedRunName_ = state.value("selectedRun", toQString(selectedRunName_)).toString().toStdString();
  }
  titleLabel_->setText(sweep ? toQString(sweep->directory.getName()) : tr("Sweep"));
  for (qsizetype i = 0; i < sweepMenu_->actions().size(); ++i)
    sweepMenu_->actions()[i]->setChecked(library_.getSweepPaths().at(i) == getDirectory());
  showState();
  showSelection();
  emit resultsChanged();
}

QString SweepPage::formatState() const {
  const auto& [directory, schedule, estimate, initialWork, isHeld, isOnCluster, revision, specWriteTime,
               hasRunDirectories] = *library_.getDisplayedSweep();
  const auto count = [&runs = schedule->runs](SweepRun::Status status) {
    return std::ranges::count(runs, status, &SweepRun::status);
  };
  QStringList parts{(estimate.runCount == 1 ? tr("%1 of %2 run ended") : tr("%1 of %2 runs ended"))
                        .arg(estimate.runCount - estimate.pendingRunCount)
                        .arg(estimate.runCount)};
  for (const SweepRun::Status status :
       {SweepRun::Status::Training, SweepRun::Status::Pruned, SweepRun::Status::Failed}) {
    if (count(status) > 0 &&
        (status != SweepRun::Status::Training || !library_.isRunningDisplayedSweep() || !library_.isPaused()))
      parts << QString("%1 %2").arg(count(status)).arg(toQString(getEnumName(kSweepStatusNames, status)));
  }
  const QString remainingTime = tr("about %1 left").arg(toQString(formatDuration(estimate.seconds)));
  if (estimate.pendingRunCount > 0) {
    parts << (library_.isRunningDisplayedSweep() ? (library_.isPaused() ? tr("paused") : remainingTime)
              : isHeld                           ? tr("in another process, %1").arg(remainingTime)
              : isOnCluster                      ? tr("submitted to Slurm")
                                                 : tr("stopped, %1").arg(remainingTime));
  }
  parts << toQString(describeTraining(*schedule, getAllRuns(*schedule))).split("; ");
  return parts.join(" · ");
}

void SweepPage::showState() {
  const auto& sweep = library_.getDisplayedSweep();
  const bool isIdle = sweep && !library_.isRunning() && !sweep->isLocked;
  const bool hasWork = sweep && (sweep->estimate.pendingRunCount > 0 ||
                                 std::ranges::any_of(sweep->schedule->runs, [](const SweepRun& run) {
                                   return run.status == SweepRun::Status::Failed && !run.scores.endStatus;
                                 }));
  newAction_->setEnabled(!library_.isRunning());
  pauseAction_->setEnabled(library_.isRunning() && !library_.isPaused());
  stopAction_->setEnabled(library_.isRunning());
  resumeAction_->setEnabled(library_.isRunning() ? library_.isPaused() : isIdle && hasWork);
  addSeedsAction_->setEnabled(isIdle);
  stateLabel_->setText(sweep ? formatState() : QString());
  progressBar_->setVisible(sweep && sweep->estimate.pendingRunCount > 0);
  if (sweep) progressBar_->setValue(qRound(100 * sweep->estimate.completedFraction));
}

void SweepPage::openSeedsDialog() {
  const auto seeds = static_cast<int>(library_.getDisplayedSweep()->schedule->spec.seeds.size());
  auto* dialog = setWidgetNames(new QInputDialog(this), "seedsDialog", tr("Add seeds"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Add seeds"));
  dialog->setLabelText(
      tr("The current seed count is %1. Finished runs are kept. Total seed count:").arg(seeds));
  dialog->setInputMode(QInputDialog::IntInput);
  dialog->setIntRange(seeds + 1, kMaxSweepSeedCount);
  connect(dialog, &QInputDialog::intValueSelected, &library_, [this](int count) {
    if (library_.getDisplayedSweep()) library_.resume(count);
  });
  dialog->open();
}

// Selects the first seed of the point with the best validation gap.
void SweepPage::selectRun(const RunSet& runs) {
  if (runs.empty()) return;
  const SweepSchedule& schedule = *views_->getAnalysis()->slice.schedule;
  const std::vector<RunSet> points = groupByPoint(schedule, runs);
  selectedRunName_ = schedule.runs[points[findBestGroup(schedule, points).value_or(0)].front()].name;
  showSelection();
}

const SweepRun* SweepPage::findSelectedRun() const {
  if (!library_.getDisplayedSweep()) return nullptr;
  const std::vector<SweepRun>& runs = library_.getDisplayedSweep()->schedule->runs;
  const auto found = std::ranges::find(runs, selectedRunName_, &SweepRun::name);
  return found == runs.end() ? nullptr : &*found;
}

void SweepPage::showSelection() {
  const SweepRun* run = findSelectedRun();
  useSettingsAction_->setEnabled(run != nullptr);
  openRunAction_->setEnabled(
      run != nullptr && RunDirectory::isRun(library_.getDisplayedSweep()->directory.getRunDirectory(*run)));
  selectionLabel_->setText(run == nullptr ? tr("Double-click a row to open its run")
                                          : toQString(run->name).replace(',', ", ") + ": " +
                                                toQString(run->scores.errorMessage.empty()
                                                              ? getEnumName(kSweepStatusNames, run->status)
                                                              : run->scores.errorMessage));
}

}  // namespace tourlab::ui
