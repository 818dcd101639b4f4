#pragma once

#include <QWidget>

#include "ui/figures/weight_map.h"

namespace tourlab::ui {

/// A widget that draws a WeightMap and reports the hovered and clicked cells. Up and Down click the row
/// next to the focused one.
class HeatMap : public QWidget {
  Q_OBJECT

 public:
  static constexpr int kNone = -1;

  HeatMap();

  const WeightGrid& getGrid() const { return weights_.grid; }
  const WeightMap& getWeights() const { return weights_; }
  void setWeights(WeightMap weights);
  /// Shows `note` instead of a grid.
  void setNote(const QString& note);
  const QString& getNote() const { return note_; }

  /// Each may be `kNone`.
  struct Marks {
    int currentRow = kNone;
    int row = kNone;
    int column = kNone;
  };
  const Marks& getMarks() const { return marks_; }
  void setMarks(const Marks& marks);

  QRectF getCellRect(int row, int column) const;

 signals:
  /// Both are `kNone` once the mouse has left the grid.
  void hovered(int row, int column);
  void clicked(int row, int column);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QRectF getGridRect() const { return weights_.getGridArea(rect(), font(), /*withLegend=*/true); }
  std::pair<int, int> findCell(QPointF pixel) const;

  WeightMap weights_;
  QImage image_;
  QColor imageBackground_;  // identifies the theme that `image_` was rendered for
  QString note_;
  Marks marks_;
  int focusedRow_ = kNone;  // the row that Up and Down move from
};

}  // namespace tourlab::ui
