#include "ui/shell/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QWindow>

#include "ui/analyse/analyse_page.h"
#include "ui/compare/compare_page.h"
#include "ui/inspect/inspect_page.h"
#include "ui/shell/edit_menu.h"
#include "ui/shell/file_menu.h"
#include "ui/shell/help_menu.h"
#include "ui/shell/menu_shortcut_filter.h"
#include "ui/shell/message_bar.h"
#include "ui/shell/mode_bar.h"
#include "ui/shell/presentation_controller.h"
#include "ui/shell/run_list.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/view_actions.h"
#include "ui/shell/view_sequence.h"
#include "ui/start/start_page.h"
#include "ui/sweep/sweep_page.h"
#include "ui/train/parameter_panel.h"
#include "ui/train/train_page.h"
#include "ui/widgets/panel_splitter.h"

namespace tourlab::ui {
namespace {

PageState makePathState(const char* key, const std::filesystem::path& path) {
  return {{key, toQString(path.string())}};
}

}  // namespace

MainWindow::MainWindow(const std::filesystem::path& workspace)
    : library_(workspace),
      sweeps_(library_),
      viewActions_(new ViewActions(this)),
      fileMenu_(new FileMenu(library_, cities_, this)),
      messageBar_(new MessageBar),
      modeBar_(new ModeBar),
      pages_(setWidgetNames(new QStackedWidget, "pages", tr("Pages"))),
      viewSequence_(new ViewSequence(library_, cities_, fileMenu_->getExporter(), pages_)),
      presentation_(new PresentationController(this, modeBar_, pages_, *viewActions_, *viewSequence_)),
      back_(makeAction(this, "goBack", tr("&Back"), Qt::ALT | Qt::Key_Left)),
      forward_(makeAction(this, "goForward", tr("&Forward"), Qt::ALT | Qt::Key_Right)),
      showRuns_(makeAction(this, "showRuns", tr("&Runs panel"), Qt::CTRL | Qt::Key_BracketLeft)),
      showParameters_(
          makeAction(this, "showParameters", tr("&Parameters panel"), Qt::CTRL | Qt::Key_BracketRight)) {
  setWidgetNames(this, "mainWindow", "TourLab");
  setWindowTitle("TourLab");
  setWindowIcon(makeIcon(Glyph::Tour, TextTone::Accent));
  setAcceptDrops(true);
  addPages();
  addRunList();
  auto* column = setLayoutSpacing(new QVBoxLayout, 0, 0);
  column->addWidget(messageBar_);
  column->addWidget(viewSequence_->getBar());
  column->addWidget(new PanelSplitter(runList_, Qt::LeftEdge, pages_), 1);
  setCentralWidget(new QWidget);
  auto* layout = setLayoutSpacing(new QHBoxLayout(centralWidget()), 0, 0);
  layout->addWidget(modeBar_);
  layout->addLayout(column, 1);
  connectPages();
  connectViewSequence();
  addMenus();

  connect(&library_, &RunLibrary::failed, messageBar_, &MessageBar::showError);
  connect(&cities_, &Cities::failed, messageBar_, &MessageBar::showError);
  connect(&cities_, &Cities::warned, messageBar_, &MessageBar::showNotice);
  connect(&cities_, &Cities::datasetChanged, messageBar_, &QWidget::hide);
  connect(fileMenu_, &FileMenu::failed, messageBar_, &MessageBar::showError);
  connect(&sweeps_, &SweepLibrary::failed, messageBar_, &MessageBar::showError);
  connect(&trainPage_->getParameterPanel(), &ParameterPanel::noticeRaised, this, &MainWindow::showNotice);
  connect(&fileMenu_->getExporter(), &Exporter::messagePosted, this, &MainWindow::showNotice);
  connect(viewActions_, &ViewActions::noticeRaised, this, &MainWindow::showNotice);
  connect(viewActions_, &ViewActions::maximisedViewChanged, this, &MainWindow::updatePageControls);
  connect(presentation_, &PresentationController::panelVisibilityChanged, this,
          &MainWindow::updatePageControls);
  showLocation({getSession().restoreState()});
}

// The widgets refer to the library and the cities, so they must be destroyed first.
MainWindow::~MainWindow() {
  for (int page = 0; page < pages_->count(); ++page) pages_->widget(page)->disconnect(this);
  delete presentation_;
  delete viewActions_;
  delete &fileMenu_->getExporter();
  delete statusBar();
  while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly)) delete child;
}

