#pragma once

#include <QLineF>

#include <map>
#include <vector>

#include "ui/graphics/figure.h"
#include "ui/graphics/theme.h"
#include "ui/models/sweep_slice.h"

namespace tourlab::ui {

/// Parallel coordinates: an axis for each parameter and one for the metric, and a line for each setting. Each
/// axis is a band that holds its tick labels, and the lines run between the bands, so no label covers a line.
struct ParallelCoordinates {
  struct Axis {
    QString name;
    double minValue = 0;
    double maxValue = 0;
    std::vector<std::pair<double, QString>> ticks = {};
  };
  struct Line {
    std::vector<double> coordinates;  ///< one for each axis; the last is NaN without a result
    RunSet runs;
  };
  /// The selected coordinate range of each brushed axis, by axis name.
  using Brushes = std::map<QString, std::pair<double, double>>;

  /// One axis in pixels.
  struct Band {
    QRectF rect;
    QRectF nameRect;
    QLineF scale;  ///< from the minimum to the maximum, along the middle of `rect`
    double minValue = 0;
    double maxValue = 0;
    int labelRowCount = 1;  ///< a horizontal band staggers labels that would overlap

    bool isVertical() const { return scale.dx() == 0; }
    QPointF mapToPixel(double coordinate) const;
    double mapToCoordinate(QPointF pixel) const;
  };

  /// It may be called on any thread.
  explicit ParallelCoordinates(const SweepSlice& slice);

  bool isSelected(const Line& line) const;
  RunSet listSelectedRuns() const;
  /// The axes are vertical if they fit side by side, and horizontal otherwise.
  std::vector<Band> layOutBands(const QRectF& area, const QFont& font) const;
  std::vector<QLineF> listSegments(const Line& line, const std::vector<Band>& bands) const;
  void paint(QPainter& painter, const QRectF& area, const Colours& colours) const;
  Figure makeFigure(const QString& name, const QString& title) const;

  SweepSlice sweepSlice;
  std::vector<Axis> axes;
  std::vector<Line> lines;  ///< sorted, with the best last
  Brushes brushes;
};

}  // namespace tourlab::ui
