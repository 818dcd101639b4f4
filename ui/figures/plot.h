#pragma once

#include <qcustomplot.h>

#include <functional>
#include <map>

#include "core/analysis/curve_stream.h"
#include "ui/figures/marker_labels.h"
#include "ui/figures/plot_legend.h"
#include "ui/graphics/figure.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// A QCustomPlot that follows the theme, fits its legend and ticks to its width, and exports in the light
/// theme.
class Plot : public QCustomPlot {
  Q_OBJECT

 public:
  explicit Plot(QWidget* parent = nullptr);

  /// Exports the current axis ranges. The plot must outlive the figure.
  Figure makeFigure(const QString& name, const QString& title);

  /// A vertical line at each x, with an optional label above the axes. They appear at the next replot.
  using Markers = std::map<double, QString>;
  void setMarkers(Markers markers) { markers_ = std::move(markers); }

 protected:
  /// An override colours its own content, and must call this implementation.
  virtual void applyColours(const Colours& colours);
  void refreshColours() { applyColours(Colours::fromPalette(palette())); }
  void changeEvent(QEvent* event) override;
  void updateLayout() override;
  /// The figure's preferred height, excluding the legend.
  virtual double computeHeight(double width) const;
  /// The figure's note.
  virtual QString formatNote() const { return {}; }
  /// The figure's CSV; by default, the points of every graph.
  virtual Figure::CsvProducer makeCsvProducer() const;
  /// For a graph that holds a downsampled curve: `makeCsvProducer` streams `source` in place of its points.
  void setCsvSource(const QCPGraph* graph, CurveSource source) { csvSources_[graph] = std::move(source); }
  /// True during export, when cursors are hidden and every axis is labelled.
  bool isExporting() const { return isExporting_; }

  /// The legend is above the axes, so it covers no data. Its entries are the series that a figure's style
  /// can edit; without a legend, those are the named plottables.
  void setLegend(const QList<QCPAbstractPlottable*>& entries);
  /// A style hides and recolours `part`, such as a band, together with `series`.
  void addSeriesPart(QCPAbstractPlottable* series, QCPAbstractPlottable* part);
  /// Labels the y coordinates 1, 2, ... from the top down. Long labels wrap.
  void setRowNames(const QStringList& names);
  /// The scale of the y axis.
  bool isLogarithmic() const { return yAxis->scaleType() == QCPAxis::stLogarithmic; }
  void setLogarithmic(bool logarithmic);
  /// Ticks only at integers, even in a short range.
  static QSharedPointer<QCPAxisTicker> makeIntegerTicker();
  /// A vertical line over the full height of the plot.
  QCPItemStraightLine* addVerticalLine(const QString& layerName);
  static void moveVerticalLine(QCPItemStraightLine* line, double x);

 private:
  /// Calls `action` with the light colours, the figure's font and the edits of `style` applied.
  void runInExportState(const FigureStyle& style, QSizeF size, const std::function<void()>& action);
  void paintFigure(const Figure::PaintContext& context);
  Figure::Parts describeParts() const;
  QList<QCPAbstractPlottable*> listSeries() const;
  QFont getTextFont() const;
  Colours getColours() const;
  QStringList wrapRowNames(double width) const;
  /// Lays out the legend and the markers' labels, and returns the space that they take outside the axes.
  QMargins layOutDecorations(QSizeF size);
  void paintMarkerLines(QCPPainter& painter) const;
  void paintDecorations(QCPPainter& painter) const;

  QList<QPointer<QCPAbstractPlottable>> legendEntries_;
  std::map<const QCPGraph*, CurveSource> csvSources_;
  QStringList rowNames_;
  Markers markers_;
  PlotLegend legend_;
  MarkerLabels markerLabels_;
  FigureStyle style_;  // the default, except during export
  bool isExporting_ = false;
};

/// Returns `figure` with shared ownership of `plot`, for a plot without a parent widget.
Figure attachOwner(const std::shared_ptr<Plot>& plot, Figure figure);

}  // namespace tourlab::ui