void MainWindow::addPages() {
  const SharedActions& shared = fileMenu_->getSharedActions();
  startPage_ = new StartPage(library_, shared);
  trainPage_ = new TrainPage(library_, cities_, shared);
  inspectPage_ = new InspectPage(library_, cities_, shared);
  comparePage_ = new ComparePage(library_, cities_, shared);
  sweepPage_ = new SweepPage(sweeps_, shared);
  analysePage_ = new AnalysePage(library_, cities_, shared);
  std::vector<Job*> jobs{
      &fileMenu_->getImportJob(), &viewSequence_->getJob(), &fileMenu_->getExporter().getSaveJob(),
      &cities_.getLoadJob(),      &library_.getLoadJob(),   &library_.getCreateJob(),
      &sweeps_.getOpenJob()};
  auto* actionGroup = new QActionGroup(this);
  const auto addPage = [&](Page* page, const QString& menuText, Glyph glyph) {
    const QString title = QString(menuText).remove('&');
    const auto id =
        static_cast<PageId>(pages_->addWidget(setWidgetNames(page, title.toLower() + "Page", title)));
    QAction* action = makeAction(actionGroup, "show" + title, menuText,
                                 QKeySequence(QString("Ctrl+%1").arg(pageActions_.size())));
    action->setCheckable(true);
    pageActions_ << action;
    modeBar_->addPageButton(action, glyph);
    connect(action, &QAction::triggered, this, [this, id] { navigateTo(id); });
    connect(page, &Page::navigationRequested, this, &MainWindow::navigateTo);
    connect(page, &Page::resultsChanged, this, &MainWindow::updatePageControls);
    connect(page, &Page::menuOpening, &fileMenu_->getExporter(), &Exporter::addExportActions);
    connect(page, &Page::failed, messageBar_, &MessageBar::showError);
    std::ranges::copy(page->getJobs(), std::back_inserter(jobs));
  };
  addPage(startPage_, tr("&Start"), Glyph::Home);
  addPage(trainPage_, tr("Tr&ain"), Glyph::Curve);
  addPage(inspectPage_, tr("&Inspect"), Glyph::Search);
  addPage(comparePage_, tr("&Compare"), Glyph::Bars);
  addPage(sweepPage_, tr("S&weep"), Glyph::Grid);
  addPage(analysePage_, tr("Anal&yse"), Glyph::Flask);
  jobs.insert(jobs.end(), {&cities_.getSolveJob(), &library_.getReferenceJob()});
  setStatusBar(new StatusBar(library_.getTrainingSession(), jobs));
}

void MainWindow::addRunList() {
  runList_ = new RunList(library_, trainPage_->getNewRunAction());
  const ParameterPanel* parameters = &trainPage_->getParameterPanel();
  connect(parameters, &ParameterPanel::targetChanged, this, [this, parameters] {
    runList_->getTree().highlightRun(
        parameters->isNewRun() ? "" : library_.getSelectedRecord()->directory.getPath());
  });
  connect(&runList_->getTree(), &RunTree::runChosen, this, [this](const std::filesystem::path& run) {
    const PageState state = makePathState(state_key::kRun, run);
    getCurrentPageId() == PageId::Train ? navigateTo(PageId::Train, state) : trainPage_->restoreState(state);
  });
  connect(runList_, &RunList::runActivated, this, [this](const std::filesystem::path& run) {
    const bool isOnTrain = getCurrentPageId() == PageId::Train;
    navigateTo(isOnTrain ? PageId::Inspect : PageId::Train,
               makePathState(isOnTrain ? state_key::kModel : state_key::kRun, run));
  });
  connect(runList_, &RunList::sweepActivated, this, [this](const std::filesystem::path& sweep) {
    navigateTo(PageId::Sweep, makePathState(state_key::kSweep, sweep));
  });
}

