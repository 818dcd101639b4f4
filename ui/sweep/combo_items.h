#pragma once

#include <QComboBox>

namespace tourlab::ui {

/// Sets the items and the current one without signals. Equal items are kept, so an open list stays open.
inline void setComboItems(QComboBox* box, const QStringList& items, const QString& currentItem) {
  const QSignalBlocker blocker(box);
  if (box->property("items") != items) {
    box->setProperty("items", items);
    box->clear();
    box->addItems(items);
  }
  box->setCurrentIndex(std::max(0, box->findText(currentItem)));
}

}  // namespace tourlab::ui
