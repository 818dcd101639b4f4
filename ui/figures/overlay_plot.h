#pragma once

#include <filesystem>
#include <optional>

#include "core/analysis/curves.h"
#include "ui/figures/plot.h"

namespace tourlab::ui {

/// Overlays curves, downsampled to the visible pixels, with a crosshair that shows their values.
class OverlayPlot : public Plot {
  Q_OBJECT

 public:
  struct Series {
    QString name;
    QColor colour;  ///< if invalid, the theme's next series colour
    Curve line;
    Curve lowerEdge = {};  ///< the edges of a band around the line
    Curve upperEdge = {};
    bool isReferenceLine = false;  ///< a solver's result, drawn dashed
    /// If set, the CSV streams it, since the curves above may be downsampled.
    CurveSource source = {};
    std::size_t seedCount = 1;          ///< of the runs that the line averages and the band covers
    bool hasMarkers = false;            ///< marks each point, and puts the ticks at their x
    std::optional<Solver> solver = {};  ///< selects the colour of a reference line
    /// Selects the colour and the dashes, in place of the series' index.
    std::optional<std::size_t> appearance = {};
    std::filesystem::path runPath = {};  ///< of the first run
  };

  static constexpr int kDashPatternCount = 3;

  OverlayPlot();

  /// Keeps the zoom, unless an axis label or the scale changes.
  void setSeries(std::vector<Series> series, const QString& xLabel, const QString& yLabel, bool logarithmic);
  const std::vector<Series>& getSeries() const { return *series_; }
  QString getReadoutText() const { return readout_->visible() ? readout_->text() : QString(); }
  /// The index of the series whose line is within a few pixels of `pixel`, except a reference line.
  std::optional<std::size_t> findSeries(QPointF pixel) const;

 signals:
  /// A double click on a line. Elsewhere, it resets the zoom.
  void seriesActivated(std::size_t index);

 protected:
  QString formatNote() const override;
  void applyColours(const Colours& colours) override;
  void updateLayout() override;
  Figure::CsvProducer makeCsvProducer() const override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void downsampleGraphs();
  void fitAxes();
  void showCrosshair(std::optional<QPointF> pixel);

  std::shared_ptr<const std::vector<Series>> series_ =
      std::make_shared<std::vector<Series>>();  // shared with exports
  bool followsData_ = true;
  QCPItemStraightLine* crosshair_;
  QCPItemText* readout_;
};

}  // namespace tourlab::ui
