#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

/// OK and Cancel buttons with the object names `prefix`Ok and `prefix`Cancel.
inline QDialogButtonBox* makeDialogButtons(QDialog* dialog, const QString& prefix,
                                           const QString& acceptText) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  setWidgetNames(buttons->button(QDialogButtonBox::Ok), prefix + "Ok", acceptText)->setText(acceptText);
  setWidgetNames(buttons->button(QDialogButtonBox::Cancel), prefix + "Cancel", QDialog::tr("Cancel"));
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  return buttons;
}

}  // namespace tourlab::ui
