#include "ui/graphics/pixel_layer.h"

#include <algorithm>
#include <cmath>

namespace tourlab::ui {

PixelLayer::PixelLayer(const QRectF& area, double devicePixelRatio)
    : origin_(area.topLeft()),
      devicePixelRatio_(devicePixelRatio),
      image_((area.size() * devicePixelRatio).toSize(), QImage::Format_ARGB32_Premultiplied),
      width_(image_.width()),
      height_(image_.height()),
      pixels_(reinterpret_cast<QRgb*>(image_.bits())) {
  std::fill_n(pixels_, width_ * height_, 0);
  image_.setDevicePixelRatio(devicePixelRatio);
}

bool PixelLayer::drawLine(const QLineF& line, QRgb premultipliedColour) {
  QPointF pixel = mapToImage(line.p1());
  const QPointF end = mapToImage(line.p2());
  if (!contains(pixel) || !contains(end)) return false;
  // The last pixel is left to the next line, which also keeps rounding errors inside the image.
  const int pixelCount =
      1 + static_cast<int>(std::max(std::abs(end.x() - pixel.x()), std::abs(end.y() - pixel.y())));
  const QPointF increment = (end - pixel) / pixelCount;
  for (int i = 0; i < pixelCount; ++i, pixel += increment)
    pixels_[static_cast<int>(pixel.y()) * width_ + static_cast<int>(pixel.x())] = premultipliedColour;
  return true;
}

void PixelLayer::drawDot(QPointF centre, int size, QRgb premultipliedColour) {
  const int side = std::max(1, static_cast<int>(size * devicePixelRatio_));
  const QPointF corner = mapToImage(centre) - QPointF(side - 1, side - 1) / 2;
  if (!contains(corner, side - 1)) return;
  QRgb* row = pixels_ + static_cast<int>(corner.y()) * width_ + static_cast<int>(corner.x());
  for (int y = 0; y < side; ++y) std::fill_n(row + y * width_, side, premultipliedColour);
}

}  // namespace tourlab::ui
