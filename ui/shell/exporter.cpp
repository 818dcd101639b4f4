#include "ui/shell/exporter.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

#include "core/support/staging_directory.h"
#include "ui/figures/bundle.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/figure_dialog.h"

namespace tourlab::ui {
namespace {

constexpr const char* kDirectoryKey = "lastFolder";

QString formatMenuEntry(const QString& label) {
  return Exporter::tr("Export %1…").arg(label.left(1).toLower() + label.mid(1));
}

}  // namespace

QString getLastDirectory() { return QSettings().value(kDirectoryKey, QDir::currentPath()).toString(); }
void setLastDirectory(const QString& directory) { QSettings().setValue(kDirectoryKey, directory); }

Exporter::Exporter(const SharedActions& shared, QWidget* window)
    : QObject(window), shared_(shared), window_(window) {
  connect(shared_.exportFigure, &QAction::triggered, this,
          [this] { runAndReportErrors([this] { openDialog(page_->getFigures(), 0); }); });
  connect(shared_.exportData, &QAction::triggered, this,
          [this] { saveExport(page_->getTableExports().front()); });
  connect(shared_.saveTour, &QAction::triggered, this, [this] { saveExport(page_->getTourExport()); });
  connect(shared_.exportAll, &QAction::triggered, this, &Exporter::exportAll);
  connect(&saveJob_, &Job::failed, this, &Exporter::failed);
  connect(&saveJob_, &Job::busyChanged, this, [this] { setPage(page_); });
}

// The actions are disabled during an export, since a second one would cancel it.
void Exporter::setPage(Page* page) {
  page_ = page;
  const bool isFree = !saveJob_.isBusy();
  shared_.exportFigure->setEnabled(isFree && page->hasFigure());
  shared_.exportData->setEnabled(isFree && page->hasResults());
  shared_.exportAll->setEnabled(isFree && page->hasFigure() && !page->getDirectory().empty());
  shared_.saveTour->setEnabled(isFree && page->hasTour());
}

bool Exporter::runAndReportErrors(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
    return false;
  }
}

void Exporter::addTableActions(QMenu* menu) {
  for (const FileExport& table :
       shared_.exportData->isEnabled() ? page_->getTableExports() : std::vector<FileExport>())
    menu->addAction(formatMenuEntry(table.label), this, [this, table] { saveExport(table); });
}

void Exporter::addExportActions(QMenu* menu, const QWidget* widget) {
  const auto figures = std::make_shared<std::vector<ExportableFigure>>();
  if (shared_.exportFigure->isEnabled()) runAndReportErrors([&] { *figures = page_->getFigures(); });
  menu->addSeparator();
  const ExportableFigure* first = nullptr;
  for (std::size_t i = 0; i < figures->size(); ++i) {
    const ExportableFigure& exportableFigure = figures->at(i);
    if (exportableFigure.view == nullptr || !exportableFigure.view->isAncestorOf(widget)) continue;
    menu->addAction(formatMenuEntry(exportableFigure.label), this, [=, this] { openDialog(*figures, i); });
    if (first == nullptr) first = &exportableFigure;
  }
  if (first != nullptr) {
    menu->addAction(tr("&Copy the figure"), this, [this, exportable = *first] {
      resolveFigure(exportable, [this](const Figure& figure) {
        copyFigure(figure, FigureDialog::getDefaultStyle(figure));
      });
    });
    menu->addAction(tr("Export data as CS&V…"), this, [this, exportable = *first] {
      resolveFigure(exportable, [this](const Figure& figure) {
        saveExport(FileExport::fromCsv({}, figure.name, figure.makeCsv));
      });
    });
  }
  menu->addSeparator();
  addTableActions(menu);
  if (shared_.saveTour->isEnabled()) menu->addAction(shared_.saveTour);
}

void Exporter::resolveFigure(const ExportableFigure& exportable,
                             const std::function<void(const Figure&)>& use) {
  if (exportable.figure) {
    use(*exportable.figure);
    return;
  }
  saveJob_.start(tr("Computing the figure"), exportable.build, [this, use](const FigureFactory& makeFigure) {
    runAndReportErrors([&] { use(makeFigure()); });
  });
}

