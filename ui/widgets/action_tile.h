#pragma once

#include <QAbstractButton>

#include "ui/widgets/icons.h"

namespace tourlab::ui {

/// A large button with an icon, a title and a sentence that explains it.
class ActionTile : public QAbstractButton {
 public:
  ActionTile(const QString& name, Glyph glyph, const QString& title, const QString& description);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  Glyph glyph_;
};

}  // namespace tourlab::ui
