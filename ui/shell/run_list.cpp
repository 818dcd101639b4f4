#include "ui/shell/run_list.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMessageBox>
#include <QPushButton>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels_dialog.h"

namespace tourlab::ui {

using Path = std::filesystem::path;

RunList::RunList(RunLibrary& library, QAction* newRunAction)
    : library_(library),
      tree_(new RunTree(library)),
      emptyLabel_(makePlainLabel("noRuns", tr("No runs"))),
      startQueue_(makeAction(this, "startQueue", tr("Start the restored q&ueue"))),
      startQueueButton_(makeActionButton(startQueue_)) {
  setObjectName("runList");
  startQueue_->setToolTip(tr("Trains the runs that were queued when the window was closed"));
  startQueueButton_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLineEdit* filter = makeSearchField("runFilter", tr("Filter runs"));
  filter->setToolTip(tr("Words from a name, note, status or preset, or settings such as cities=50"));
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
  emptyLabel_->setAlignment(Qt::AlignCenter);
  emptyLabel_->setWordWrap(true);
  setTextStyle(emptyLabel_, TextRole::Caption, TextTone::Muted);
  (new QVBoxLayout(tree_->viewport()))->addWidget(emptyLabel_);

  auto* header = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  header->addWidget(makeTextLabel(tr("Runs"), TextRole::Heading), 1);
  header->addWidget(makeActionButton(newRunAction));
  auto* filterRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kTiny);
  filterRow->addWidget(filter, 1);
  filterRow->addWidget(makeOrderButton());
  auto* controls = setLayoutSpacing(new QVBoxLayout, spacing::kMedium, spacing::kSmall);
  controls->addLayout(header);
  controls->addLayout(filterRow);
  controls->addWidget(startQueueButton_);
  auto* hint = new ElidedLabel;
  hint->setText(tr("Click a dot to compare that run"));
  auto* footer = setLayoutSpacing(new QVBoxLayout, spacing::kMedium, 0);
  footer->addWidget(hint);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  layout->addLayout(controls);
  auto* treeRow = new QHBoxLayout;
  treeRow->setContentsMargins(spacing::kTiny, 0, spacing::kTiny, 0);
  treeRow->addWidget(tree_);
  layout->addLayout(treeRow, 1);
  layout->addLayout(footer);
  addRunActions();

  connect(startQueue_, &QAction::triggered, &library_, &RunLibrary::startQueue);
  connect(filter, &QLineEdit::textChanged, tree_, &RunTree::setFilter);
  connect(tree_, &RunTree::rowsChanged, this, &RunList::updateControls);
  connect(tree_, &QTreeWidget::itemSelectionChanged, this, &RunList::updateControls);
  connect(tree_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
    if (const Path run = RunTree::getRunPath(*item); !run.empty()) emit runActivated(run);
    if (const Path sweep = RunTree::getSweepPath(*item); !sweep.empty()) emit sweepActivated(sweep);
  });
  updateControls();
}

QWidget* RunList::makeOrderButton() {
  auto* orders = new QActionGroup(this);
  for (const QString& text : {tr("&Newest first"), tr("By n&ame"), tr("By &gap"), tr("By &status")}) {
    const auto index = orders->actions().size();
    QAction* action = makeAction(orders, QString("runOrder%1").arg(index), text);
    action->setCheckable(true);
    action->setChecked(index == 0);
    connect(action, &QAction::triggered, tree_,
            [this, index] { tree_->setOrder(static_cast<RunTree::Order>(index)); });
  }
  QToolButton* button = makeMenuButton("runOrder", tr("Sort the runs"), orders->actions());
  button->setToolTip(button->text());
  button->setIcon(makeIcon(Glyph::Sort, TextTone::Muted));
  button->setAutoRaise(true);
  return button;
}

void RunList::addRunActions() {
  const auto add = [this](const QString& name, const QString& text, const QKeySequence& key, auto handler) {
    actions_ << makePageAction(tree_, name, text, key);
    connect(actions_.back(), &QAction::triggered, this, handler);
  };
  add("describeRun", tr("Name, note and co&lour…"), Qt::Key_F2, [this] { openLabelsDialog(); });
  add("tickRuns", tr("Chec&k or uncheck for comparison"), Qt::Key_Space, [this] {
    const std::vector<Path> runs = tree_->getHighlightedRuns();
    library_.setChecked(runs, !library_.isChecked(runs.front()));
  });
  add("enqueueRuns", tr("Add to the queu&e"), {}, [this] {
    for (const Path& path : tree_->getHighlightedRuns()) {
      if (const RunSummary* run = library_.findRun(path); run != nullptr && run->canResume())
        library_.enqueue(path);
    }
  });
  add("dequeueRuns", tr("Re&move from the queue"), {}, [this] {
    for (const Path& run : tree_->getHighlightedRuns()) library_.dequeue(run);
  });
  add("deleteRuns", tr("&Delete…"), QKeySequence::Delete, [this] { confirmDeletion(); });
}

void RunList::updateControls() {
  emptyLabel_->setText(library_.getRuns().empty() ? tr("Every run that you start is saved here.")
                                                  : tr("No run matches the filter."));
  emptyLabel_->setVisible(tree_->topLevelItemCount() == 0);
  startQueue_->setEnabled(library_.isQueueSuspended());
  startQueueButton_->setVisible(library_.isQueueSuspended());
  const std::vector<Path> runs = tree_->getHighlightedRuns();
  const auto hasMatchingRun = [&](const auto& predicate) {
    return std::ranges::any_of(runs, [&](const Path& path) {
      const RunSummary* run = library_.findRun(path);
      return run != nullptr && predicate(*run);
    });
  };
  const auto isQueued = [this](const RunSummary& run) { return library_.getQueuePosition(run.path) > 0; };
  const std::array enabled{
      runs.size() == 1 && hasMatchingRun([](const RunSummary& run) { return run.directory.has_value(); }),
      !runs.empty(), hasMatchingRun([&](const RunSummary& run) { return run.canResume() && !isQueued(run); }),
      hasMatchingRun(isQueued), !runs.empty()};
  for (int i = 0; i < actions_.size(); ++i) actions_[i]->setEnabled(enabled.at(i));
}

void RunList::openLabelsDialog() {
  const std::vector<Path> runs = tree_->getHighlightedRuns();
  const RunSummary* run = runs.empty() ? nullptr : library_.findRun(runs.front());
  if (run == nullptr || !run->directory) return;
  auto* dialog = new LabelsDialog(*run->directory, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this,
          [this, dialog, path = run->path] { library_.setLabels(path, dialog->getLabels()); });
  dialog->open();
}

void RunList::confirmDeletion() {
  const std::vector<Path> runs = tree_->getHighlightedRuns();
  const RunSummary* first = library_.findRun(runs.front());
  const QString firstName =
      toQString(first != nullptr ? first->getLabel() : runs.front().filename().string());
  auto* box = new QMessageBox(QMessageBox::Question, tr("Delete"),
                              runs.size() == 1 ? tr("Move “%1” to the trash?").arg(firstName)
                                               : tr("Move %1 runs to the trash?").arg(runs.size()),
                              QMessageBox::Cancel, this);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setDefaultButton(QMessageBox::Cancel);
  const QPushButton* confirm =
      setWidgetNames(box->addButton(tr("Move to the &trash"), QMessageBox::AcceptRole), "confirmDelete",
                     tr("Move to the trash"));
  connect(confirm, &QPushButton::clicked, this, [this, runs] {
    for (const Path& run : runs) library_.moveToTrash(run);
  });
  box->open();
}

}  // namespace tourlab::ui
