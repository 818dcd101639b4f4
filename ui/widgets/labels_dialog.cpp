#include "ui/widgets/labels_dialog.h"

#include <QFormLayout>

#include "ui/graphics/theme.h"
#include "ui/widgets/dialog_buttons.h"

namespace tourlab::ui {

LabelsDialog::LabelsDialog(const RunDirectory& run, QWidget* parent)
    : QDialog(parent),
      original_(run.getLabels()),
      name_(setWidgetNames(new QLineEdit(toQString(run.getName())), "runName", tr("Name"))),
      note_(setWidgetNames(new QPlainTextEdit(toQString(original_.note)), "runNote", tr("Note"))),
      colour_(makeComboBox("runColour", tr("Colour"), {tr("automatic")})) {
  setWidgetNames(this, "labelsDialog", tr("Name, note and colour"));
  setWindowTitle(accessibleName());
  name_->setPlaceholderText(toQString(run.getPath().filename().string()));
  name_->selectAll();
  note_->setTabChangesFocus(true);
  const auto addColour = [&](const QString& text, const QColor& colour) {
    colour_->addItem(text, colour.name());
    colour_->setItemData(colour_->count() - 1, colour, Qt::DecorationRole);
  };
  const QStringList colourNames{tr("blue"), tr("orange"), tr("green"), tr("purple"), tr("amber"), tr("sky")};
  for (int i = 0; i < colourNames.size(); ++i)
    addColour(colourNames[i], Colours::getLight().getSeriesColour(i));
  const QColor storedColour(toQString(original_.colour));
  if (storedColour.isValid() && colour_->findData(storedColour.name()) < 0)
    addColour(storedColour.name(), storedColour);
  if (storedColour.isValid()) colour_->setCurrentIndex(colour_->findData(storedColour.name()));

  auto* form = new QFormLayout(this);
  for (QWidget* field : std::initializer_list<QWidget*>{name_, note_, colour_})
    form->addRow(field->accessibleName(), field);
  form->addRow(makeDialogButtons(this, "labels", tr("Save")));
}

RunLabels LabelsDialog::getLabels() const {
  const QString name = name_->text().simplified();
  return {name == name_->placeholderText() ? "" : name.toStdString(), note_->toPlainText().toStdString(),
          colour_->currentData().toString().toStdString(), original_.forkedFrom};
}

}  // namespace tourlab::ui
