#pragma once

#include <QImage>
#include <QLineF>
#include <QPainter>

namespace tourlab::ui {

/// A transparent image for aliased lines and dots. With tens of thousands of short lines, writing the pixels
/// directly is several times faster than QPainter. Coordinates are the painter's logical ones.
class PixelLayer {
 public:
  PixelLayer(const QRectF& area, double devicePixelRatio);

  /// Draws nothing and returns false unless both ends are inside the area.
  bool drawLine(const QLineF& line, QRgb premultipliedColour);
  /// Draws a square with a side of `size` logical pixels, unless it crosses the area's border.
  void drawDot(QPointF centre, int size, QRgb premultipliedColour);
  void paint(QPainter& painter) const { painter.drawImage(origin_, image_); }

 private:
  QPointF mapToImage(QPointF point) const { return (point - origin_) * devicePixelRatio_; }
  bool contains(QPointF pixel, int margin = 0) const {
    return pixel.x() >= 0 && pixel.y() >= 0 && pixel.x() < width_ - margin && pixel.y() < height_ - margin;
  }

  QPointF origin_;
  double devicePixelRatio_;
  QImage image_;
  int width_;
  int height_;
  QRgb* pixels_;
};

}  // namespace tourlab::ui
