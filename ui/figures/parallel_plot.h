#pragma once

#include <QWidget>

#include <optional>

#include "ui/figures/parallel_coordinates.h"

namespace tourlab::ui {

/// Dragging along an axis selects the settings in that range; a click on the axis clears its selection.
class ParallelPlot : public QWidget {
  Q_OBJECT

 public:
  /// Keeps the brushes of the axes that remain.
  void setCoordinates(ParallelCoordinates coordinates);
  std::vector<ParallelCoordinates::Band> getBands() const;
  ParallelCoordinates::Brushes getBrushes() const;
  void clearBrushes();

 signals:
  void brushed();
  void runsSelected(const tourlab::RunSet& runs);
  void runsActivated(const tourlab::RunSet& runs);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  const ParallelCoordinates::Line* findLine(QPointF pixel) const;

  std::optional<ParallelCoordinates> parallel_;
  std::optional<std::pair<std::size_t, double>> drag_;  // the axis index and the start coordinate
};

}  // namespace tourlab::ui
