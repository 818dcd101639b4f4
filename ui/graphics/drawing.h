#pragma once

#include <QPaintDevice>
#include <QPainter>
#include <QPainterPath>
#include <memory>
#include <variant>
#include <vector>

namespace tourlab::ui {

/// A display list of plain shapes and text, which one thread at a time can replay on any paint device. It has
/// no clipping, which Qt 6.4's SVG generator ignores, no pixels, and no pen whose width depends on the
/// device.
struct Drawing {
  struct Shape {
    QPainterPath path;
    QPen pen;
    QBrush brush;
  };
  struct Text {
    QString text;
    QFont font;
    QColor colour;
    QTransform placement;  ///< of the baseline's left end

    QRectF getBounds() const;
  };

  QSizeF size;
  std::vector<std::variant<Shape, Text>> items = {};

  void replay(QPainter& painter) const;
};

/// A paint device that records a Drawing: shapes are clipped to the clip's rectangle, and an image becomes a
/// rectangle for each pixel.
class Recorder : public QPaintDevice {
 public:
  explicit Recorder(QSizeF size);
  ~Recorder() override;

  Drawing takeDrawing() { return std::move(drawing_); }
  QPaintEngine* paintEngine() const override { return engine_.get(); }

 protected:
  int metric(PaintDeviceMetric which) const override;

 private:
  Drawing drawing_;
  std::unique_ptr<QPaintEngine> engine_;
};

}  // namespace tourlab::ui
