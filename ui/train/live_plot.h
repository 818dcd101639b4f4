#pragma once

#include <QWidget>

#include <map>
#include <memory>
#include <optional>

#include "ui/train/step_curve.h"

namespace tourlab::ui {

struct Colours;

/// Curves against the step, cheap enough to redraw during training. The wheel, + and - zoom the steps,
/// dragging and the arrow keys pan them, and a double click or Home shows them all. The y axis always fits
/// what is visible. Exports do not use it.
class LivePlot : public QWidget {
  Q_OBJECT

 public:
  struct Series {
    enum class Style : std::uint8_t { Main, Secondary, Reference };

    QString name;
    QColor colour;  ///< of the light theme
    Style style = Style::Main;
    /// A NaN interrupts the line. A reference is a horizontal line that starts at its only point.
    std::vector<CurvePoint> points = {};
    /// If set, it is drawn smoothed over its raw values, in place of `points`.
    std::shared_ptr<const StepCurve> steps = {};
  };

  struct Content {
    std::vector<Series> series = {};
    std::map<double, QString> markers = {};  ///< a vertical line at each step, with an optional label
    double lastStep = 0;                     ///< the x axis reaches at least this far
    double stepOffset = 0;                   ///< added to the steps of every `Series::steps`
    bool isLogarithmic = false;
    QString unit = {};       ///< follows each y value
    QString valueText = {};  ///< shown above the curves in place of a legend
    QString note = {};       ///< shown if there is nothing to draw
  };

  LivePlot(const QString& name, const QString& description);

  void setContent(Content content);
  const Content& getContent() const { return content_; }
  void resetZoom();

  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Range {
    double lower = 0;
    double upper = 1;
  };
  using Summaries = std::vector<StepCurve::Summary>;

  Range getFullStepRange() const;
  Range getStepRange() const { return zoomedRange_.value_or(getFullStepRange()); }
  void setZoomedRange(Range range);
  void scaleStepRange(double centre, double factor);
  Summaries summariseSeries() const;
  /// In axis units: logarithms, for a logarithmic axis. None if there is nothing to draw.
  std::optional<Range> computeValueRange(const Summaries& summaries) const;
  double toAxisUnits(double value) const;
  QPointF toPixel(CurvePoint point) const;
  double toStep(double pixelX) const;
  QString formatValue(double value, int digitCount) const;
  std::vector<double> computeValueTicks() const;

  void paintAxes(QPainter& painter, const Colours& colours);
  void paintCurve(QPainter& painter, const std::vector<CurvePoint>& points) const;
  void paintSeries(QPainter& painter, const Summaries& summaries, const Colours& colours) const;
  /// Returns the height that the legend uses.
  double paintLegend(QPainter& painter, const Colours& colours) const;
  void paintMarkers(QPainter& painter, const Colours& colours) const;
  void showReadout(QPoint pixel);

  Content content_;
  std::optional<Range> zoomedRange_;
  // The geometry of the latest paint.
  QRectF area_;
  Range stepRange_;
  Range valueRange_;
  double dragStep_ = 0;
};

}  // namespace tourlab::ui