// Opening or starting anything activates the page that shows it.
void MainWindow::connectPages() {
  const auto makePageActivator = [this](PageId page) { return [this, page] { navigateTo(page); }; };
  const auto openRun = [this](const std::filesystem::path& run) {
    navigateTo(PageId::Train, makePathState(state_key::kRun, run));
  };
  connect(startPage_, &StartPage::pathRequested, this, &MainWindow::openPath);
  connect(fileMenu_, &FileMenu::runRequested, this, openRun);
  connect(sweepPage_, &SweepPage::runRequested, this, openRun);
  connect(fileMenu_, &FileMenu::sweepRequested, this, [this](const std::filesystem::path& sweep) {
    navigateTo(PageId::Sweep);
    sweeps_.displaySweep(sweep);
  });
  connect(sweepPage_, &SweepPage::newRequested, this, [this] {
    navigateTo(PageId::Sweep);
    if (const auto config = trainPage_->getParameterPanel().getValidatedConfig())
      sweepPage_->openNewSweepDialog(*config);
  });
  connect(sweepPage_, &SweepPage::settingsRequested, this, [this](const Config& config) {
    navigateTo(PageId::Train);
    trainPage_->getParameterPanel().prepareNewRun(config);
  });
  connect(fileMenu_, &FileMenu::modelRequested, this, makePageActivator(PageId::Inspect));
  for (const QAction* action : {inspectPage_->getDrawAction(), inspectPage_->getAddCitiesAction()})
    connect(action, &QAction::triggered, this, makePageActivator(PageId::Inspect));
  connect(&cities_, &Cities::tourOpened, this, makePageActivator(PageId::Compare));
  connect(&cities_, &Cities::opened, this, [this] {
    if (getCurrentPageId() <= PageId::Train || getCurrentPageId() == PageId::Sweep)
      navigateTo(cities_.getInstance()->points.empty() ? PageId::Compare : PageId::Inspect);
  });
  connect(trainPage_, &TrainPage::runStarting, this, [this] {
    messageBar_->hide();
    navigateTo(PageId::Train);
  });
}

void MainWindow::connectViewSequence() {
  fileMenu_->addSaveActions(viewSequence_->getFileActions());
  connect(fileMenu_, &FileMenu::viewRequested, viewSequence_, &ViewSequence::openFile);
  // A sequence is one entry of the history, so that Back leaves it.
  connect(viewSequence_, &ViewSequence::fileOpening, this,
          [this] { history_.recordLocation(getLocation()); });
  connect(viewSequence_, &ViewSequence::locationRequested, this,
          [this](PageId page, const PageState& state) { showLocation({page, state}); });
  connect(viewSequence_, &ViewSequence::failed, messageBar_, &MessageBar::showError);
  connect(viewSequence_, &ViewSequence::viewOpening, this, [this] {
    messageBar_->hide();
    viewActions_->restoreViews();
  });
  connect(viewSequence_, &ViewSequence::fileSaved, this, [this](const QString& path) {
    fileMenu_->addRecentPath(path);
    showNotice(tr("Saved %1").arg(path));
  });
}

void MainWindow::navigateTo(PageId page, const PageState& state) {
  const Location current = getLocation();
  PageState mergedState = current.state;
  mergedState.insert(state);
  if (Location{page, mergedState} != current) history_.recordLocation(current);
  showLocation({page, state});
}

void MainWindow::showLocation(const Location& location) {
  if (location.page != getCurrentPageId()) viewActions_->restoreViews();
  pages_->setCurrentWidget(getPage(location.page));
  if (!location.state.isEmpty()) getPage(location.page)->restoreState(location.state);
  updatePageControls();
}

void MainWindow::updatePageControls() {
  const PageId page = getCurrentPageId();
  fileMenu_->getExporter().setPage(getPage(page));
  pageActions_[pages_->currentIndex()]->setChecked(true);
  back_->setEnabled(history_.canGoBack());
  forward_->setEnabled(history_.canGoForward());
  showRuns_->setEnabled(page == PageId::Train || (page == PageId::Compare && comparePage_->showsCurves()));
  showParameters_->setEnabled(page == PageId::Train);
  runList_->setVisible(showRuns_->isEnabled() && showRuns_->isChecked() &&
                       !viewActions_->hasMaximisedView() && !presentation_->hidesPanels());
  // A hidden page must not add its minimum size to that of the list of runs.
  for (int i = 0; i < pages_->count(); ++i) {
    const auto policy = i == pages_->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    pages_->widget(i)->setSizePolicy(policy, policy);
  }
}

