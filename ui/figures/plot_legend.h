#pragma once

#include <qcustomplot.h>

#include <vector>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// The layout of a legend. Long names wrap, and are never elided.
class PlotLegend {
 public:
  PlotLegend() = default;
  /// Uses as many columns as fit `maxSize`, or one if `isOneColumn`. Entries that exceed its height are
  /// replaced by their count.
  PlotLegend(const QList<QCPAbstractPlottable*>& plottables, const QFont& font, QSizeF maxSize,
             bool isOneColumn);

  QSizeF getSize() const { return size_; }
  void paint(QCPPainter& painter, QPointF topLeft, const Colours& colours) const;

 private:
  struct Entry {
    QPointer<QCPAbstractPlottable> plottable;  // null for the count of omitted entries
    QString text;
    QRectF rect = {};
  };

  void arrangeEntries(qsizetype rowCount);

  QFont font_;
  std::vector<Entry> entries_;
  QSizeF size_{0, 0};
};

}  // namespace tourlab::ui
