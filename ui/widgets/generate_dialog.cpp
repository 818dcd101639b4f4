#include "ui/widgets/generate_dialog.h"

#include <QFormLayout>

#include "ui/widgets/dialog_buttons.h"

namespace tourlab::ui {

GenerateDialog::GenerateDialog(QWidget* parent)
    : QDialog(parent),
      distribution_(setWidgetNames(new QComboBox, "generateDistribution", tr("Distribution"))) {
  setWidgetNames(this, "generateDialog", tr("Generate instances"));
  setWindowTitle(accessibleName());
  auto* form = new QFormLayout(this);
  for (const std::string_view name : kDistributionNames) distribution_->addItem(toQString(name));
  form->addRow(tr("Distribution"), distribution_);
  const auto addSpinBox = [&](const QString& name, const QString& label, int minimum, int maximum,
                              int value) {
    QSpinBox* box = makeSpinBox(name, label, minimum, maximum, value);
    form->addRow(label, box);
    return box;
  };
  cityCount_ = addSpinBox("generateCities", tr("Cities"), 1, kMaxCities, 20);
  instanceCount_ = addSpinBox("generateCount", tr("Instances"), 1, kMaxInstances, 1000);
  seed_ = addSpinBox("generateSeed", tr("Seed"), 0, std::numeric_limits<int>::max(), 1234);
  form->addRow(new QLabel(tr("Uniform with seed 1234 is the standard test set in the literature.")));

  form->addRow(makeDialogButtons(this, "generate", tr("Generate")));
}

}  // namespace tourlab::ui
