#include "ui/start/start_page.h"

#include <QDir>
#include <QHeaderView>
#include <QSettings>
#include <QStandardPaths>

#include "core/support/files.h"
#include "ui/start/tour_illustration.h"
#include "ui/views/view_file.h"
#include "ui/widgets/action_tile.h"
#include "ui/widgets/card.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/run_colour.h"
#include "ui/widgets/swatch_delegate.h"

namespace tourlab::ui {
namespace {

constexpr int kPathRole = SwatchDelegate::kFirstUnusedRole;

// A sweep is a directory, so the compiled-in files are copied to one. An existing copy is kept, since the
// user may have extended it.
QString extractThesisStudy() {
  const QDir source(":/studies/thesis");
  const QDir target(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                    "/tourlab/studies/thesis");
  std::filesystem::create_directories(target.filesystemPath());
  for (const QString& name : source.entryList(QDir::Files)) {
    QFile file(source.filePath(name));
    if (!target.exists(name) && file.open(QIODevice::ReadOnly))
      writeFileAtomically(target.filePath(name).toStdString(), file.readAll().toStdString());
  }
  return target.path();
}

}  // namespace

StartPage::StartPage(RunLibrary& library, const SharedActions& shared)
    : library_(library), recent_(setWidgetNames(new QTreeWidget, "recentWork", tr("Recent work"))) {
  new SwatchDelegate(recent_);
  recent_->setColumnCount(2);
  recent_->setHeaderHidden(true);
  recent_->setRootIsDecorated(false);
  recent_->setTextElideMode(Qt::ElideMiddle);
  recent_->header()->setStretchLastSection(false);
  recent_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  recent_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  auto* recentCard = new Card("recent", tr("Recent work"), recent_);
  recentCard->setHint(tr("Double-click to open · drop a file anywhere in the window"));
  auto* illustration = new TourIllustration;
  auto* illustrationCard = new Card("illustration", tr("A trained policy builds a tour"), illustration);
  illustrationCard->setHint(tr("Orange is the probability of each next city · click to inspect"));

  QAction* manual = makeAction(this, "startManual", tr("Tutorial"), {}, makeIcon(Glyph::Book));
  auto* titleRow = new QHBoxLayout;
  titleRow->addWidget(makeTextLabel("TourLab", TextRole::Display), 1);
  titleRow->addWidget(makeActionButton(manual));
  auto* header = setLayoutSpacing(new QVBoxLayout, 0, 0);
  header->addLayout(titleRow);
  header->addWidget(
      makeTextLabel(tr("Train neural solvers of the travelling salesman problem, and see how they decide."),
                    TextRole::Body, TextTone::Muted));
  header->addSpacing(spacing::kTiny);
  auto* cards = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  Card* lessonCard = makeLessonCard();
  for (Card* card : {illustrationCard, recentCard})
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* lists = setLayoutSpacing(new QVBoxLayout, 0, spacing::kMedium);
  lists->addWidget(lessonCard);
  lists->addWidget(recentCard, 1);
  lessonCard->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  cards->addWidget(illustrationCard, 1);
  cards->addLayout(lists, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), spacing::kHuge, spacing::kMedium);
  layout->addLayout(header);
  layout->addLayout(makeTiles(shared));
  layout->addLayout(cards, 1);

  connect(manual, &QAction::triggered, this, &StartPage::manualRequested);
  connect(illustration, &TourIllustration::clicked, firstTile_, &QAbstractButton::click);
  connect(recent_, &QTreeWidget::itemActivated, this,
          [this](const QTreeWidgetItem* item) { emit pathRequested(item->data(0, kPathRole).toString()); });
  connect(&library_, &RunLibrary::runsChanged, this, &StartPage::listRecentWork);
  connect(&studyJob_, &Job::failed, this, &Page::failed);
}

