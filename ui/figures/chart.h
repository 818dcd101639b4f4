#pragma once

#include <optional>
#include <vector>
#include "core/analysis/analysis_results.h"
#include "ui/figures/plot.h"

namespace tourlab::ui {

/// Points with intervals, in series. It holds only values, so any thread may compute it.
struct ChartData {
  struct Point {
    double position = 0;  ///< along x, or the 1-based row
    double value = 0;
    std::optional<double> interval = {};  ///< the half-width
    QString label = {};                   ///< for the tooltip
    int id = 0;                           ///< for `Chart::pointActivated`
  };
  struct Series {
    QString name;  ///< empty omits it from the legend
    std::vector<Point> points = {};
    std::optional<std::size_t> colourIndex = 0;  ///< nullopt is grey
    Qt::PenStyle line = Qt::SolidLine;

    void addPoint(double position, const Measurement& measurement, double factor = 1);
  };

  QString title = {};
  QString positionLabel = {};
  QString valueLabel = {};
  std::vector<Series> series = {};
  /// If not empty, each position is a row, and the values run horizontally.
  QStringList rowNames = {};
  QStringList columnNames = {};  ///< if not empty, they label the positions 0, 1…
  bool hasDiagonal = false;      ///< draws value = position, and gives both axes one range
  bool includesZero = true;
  QString note = {};
};

class Chart : public Plot {
  Q_OBJECT

 public:
  explicit Chart(ChartData chartData = {});

  /// Returns a figure that owns its plot.
  static Figure makeStandaloneFigure(const ChartData& chartData);

  void setData(ChartData chartData);
  const ChartData& getData() const { return data_; }
  QPointF getPointPixel(const ChartData::Point& point) const;

 signals:
  /// By a double click.
  void pointActivated(int seriesIndex, int id);

 protected:
  void applyColours(const Colours& colours) override;
  QString formatNote() const override { return data_.note; }
  Figure::CsvProducer makeCsvProducer() const override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  void addSeries(const ChartData::Series& series);
  void setAxisRanges();
  /// The nearest point to `pixel`, or null, and the index of its series.
  std::pair<const ChartData::Point*, int> findPoint(QPointF pixel) const;
  QCPAxis* getPositionAxis() const { return data_.rowNames.isEmpty() ? xAxis : yAxis; }
  QCPAxis* getValueAxis() const { return data_.rowNames.isEmpty() ? yAxis : xAxis; }

  ChartData data_;
  std::vector<std::pair<QCPGraph*, QCPErrorBars*>> plottables_;  // by series
  QCPItemStraightLine* guide_;                                   // the diagonal, or else value 0
};

}  // namespace tourlab::ui
