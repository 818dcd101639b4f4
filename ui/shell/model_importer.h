#pragma once

#include <QWidget>
#include "ui/models/run_library.h"
#include "ui/shell/exporter.h"

namespace tourlab::ui {

/// Converts a PyTorch checkpoint, asking only for what its tensors cannot show, and for the output path.
class ModelImporter : public QObject {
  Q_OBJECT

 public:
  ModelImporter(Exporter& exporter, QWidget* window);

  static bool isTorchFile(const QString& path);
  void askAndImport();
  void importFile(const QString& path);
  Job& getJob() { return job_; }

 signals:
  void imported(const QString& outputPath);

 private:
  Exporter& exporter_;
  QWidget* window_;
  Job job_;
};

}  // namespace tourlab::ui
