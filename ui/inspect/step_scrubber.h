#pragma once

#include <QAbstractSlider>

#include <vector>

#include "ui/figures/step_plot.h"

namespace tourlab::ui {

/// The slider of the decoding step, with lanes that plot a value for each step. Step s chooses the tour's
/// city s + 1, and the maximum, which is the city count, is the complete tour.
class StepScrubber : public QAbstractSlider {
  Q_OBJECT

 public:
  struct Lane {
    StepPlot::Kind kind;
    QString name;
    QString description;                 ///< the tooltip of the name
    std::vector<double> values;          ///< from step 1
    std::vector<double> estimates = {};  ///< dashed; a single one applies to every step
  };

  StepScrubber();

  const std::vector<Lane>& getLanes() const { return lanes_; }
  void setLanes(std::vector<Lane> lanes);
  /// 0 marks no step.
  void setMarkedStep(int step);
  int getMarkedStep() const { return markedStep_; }
  /// The x coordinate of the centre of `step`.
  double getStepPosition(double step) const;

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 signals:
  /// `step` is 0 when the mouse is over none.
  void stepHovered(int step);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QRectF getPlotArea() const;
  QRectF getLaneArea(std::size_t index) const;
  int findStep(double x) const;
  QString describePosition(QPointF position) const;
  void paintLanes(QPainter& painter, const Colours& colours) const;
  void paintAxis(QPainter& painter, const Colours& colours) const;
  QPolygonF computeCurve(const std::vector<double>& values, const QRectF& area, double maxValue,
                         bool usesMaximum) const;

  std::vector<Lane> lanes_;
  int markedStep_ = 0;
  QPixmap laneCache_;  // null when stale
};

}  // namespace tourlab::ui
