#pragma once

#include <qcustomplot.h>

#include <functional>
#include <vector>

#include "ui/graphics/figure.h"

namespace tourlab::ui {

/// Applies a figure's style to the axes and plottables of a live plot, and restores them on destruction.
class PlotEdits {
 public:
  PlotEdits() = default;
  ~PlotEdits();
  PlotEdits(const PlotEdits&) = delete;
  PlotEdits& operator=(const PlotEdits&) = delete;

  /// Wraps the label to `maxLabelLength`. Throws InputError if the range is empty, or is not positive on a
  /// logarithmic axis.
  void editAxis(QCPAxis* axis, const FigureStyle::Axis& style, double maxLabelLength);
  /// A new colour keeps the opacity of each pen and brush.
  void editPlottable(QCPAbstractPlottable* plottable, const FigureStyle::Series& style);

 private:
  std::vector<std::function<void()>> undoSteps_;
};

/// The colour that identifies `plottable` in a legend.
QColor getPlottableColour(const QCPAbstractPlottable& plottable);

}  // namespace tourlab::ui