void MainWindow::addMenus() {
  const auto addMenu = [this](const QString& name, const QString& title, const QList<QAction*>& actions) {
    addMenuActions(setWidgetNames(menuBar()->addMenu(title), name, QString(title).remove('&')), actions);
  };
  const QList<QAction*> separator{nullptr};
  new MenuShortcutFilter(menuBar());
  menuBar()->addMenu(fileMenu_);
  menuBar()->addMenu(new EditMenu(cities_.getUndoStack(),
                                  {inspectPage_->getDrawAction(), inspectPage_->getAddCitiesAction()}, this));
  addMenu("runMenu", tr("&Run"), trainPage_->getMenuActions() + separator + runList_->getRunActions());
  addMenu("inspectMenu", tr("&Inspect"), inspectPage_->getMenuActions());
  connect(menuBar()->actions().back()->menu(), &QMenu::triggered, this, [this] {
    if (getCurrentPageId() != PageId::Inspect) navigateTo(PageId::Inspect);
  });
  addMenu("compareMenu", tr("&Compare"), comparePage_->getMenuActions());
  addMenu("sweepMenu", tr("&Sweep"), sweepPage_->getMenuActions());
  addMenu("analyseMenu", tr("&Analyse"), analysePage_->getMenuActions());
  addMenu("viewMenu", tr("&View"),
          pageActions_ + QList<QAction*>{nullptr, back_, forward_} + viewSequence_->getNavigationActions() +
              QList<QAction*>{nullptr, showRuns_, showParameters_} + viewActions_->getMenuActions());
  modeBar_->addToolRow({{back_, Glyph::Back}, {forward_, Glyph::Forward}});
  auto* helpMenu = new HelpMenu(*pages_, library_, this);
  menuBar()->addMenu(helpMenu);
  modeBar_->addToolRow({{helpMenu->getManualAction(), Glyph::Book}});
  connect(startPage_, &StartPage::manualRequested, helpMenu->getManualAction(), &QAction::trigger);

  for (QAction* action : {showRuns_, showParameters_}) {
    action->setCheckable(true);
    action->setChecked(true);
  }
  connect(showRuns_, &QAction::toggled, this, &MainWindow::updatePageControls);
  connect(showParameters_, &QAction::toggled, &trainPage_->getParameterPanel(), &QWidget::setVisible);
  connect(back_, &QAction::triggered, this, [this] { showLocation(history_.goBack(getLocation())); });
  connect(forward_, &QAction::triggered, this, [this] { showLocation(history_.goForward(getLocation())); });
}

void MainWindow::showNotice(const QString& text) {
  constexpr int kNoticeTimeoutMs = 6000;
  statusBar()->showMessage(text, kNoticeTimeoutMs);
}

void MainWindow::openPath(const QString& path) { fileMenu_->openPath(path); }

bool MainWindow::confirmUnsavedEdits() {
  if (!cities_.showUnsavedEdits()) return true;
  navigateTo(PageId::Inspect);
  const auto answer = QMessageBox::question(this, tr("Quit"), tr("Save the cities that you edited?"),
                                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                                            QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && fileMenu_->saveCities());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!confirmUnsavedEdits()) {
    event->ignore();
    return;
  }
  viewActions_->stopPresenting();
  getSession().saveState();
  library_.shutDown();
  sweeps_.stop();
  QMainWindow::closeEvent(event);
}

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
  const QWidget* clicked = childAt(event->pos());
  if (clicked == nullptr || !pages_->isAncestorOf(clicked)) return;
  auto* menu = setWidgetNames(new QMenu(this), "exportMenu", tr("Export"));
  menu->setAttribute(Qt::WA_DeleteOnClose);
  fileMenu_->getExporter().addExportActions(menu, clicked);
  menu->isEmpty() ? menu->deleteLater() : menu->popup(event->globalPos());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->hasUrls() || event->mimeData()->hasText()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { fileMenu_->openMimeData(*event->mimeData()); }

void MainWindow::showEvent(QShowEvent* /*event*/) { windowHandle()->installEventFilter(this); }

// The mouse's Back and Forward buttons are handled before any view can consume them.
bool MainWindow::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseButtonDblClick) return false;
  const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
  if (button != Qt::BackButton && button != Qt::ForwardButton) return false;
  if (event->type() == QEvent::MouseButtonPress) (button == Qt::BackButton ? back_ : forward_)->trigger();
  return true;
}

}  // namespace tourlab::ui
