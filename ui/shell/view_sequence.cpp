#include "ui/shell/view_sequence.h"

#include <QDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStandardPaths>
#include <QWidget>
#include <algorithm>
#include <filesystem>
#include "core/support/files.h"
#include "ui/widgets/card.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/icons.h"

namespace tourlab::ui {

ViewSequence::ViewSequence(RunLibrary& library, Cities& cities, Exporter& exporter, QStackedWidget* pages)
    : QObject(pages),
      library_(library),
      cities_(cities),
      exporter_(exporter),
      pages_(pages),
      save_(makeAction(this, "saveView", tr("Save &view…"), Qt::CTRL | Qt::ALT | Qt::Key_S)),
      append_(makeAction(this, "appendView", {}, Qt::CTRL | Qt::ALT | Qt::Key_A)),
      previous_(
          makeAction(this, "previousView", tr("Previous"), Qt::ALT | Qt::Key_PageUp, makeIcon(Glyph::Back))),
      next_(makeAction(this, "nextView", tr("Next"), Qt::ALT | Qt::Key_PageDown, makeIcon(Glyph::Forward))) {
  previous_->setIconText(previous_->text());
  previous_->setText(tr("Pre&vious saved view"));
  next_->setIconText(next_->text());
  next_->setText(tr("Ne&xt saved view"));
  QAction* dismiss = makeAction(this, "closeViews", tr("Close the notes"), {}, makeIcon(Glyph::Close));
  bar_ = new ViewBar(previous_, next_, dismiss);
  connect(dismiss, &QAction::triggered, this, [this] {
    job_.cancel();
    file_.reset();
    updateNotes();
    updateActions();
  });
  connect(save_, &QAction::triggered, this, [this] { saveView(false); });
  connect(append_, &QAction::triggered, this, [this] { saveView(true); });
  connect(previous_, &QAction::triggered, this, [this] { advanceView(-1); });
  connect(next_, &QAction::triggered, this, [this] { advanceView(1); });
  for (const Job* job : {&job_, &saveJob_}) connect(job, &Job::failed, this, &ViewSequence::failed);
  connect(&saveJob_, &Job::busyChanged, this, &ViewSequence::updateActions);
  updateActions();
}

void ViewSequence::updateActions() {
  previous_->setEnabled(file_ && index_ > 0);
  next_->setEnabled(file_ && index_ + 1 < file_->views.size());
  save_->setEnabled(!saveJob_.isBusy());
  append_->setEnabled(!saveJob_.isBusy() && !writablePath_.isEmpty());
  append_->setText(tr("A&dd view to %1…")
                       .arg(writablePath_.isEmpty()
                                ? tr("the sequence")
                                : QFileInfo(writablePath_).fileName().replace("&", "&&")));
}

bool ViewSequence::showsNotes() const {
  return hasSeveralViews() || (file_ && !(file_->views.front().title + file_->views.front().text).isEmpty());
}

void ViewSequence::updateNotes() {
  emit notesChanged();
  if (file_) bar_->setNotes(*file_, index_);
  bar_->setVisible(showsNotes());
}

void ViewSequence::openFile(const QString& path) {
  job_.start(
      tr("Opening the view"),
      [path](const ExecutionContext&) { return std::make_shared<const ViewFile>(ViewFile::read(path)); },
      [this, path](std::shared_ptr<const ViewFile> file) {
        file_ = std::move(file);
        if (!path.startsWith(':')) writablePath_ = path;
        emit fileOpening();
        showView(0);
      });
}

void ViewSequence::advanceView(int offset) {
  if ((offset < 0 ? previous_ : next_)->isEnabled()) showView(offset < 0 ? index_ - 1 : index_ + 1);
}

void ViewSequence::showView(std::size_t index) {
  index_ = index;
  updateActions();
  const std::filesystem::path cacheDirectory =
      (QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/tourlab/models")
          .toStdString();
  job_.start(
      tr("Opening the view"),
      [=, file = file_, dataset = cities_.getDataset()](const ExecutionContext&) {
        return file->resolveView(index, *dataset, cacheDirectory);
      },
      [this](const ResolvedView& resolved) { restoreView(resolved); });
}

void ViewSequence::restoreView(const ResolvedView& resolved) {
  const SavedView& view = resolved.view;
  emit viewOpening();
  for (const std::filesystem::path& file : resolved.modelFiles) library_.addCheckpoint(file);
  if (resolved.dataset) cities_.openDataset(std::move(*resolved.dataset), 0);
  emit locationRequested(view.page, view.state);
  updateNotes();
  QWidget* page = pages_->currentWidget();
  for (QSplitter* splitter : page->findChildren<QSplitter*>()) {
    QList<int> sizes;
    for (const QVariant& size : view.splitterSizes[splitter->objectName()].toList())
      sizes << std::clamp(size.toInt(), 0, QWIDGETSIZE_MAX);
    if (sizes.size() == splitter->count()) splitter->setSizes(sizes);
  }
  if (auto* card = view.maximisedCard.isEmpty() ? nullptr : page->findChild<Card*>(view.maximisedCard))
    card->setViewMaximised(true);
  QStringList missingItems = resolved.missingItems;
  for (const QString& model : view.state[state_key::kModels].toStringList()) {
    if (QFileInfo(model).isAbsolute() && QFileInfo(model).isDir() &&
        library_.findRun(model.toStdString()) == nullptr)
      missingItems << tr("the run %1 is not in the list of runs").arg(model);
  }
  if (!missingItems.isEmpty()) emit failed(tr("This view is incomplete: %1.").arg(missingItems.join("; ")));
}

std::optional<SavedView> ViewSequence::captureView() const {
  const auto* page = static_cast<const Page*>(pages_->currentWidget());
  SavedView view{static_cast<PageId>(pages_->currentIndex()), page->saveViewState()};
  for (const Card* card : page->findChildren<Card*>()) {
    if (card->isViewMaximised()) view.maximisedCard = card->objectName();
  }
  for (const QSplitter* splitter : page->findChildren<QSplitter*>()) {
    const QList<int> sizes = splitter->sizes();
    if (!splitter->objectName().isEmpty() && !sizes.contains(0))
      view.splitterSizes[splitter->objectName()] = QVariantList(sizes.begin(), sizes.end());
  }

  QDialog dialog(pages_->window());
  setWidgetNames(&dialog, "viewDialog", tr("Save the view"))->setWindowTitle(tr("Save the view"));
  auto* title = setWidgetNames(new QLineEdit, "viewTitleField", tr("Title"));
  auto* text = setWidgetNames(new QPlainTextEdit, "viewTextField", tr("Notes"));
  title->setPlaceholderText(tr("Optional"));
  text->setPlaceholderText(tr("Optional: a few sentences to show above the page"));
  text->setTabChangesFocus(true);
  auto* form = new QFormLayout(&dialog);
  form->addRow(tr("Title"), title);
  form->addRow(tr("Notes"), text);
  form->addRow(makeDialogButtons(&dialog, "view", tr("Save")));
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  view.title = title->text();
  view.text = text->toPlainText();
  return view;
}

void ViewSequence::saveView(bool isAppending) {
  const std::optional<SavedView> view = captureView();
  if (!view) return;
  const QString path = isAppending ? writablePath_
                                   : exporter_.askSavePath(QString("view.") + kViewFileSuffix,
                                                           tr("Saved views (*.%1)").arg(kViewFileSuffix));
  if (path.isEmpty()) return;
  const auto write = [=, dataset = cities_.getDataset()](const ExecutionContext&) {
    ViewFile file = isAppending ? ViewFile::read(path) : ViewFile{QFileInfo(path).completeBaseName()};
    file.appendView(*view, *dataset);
    writeFileAtomically(path.toStdString(), file.encode());
    return std::make_shared<const ViewFile>(std::move(file));
  };
  saveJob_.start(tr("Saving the view"), write, [this, path](std::shared_ptr<const ViewFile> file) {
    job_.cancel();
    file_ = std::move(file);
    index_ = file_->views.size() - 1;
    writablePath_ = path;
    updateNotes();
    updateActions();
    emit fileSaved(path);
  });
}

}  // namespace tourlab::ui
