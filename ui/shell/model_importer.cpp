#include "ui/shell/model_importer.h"

#include <QFileDialog>
#include <QInputDialog>
#include <filesystem>
#include "core/run/model_import.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

ModelImporter::ModelImporter(Exporter& exporter, QWidget* window)
    : QObject(window), exporter_(exporter), window_(window) {}

bool ModelImporter::isTorchFile(const QString& path) {
  return QStringList{"pt", "pth", "ckpt"}.contains(QFileInfo(path).suffix().toLower());
}

void ModelImporter::askAndImport() {
  const QString path =
      QFileDialog::getOpenFileName(window_, tr("Import a model"), getLastDirectory(),
                                   tr("PyTorch checkpoints (*.pt *.pth *.ckpt);;All files (*)"));
  if (!path.isEmpty()) importFile(path);
}

void ModelImporter::importFile(const QString& path) {
  const std::filesystem::path file = path.toStdString();
  // A trial conversion rejects an unsupported architecture before any question is asked.
  const auto inspect = [file](const ExecutionContext&) {
    const TorchCheckpoint checkpoint = readTorchCheckpoint(file);
    ImportOptions options = readImportOptions(file);
    if (lacksHeadCount(checkpoint)) options.headCount = 1;
    prefixErrorsWithSource(file.string(), [&] { return convertPublishedModel(checkpoint, options); });
    return options;
  };
  job_.start(tr("Reading the checkpoint"), inspect, [this, file, path](ImportOptions options) {
    constexpr int kPublishedHeadCount = 8;
    constexpr int kMaxHeadCount = 64;
    bool isAccepted = true;
    if (options.headCount) {
      options.headCount = QInputDialog::getInt(window_, tr("Import a model"),
                                               tr("A POMO checkpoint does not record its number of attention "
                                                  "heads.\nThe published models have 8."),
                                               kPublishedHeadCount, 1, kMaxHeadCount, 1, &isAccepted);
    }
    const QString output = isAccepted
                               ? exporter_.askSavePath(QFileInfo(path).completeBaseName() + ".safetensors",
                                                       tr("TourLab model (*.safetensors)"), nullptr,
                                                       tr("Save the converted model"))
                               : QString();
    if (output.isEmpty()) return;
    job_.start(
        tr("Importing the model"),
        [=](const ExecutionContext&) { return importModel(file, options, output.toStdString()).description; },
        [this, output](const std::string& description) {
          emit imported(output);
          emit exporter_.messagePosted(tr("Imported %1").arg(toQString(description)));
        });
  });
}

}  // namespace tourlab::ui
