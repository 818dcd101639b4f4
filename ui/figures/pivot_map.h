#pragma once

#include <QWidget>

#include "core/sweep/analysis.h"
#include "ui/graphics/figure.h"

namespace tourlab::ui {

Figure makePivotFigure(const Pivot& pivot, const QString& name, const QString& title);

/// A pivot as a heat map, with the best cells in the strongest colour.
class PivotMap : public QWidget {
  Q_OBJECT

 public:
  const std::optional<Pivot>& getPivot() const { return pivot_; }
  void setPivot(std::optional<Pivot> pivot);
  QRectF getCellRect(std::size_t row, std::size_t column) const;

 signals:
  void runsSelected(const tourlab::RunSet& runs);
  void runsActivated(const tourlab::RunSet& runs);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  const Pivot::Cell* findCell(QPointF pixel) const;

  std::optional<Pivot> pivot_;
};

}  // namespace tourlab::ui