QLayout* StartPage::makeTiles(const SharedActions& shared) {
  auto* tiles = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  const auto addTile = [&](const QString& name, Glyph glyph, const QString& title, const QString& description,
                           auto handler) {
    auto* tile = new ActionTile(name, glyph, title, description);
    tiles->addWidget(tile, 1);
    connect(tile, &QAbstractButton::clicked, this, handler);
    return tile;
  };
  ActionTile* watch = addTile("watchAttention", Glyph::Play, tr("Watch attention"),
                              tr("Follow a bundled model through a tour, one city at a time."), [this] {
                                emit navigationRequested(PageId::Inspect, {{state_key::kPlay, true}});
                              });
  setPrimary(watch);
  firstTile_ = watch;
  addTile("trainModel", Glyph::Curve, tr("Train a model"),
          tr("Start from a preset, and tune the run while it learns."),
          [this] { emit navigationRequested(PageId::Train, {{state_key::kRun, QString()}}); });
  addTile("openStudy", Glyph::Grid, tr("The thesis's study"),
          tr("See which embeddings, decoders and settings matter."), [this] { openThesisStudy(); });
  addTile("openFile", Glyph::Open, tr("Open a file"),
          tr("Cities from TSPLIB, CSV, Excel or GeoJSON, a tour, or a model."),
          [open = shared.open] { open->trigger(); });
  return tiles;
}

Card* StartPage::makeLessonCard() {
  auto* lessons = setWidgetNames(new QTreeWidget, "lessons", tr("Lessons"));
  new SwatchDelegate(lessons);
  lessons->setHeaderHidden(true);
  lessons->setRootIsDecorated(false);
  lessons->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  lessons->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  lessons->viewport()->setCursor(Qt::PointingHandCursor);
  for (const QString& path : listLessonPaths()) {
    const int number = lessons->topLevelItemCount() + 1;
    (new QTreeWidgetItem(lessons, {QString("%1.  %2").arg(number).arg(ViewFile::read(path).title)}))
        ->setData(0, kPathRole, path);
  }
  for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated})
    connect(lessons, signal, this,
            [this](const QTreeWidgetItem* item) { emit pathRequested(item->data(0, kPathRole).toString()); });
  return new Card("lesson", tr("Five-minute lessons"), lessons);
}

void StartPage::openThesisStudy() {
  studyJob_.start(
      tr("Opening the study"), [](const ExecutionContext&) { return extractThesisStudy(); },
      [this](const QString& path) { emit pathRequested(path); });
}

void StartPage::showEvent(QShowEvent* /*event*/) { listRecentWork(); }

// Items are reused, so that updates from a run in training keep the selection.
void StartPage::listRecentWork() {
  if (!isVisible()) return;
  constexpr int kMaxRunCount = 8;
  QStringList paths;
  const auto addItem = [&](const QString& path, const QString& name, const QString& detail,
                           const QVariant& colour) {
    if (paths.contains(path)) return;
    const auto row = static_cast<int>(paths.size());
    QTreeWidgetItem* item =
        row < recent_->topLevelItemCount() ? recent_->topLevelItem(row) : new QTreeWidgetItem(recent_);
    paths << path;
    item->setText(0, name);
    item->setData(0, kPathRole, path);
    item->setData(0, SwatchDelegate::kColourRole, colour);
    item->setToolTip(0, makePlainToolTip(path));
    item->setText(1, detail);
    item->setTextAlignment(1, Qt::AlignRight);
    item->setDisabled(path.isEmpty());
  };
  for (const RunSummary& run : library_.getRuns()) {
    if (paths.size() == kMaxRunCount) break;
    if (library_.getCatalogue().getRelations(run).sweepIndex) continue;  // its sweep is listed
    const std::optional<double> gap = run.latestRow.validationGap;
    addItem(toQString(run.path.string()), toQString(run.getLabel()),
            gap ? tr("gap %1").arg(formatPercent(*gap)) : tr("run"), getRunColour(library_, run));
  }
  for (const std::filesystem::path& sweep : library_.getCatalogue().sweeps)
    addItem(toQString(sweep.string()), toQString(sweep.filename().string()), tr("sweep"), {});
  for (const QString& path : QSettings().value(kRecentPathsKey).toStringList())
    addItem(path, QFileInfo(path).fileName(), tr("opened"), {});
  if (paths.isEmpty()) addItem({}, tr("Your runs, sweeps and files will be listed here."), {}, {});
  while (recent_->topLevelItemCount() > paths.size())
    delete recent_->topLevelItem(static_cast<int>(paths.size()));
}

}  // namespace tourlab::ui
