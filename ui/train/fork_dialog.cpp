#include "ui/train/fork_dialog.h"

#include <QInputDialog>
#include <QLabel>
#include <QRegularExpression>

#include "core/run/named_model.h"
#include "ui/graphics/translation.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

QDialog* makeForkDialog(QWidget* parent, const RunDirectory* run,
                        const std::vector<std::filesystem::path>& modelFiles,
                        const std::function<void(const ModelSource&)>& onSelected) {
  QStringList names;
  std::vector<ModelSource> sources;
  if (run != nullptr) {
    for (const auto& file : run->listCheckpoints()) {
      names << toQString(file.stem().string())
                   .replace(QRegularExpression(R"(-0*(?=\d))"), " ")
                   .replace('-', ' ');
      sources.push_back(ModelSource::fromFile(file));
    }
  }
  for (const auto& file : modelFiles) {
    names << toQString(file.string());
    sources.push_back(ModelSource::fromFile(file));
  }
  for (const std::string_view name : getBundledModelNames()) {
    names << tr("bundled model %1").arg(toQString(name));
    sources.push_back(ModelSource::fromBundledName(name));
  }
  auto* dialog = setWidgetNames(new QInputDialog(parent), "forkDialog", tr("Fork"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Fork"));
  QString label = tr("Start a new run from these weights, with settings that you choose next.");
  if (run != nullptr) label += '\n' + tr("The checkpoints are those of %1.").arg(toQString(run->getName()));
  dialog->setLabelText(label);
  dialog->findChild<QLabel*>()->setTextFormat(Qt::PlainText);
  dialog->setComboBoxItems(names);
  QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                   [=](const QString& name) { onSelected(sources.at(names.indexOf(name))); });
  return dialog;
}

}  // namespace tourlab::ui
