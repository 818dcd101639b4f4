#pragma once

#include <QFont>
#include <QPainter>
#include <QString>

#include <vector>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// The labels of a plot's vertical markers, on one line above the axes. If they do not fit there, the markers
/// are numbered, and a key below the plot has their full text.
class MarkerLabels {
 public:
  struct Marker {
    double fraction;  ///< of the width of the axes
    double x;
    QString text;
  };

  MarkerLabels() = default;
  /// `markers` are in ascending order. A key that would exceed `maxSize` only refers to edits.csv.
  MarkerLabels(std::vector<Marker> markers, const QFont& font, QSizeF maxSize);

  double getLabelHeight() const;
  double getKeyHeight() const;
  /// `area` is the whole plot. The labels are drawn above `axes`.
  void paint(QPainter& painter, const QRectF& area, const QRectF& axes, const Colours& colours) const;

 private:
  struct Label {
    QString text;
    double lineX;
    double left = 0;
    double width = 0;
  };

  std::vector<Label> placeLabels(const QRectF& area, const QRectF& axes) const;

  std::vector<Marker> markers_;
  QFont font_;
  QString key_;
};

}  // namespace tourlab::ui
