#pragma once

#include <QBoxLayout>
#include <QWidget>

#include "ui/widgets/icons.h"

namespace tourlab::ui {

/// The column of buttons at the window's left edge: the pages at the top, and Back, Forward and the manual at
/// the bottom.
class ModeBar : public QWidget {
 public:
  ModeBar();

  /// The button is highlighted while `action` is checked.
  void addPageButton(QAction* action, Glyph glyph);
  /// A row of small buttons without text.
  void addToolRow(const std::vector<std::pair<QAction*, Glyph>>& tools);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QVBoxLayout* layout_;
  int pageCount_ = 0;
};

}  // namespace tourlab::ui
