#pragma once

#include <QWidget>
#include <vector>
#include "ui/figures/head_grid.h"

namespace tourlab::ui {

/// A HeadGrid with a tooltip for each head. The arrow keys move the focus through the heads.
class HeadGridView : public QWidget {
  Q_OBJECT

 public:
  HeadGridView();

  void setHeads(std::vector<HeadResult> heads);

 signals:
  /// By a double click or Enter.
  void headActivated(int index);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  std::vector<QRectF> computeCells() const { return grid_.computeCells(rect(), fontMetrics().height()); }
  /// -1 if there is none.
  int findHead(QPointF pixel) const;

  HeadGrid grid_;
  int currentIndex_ = 0;
};

}  // namespace tourlab::ui