void Exporter::openDialog(std::vector<ExportableFigure> figures, std::size_t selected) {
  auto* dialog = new FigureDialog(std::move(figures), selected, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &FigureDialog::saveRequested, this, [this, dialog] {
    if (saveFigure(dialog->getFigure(), dialog->getStyle(), dialog)) dialog->accept();
  });
  connect(dialog, &FigureDialog::copyRequested, this, [this, dialog] {
    if (copyFigure(dialog->getFigure(), dialog->getStyle())) dialog->accept();
  });
  dialog->open();
}

bool Exporter::saveFigure(const Figure& figure, const FigureStyle& style, QWidget* dialog) {
  const QString path =
      figure.isAnimation()
          ? askSavePath(
                figure.name + ".gif",
                tr("GIF animation (*.gif);;A directory of numbered PNG frames (*);;Figure data (*.csv)"),
                dialog)
          : askSavePath(figure.name + ".pdf",
                        tr("PDF (*.pdf);;SVG (*.svg);;PNG image (*.png);;Figure data (*.csv)"), dialog);
  return !path.isEmpty() && runAndReportErrors([&] {
    startWriter(path, FigureDialog::makeWriter(figure, style,
                                               selectFigureFormat(path.toStdString(), figure.isAnimation())));
  });
}

bool Exporter::copyFigure(const Figure& figure, const FigureStyle& style) {
  return runAndReportErrors([&] {
    const RenderedFigure rendered = renderFigure(figure, style);
    auto content = std::make_unique<QMimeData>();
    content->setImageData(rasterise(rendered, style.dpi));
    content->setData("image/svg+xml",
                     QByteArray::fromStdString(encodeFigure(rendered, FigureFormat::Svg, 0)));
    content->setData("application/pdf",
                     QByteArray::fromStdString(encodeFigure(rendered, FigureFormat::Pdf, 0)));
    QApplication::clipboard()->setMimeData(content.release());
    emit messagePosted(tr("Copied the figure"));
  });
}

bool Exporter::confirmOverwrite(const QString& directory, QWidget* parent) const {
  if (!QFileInfo::exists(directory) || StagingDirectory::isEmptyDestination(directory.toStdString()))
    return true;
  QMessageBox question(QMessageBox::Question, tr("Export all"),
                       tr("%1 is not empty. Replace the export in it? Other files are kept, unless the "
                          "export uses their names.")
                           .arg(directory),
                       QMessageBox::Yes | QMessageBox::Cancel, parent);
  question.setTextFormat(Qt::PlainText);
  question.setDefaultButton(QMessageBox::Cancel);
  return question.exec() == QMessageBox::Yes;
}

void Exporter::exportAll() {
  const std::filesystem::path source = page_->getDirectory();
  const QString parent = QFileDialog::getExistingDirectory(
      window_, tr("Select the parent directory of the export"), getLastDirectory());
  if (parent.isEmpty()) return;
  setLastDirectory(parent);
  const QString path = QDir(parent).filePath(toQString(source.filename().string()) + "-export");
  if (!confirmOverwrite(path, window_)) return;
  saveJob_.start(
      tr("Computing the figures"),
      [source](const ExecutionContext& context) { return Bundle::load(source, {}, context); },
      [this, path](const Bundle& bundle) {
        runAndReportErrors([&] { startWriter(path, bundle.makeWriter(FigureDialog::getDefaultStyle)); });
      });
}

QString Exporter::askSavePath(const QString& suggestedName, const QString& filter, QWidget* parent,
                              const QString& title) {
  const QFileInfo suggestion(QDir(getLastDirectory()), sanitiseFileName(suggestedName));
  QFileDialog dialog(parent != nullptr ? parent : window_, title, suggestion.filePath(), filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suggestion.suffix());
  connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& selected) {
    dialog.setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(selected).captured(1));
    if (dialog.defaultSuffix().isEmpty()) dialog.selectFile(suggestion.completeBaseName().replace('.', '-'));
  });
  if (dialog.exec() != QDialog::Accepted) return {};
  QString path = dialog.selectedFiles().front();
  setLastDirectory(QFileInfo(path).absolutePath());
  return path;
}

void Exporter::saveExport(const FileExport& file) {
  if (const QString path = askSavePath(file.suggestedName, file.filter); !path.isEmpty())
    startWriter(path, file.write);
}

void Exporter::startWriter(const QString& path, const FileWriter& writer) {
  saveJob_.start(
      tr("Saving"),
      [path, writer](const ExecutionContext& context) {
        writer(path.toStdString(), context);
        return true;
      },
      [this, path](bool) { emit messagePosted(tr("Saved %1").arg(path)); });
}

}  // namespace tourlab::ui
