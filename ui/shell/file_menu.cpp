#include "ui/shell/file_menu.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

#include "core/formats/city_file.h"
#include "core/formats/input_format.h"
#include "core/formats/numpy.h"
#include "core/support/files.h"
#include "core/sweep/sweep_directory.h"
#include "ui/views/view_file.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/generate_dialog.h"
#include "ui/widgets/import_dialog.h"

namespace tourlab::ui {
namespace {

QString formatOpenFilter() {
  QStringList patterns{"*.gz", "*.tour", "*.sol", "*.safetensors", "*.pt", "*.pth", "*.ckpt", "*.tourlab"};
  for (const InputFormat& format : listInputFormats())
    patterns << toQString(format.filePatterns).split(' ', Qt::SkipEmptyParts);
  patterns.sort();
  patterns.removeDuplicates();
  return FileMenu::tr("Cities, tours, models and views (%1);;All files (*)").arg(patterns.join(' '));
}

}  // namespace

FileMenu::FileMenu(RunLibrary& library, Cities& cities, QWidget* window)
    : QMenu(tr("&File"), window),
      library_(library),
      cities_(cities),
      sharedActions_{makeAction(this, "open", tr("&Open…"), QKeySequence::Open),
                     makeAction(this, "generate", tr("&Generate…"), Qt::CTRL | Qt::Key_G),
                     makeAction(this, "exportFigure", tr("Export &figure…"), Qt::CTRL | Qt::Key_E),
                     makeAction(this, "exportData", tr("Export ta&ble…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E),
                     makeAction(this, "exportAll", tr("Export a&ll…")),
                     makeAction(this, "saveTour", tr("Save &tour…"), QKeySequence::Save),
                     makeAction(this, "importTours", tr("&Tours from a file…")),
                     makeAction(this, "importTourDirectory", tr("Tours from a &directory…")),
                     makeAction(this, "importModel", tr("A PyTorch &model…"))},
      exporter_(new Exporter(sharedActions_, window)),
      importer_(new ModelImporter(*exporter_, window)),
      recentMenu_(setWidgetNames(new QMenu(tr("Open &recent"), this), "recentMenu", tr("Recent files"))) {
  setWidgetNames(this, "fileMenu", tr("File"));
  const auto addMenuAction = [this](QAction* action, auto handler) {
    addAction(action);
    connect(action, &QAction::triggered, this, handler);
  };
  addMenuAction(sharedActions_.open, [this, window] {
    openPaths(QFileDialog::getOpenFileNames(window, tr("Open"), getLastDirectory(), formatOpenFilter()));
  });
  addMenuAction(
      makeAction(this, "openRun", tr("Open r&un, sweep or suite…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O),
      [this, window] {
        openPath(QFileDialog::getExistingDirectory(
            window, tr("Open the directory of a run, a sweep or a suite"), getLastDirectory()));
      });
  addMenuAction(makeAction(this, "chooseWorkspace", tr("Choose the &workspace…")), [this, window] {
    const QString directory = QFileDialog::getExistingDirectory(window, tr("Choose the workspace directory"),
                                                                toQString(library_.getWorkspace().string()));
    if (directory.isEmpty()) return;
    QSettings().setValue(kWorkspaceKey, directory);
    library_.setWorkspace(directory.toStdString());
  });
  addMenu(recentMenu_);
  connect(this, &QMenu::aboutToShow, this, &FileMenu::updateRecentMenu);
  QMenu* samples = setWidgetNames(addMenu(tr("Open &sample")), "sampleMenu", tr("Samples"));
  for (const QString& name : Cities::listSamples())
    samples->addAction(name, this, [this, name] { cities_.openSample(name); })->setObjectName(name);
  addMenuAction(makeAction(this, "paste", tr("P&aste cities"), QKeySequence::Paste), [this] {
    if (const QMimeData* content = QApplication::clipboard()->mimeData()) openMimeData(*content);
  });
  addImportActions();
  QAction* changeImport = makeAction(this, "changeImport", tr("Change coordinate &columns…"));
  addMenuAction(changeImport, [this] { showImportDialog(*cities_.getImportRequest()); });
  changeImport->setEnabled(false);
  connect(&cities_, &Cities::datasetChanged, changeImport,
          [this, changeImport] { changeImport->setEnabled(cities_.getImportRequest() != nullptr); });
  connect(&cities_, &Cities::importRequested, this, &FileMenu::showImportDialog);
  auto* generator = new GenerateDialog(window);
  connect(generator, &QDialog::accepted, this,
          [this, generator] { cities_.generateDataset(generator->getSpec()); });
  addMenuAction(sharedActions_.generate, [generator] { generator->open(); });

  addSeparator();
  sharedActions_.exportAll->setToolTip(
      tr("Writes every figure and table of this run or sweep into a directory, with an index page"));
  addActions({sharedActions_.exportFigure, sharedActions_.exportData});
  QMenu* tables = setWidgetNames(addMenu(tr("Export anot&her table")), "tableMenu", tr("Tables"));
  connect(this, &QMenu::aboutToShow, this, [this, tables] {
    tables->clear();
    exporter_->addTableActions(tables);
    tables->setEnabled(!tables->isEmpty());
  });
  addActions({sharedActions_.exportAll, sharedActions_.saveTour});
  addMenuAction(makeAction(this, "saveCities", tr("Save c&ities…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S),
                [this] { saveCities(); });
  addMenuAction(makeAction(this, "saveSet", tr("Save as test s&et…")), [this] { saveTestSet(); });
  lastSeparator_ = addSeparator();
  addMenuAction(makeAction(this, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q), [window] { window->close(); });
  connect(exporter_, &Exporter::failed, this, &FileMenu::failed);
  connect(&cities_, &Cities::opened, this, &FileMenu::addRecentPath);
}

void FileMenu::addImportActions() {
  setWidgetNames(addMenu(tr("I&mport")), "importMenu", tr("Import"))
      ->addActions(
          {sharedActions_.importTours, sharedActions_.importTourDirectory, sharedActions_.importModel});
  const auto openTours = [this](const QString& path) {
    if (!path.isEmpty()) cities_.openTours(path);
  };
  const QString title = tr("Import tours of the open instances");
  connect(sharedActions_.importTours, &QAction::triggered, this,
          [=, this] { openTours(QFileDialog::getOpenFileName(parentWidget(), title, getLastDirectory())); });
  connect(sharedActions_.importTourDirectory, &QAction::triggered, this, [=, this] {
    openTours(QFileDialog::getExistingDirectory(parentWidget(), title, getLastDirectory()));
  });
  connect(sharedActions_.importModel, &QAction::triggered, importer_, &ModelImporter::askAndImport);
  connect(importer_, &ModelImporter::imported, this, &FileMenu::openPath);
  connect(&importer_->getJob(), &Job::failed, this, &FileMenu::failed);
}

void FileMenu::addSaveActions(const QList<QAction*>& actions) { insertActions(lastSeparator_, actions); }

void FileMenu::openPaths(const QStringList& paths) {
  paths.size() > 1 ? cities_.openSuite(paths) : openPath(paths.value(0));
}

void FileMenu::openPath(const QString& path) {
  if (path.isEmpty()) return;
  const QFileInfo file(path);
  if (file.suffix().toLower() == kViewFileSuffix && !file.isDir()) {
    if (!path.startsWith(':')) addRecentPath(path);
    emit viewRequested(file.absoluteFilePath());
  } else if (file.isDir() && !RunDirectory::isRun(path.toStdString()) &&
             !SweepDirectory::isSweep(path.toStdString())) {
    cities_.openSuite({path});
  } else if (file.isDir() || file.fileName() == "config.toml" || file.fileName() == "sweep.toml") {
    const std::filesystem::path directory =
        (file.isDir() ? file.absoluteFilePath() : file.absolutePath()).toStdString();
    addRecentPath(path);
    SweepDirectory::isSweep(directory) ? emit sweepRequested(directory) : emit runRequested(directory);
  } else if (file.suffix() == "safetensors") {
    library_.openCheckpoint(file.absoluteFilePath().toStdString());
    addRecentPath(path);
    emit modelRequested();
  } else if (ModelImporter::isTorchFile(path)) {
    importer_->importFile(path);
  } else {
    cities_.openFile(path);
  }
}

void FileMenu::openMimeData(const QMimeData& content) {
  if (content.hasUrls() && content.urls().front().isLocalFile()) {
    QStringList paths;
    for (const QUrl& url : content.urls()) paths << url.toLocalFile();
    openPaths(paths);
  } else {
    cities_.pasteText(content.text());
  }
}

void FileMenu::showImportDialog(const ImportRequest& request) {
  auto* dialog = new ImportDialog(request, parentWidget());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this,
          [this, dialog, request] { cities_.importWithOptions(request, *dialog->getOptions()); });
  dialog->open();
}

void FileMenu::saveTestSet() {
  const auto dataset = cities_.getDataset();
  try {
    const std::optional<std::string> loss = findNpzDataLoss(dataset->instances);
    if (loss && QMessageBox::question(parentWidget(), tr("Save as test set"),
                                      tr("Save only the coordinates?\n\nNote that %1.").arg(toQString(*loss)),
                                      QMessageBox::Save | QMessageBox::Cancel,
                                      QMessageBox::Cancel) != QMessageBox::Save) {
      return;
    }
  } catch (const InputError& error) {
    emit failed(QString::fromUtf8(error.what()));
    return;
  }
  const auto writeTestSet = [dataset](const std::filesystem::path& path, const ExecutionContext&) {
    writeFileAtomically(path, encodeNpz(dataset->instances, NpzDataLoss::Accept));
  };
  exporter_->saveExport({{}, toQString(dataset->name) + ".npz", tr("NumPy test set (*.npz)"), writeTestSet});
}

void FileMenu::addRecentPath(const QString& path) {
  constexpr int kMaxRecentPathCount = 10;
  if (path.isEmpty()) return;
  const QFileInfo file(path);
  QSettings settings;
  QStringList recent = settings.value(kRecentPathsKey).toStringList();
  recent.removeAll(file.absoluteFilePath());
  recent.prepend(file.absoluteFilePath());
  settings.setValue(kRecentPathsKey, recent.mid(0, kMaxRecentPathCount));
  setLastDirectory(file.absolutePath());
}

void FileMenu::updateRecentMenu() {
  recentMenu_->clear();
  for (const QString& path : QSettings().value(kRecentPathsKey).toStringList()) {
    recentMenu_->addAction(QString(path).replace("&", "&&"), this, [this, path] { openPath(path); });
  }
  recentMenu_->setEnabled(!recentMenu_->isEmpty());
}

bool FileMenu::saveCities() {
  try {
    const auto dataset = cities_.getDataset();
    const auto [extension, content] = encodeCities(*cities_.getInstance());
    const QString path = exporter_->askSavePath(toQString(dataset->name + "." + extension),
                                                tr("Cities (*.%1)").arg(toQString(extension)));
    if (path.isEmpty()) return false;
    writeFileAtomically(path.toStdString(), content);
    cities_.markSaved(dataset);
    addRecentPath(path);
    emit exporter_->messagePosted(tr("Saved %1").arg(path));
    return true;
  } catch (const std::exception& error) {
    emit failed(QString::fromUtf8(error.what()));
    return false;
  }
}

}  // namespace tourlab::ui
