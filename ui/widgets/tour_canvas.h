#pragma once

#include <QWidget>

#include <optional>

#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// An interactive TourScene. The wheel zooms, dragging the background pans, and a double click resets the
/// viewport. The signals give points in the scene's coordinates.
class TourCanvas : public QWidget {
  Q_OBJECT

 public:
  explicit TourCanvas(QWidget* parent = nullptr);

  const TourScene& getScene() const { return scene_; }
  void setScene(TourScene scene);
  const Viewport& getViewport() const { return viewport_; }
  void setViewport(const Viewport& viewport);
  /// These emit `viewportChanged`. `radius` is on the scene's plane.
  void zoomToCity(int city, double radius);
  /// Centres a zoomed view on `city` if that is near or beyond its border.
  void keepCityInView(int city);
  /// In the widget's pixels.
  QPointF getCityPosition(int city) const;

 signals:
  void cityHovered(int city);
  void cityClicked(int city);
  void cityDragged(int city, tourlab::Point to);
  void dragFinished();
  void backgroundClicked(tourlab::Point point);
  /// The city may be `kNoCity`.
  void menuRequested(int city, tourlab::Point point, QPoint screenPosition);
  void viewportChanged(const tourlab::ui::Viewport& viewport);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Press {
    QPointF position;  ///< moves with a pan
    int city;
    bool isDrag = false;
  };

  QTransform getTransform() const { return computeSceneTransform(scene_, rect(), font(), viewport_); }
  Point mapToScene(QPointF pixel) const;
  void setHoveredCity(int city);
  void moveViewport(const Viewport& viewport);

  TourScene scene_;
  Viewport viewport_;
  std::optional<Press> press_;
  int hovered_ = kNoCity;
};

}  // namespace tourlab::ui
