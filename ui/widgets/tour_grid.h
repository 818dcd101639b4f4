#pragma once

#include <QWidget>

#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// Scenes side by side, in as many columns as make them largest. The arrow keys move the focus between
/// them, and Space and Enter act as a click and a double click.
class TourGrid : public QWidget {
  Q_OBJECT

 public:
  /// `emptyNote` shows while there are no scenes.
  explicit TourGrid(QString emptyNote, QWidget* parent = nullptr);

  const std::vector<TourScene>& getScenes() const { return scenes_; }
  /// `selectedIndex` is the scene to outline, or -1. A positive `columns` fixes the column count.
  void setScenes(std::vector<TourScene> scenes, int selectedIndex = -1, int columns = 0);
  void setEmptyNote(const QString& note);
  QRect getCellRect(int index) const;

  int getColumnCount() const { return columns_; }

 signals:
  void sceneClicked(int index);
  /// By a double click or Enter.
  void sceneActivated(int index);
  void cityHovered(int city);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  /// The scene at a pixel and the city in it; either may be -1.
  std::pair<int, int> hitTest(QPoint pixel) const;

  TourScene empty_;
  std::vector<TourScene> scenes_;
  int selectedIndex_ = -1;
  int focusedIndex_ = 0;
  int columns_ = 0;
};

}  // namespace tourlab::ui
