#pragma once

#include <QTimer>
#include <QWidget>

#include <vector>

#include "ui/graphics/tour_scene.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// Plays a bundled model's decoding of a generated instance in a loop, while it is visible.
class TourIllustration : public QWidget {
  Q_OBJECT

 public:
  TourIllustration();

 signals:
  void clicked();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void advanceFrame();

  std::vector<TourScene> frames_;
  std::size_t frameIndex_ = 0;
  QTimer timer_;
  Job decodeJob_;
};

}  // namespace tourlab::ui
