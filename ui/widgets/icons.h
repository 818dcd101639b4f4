#pragma once

#include <QIcon>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

enum class Glyph : std::uint8_t {
  Play,
  Pause,
  Stop,
  First,
  Previous,
  Next,
  Last,
  Tour,
  Home,
  Curve,
  Search,
  Bars,
  Grid,
  Back,
  Forward,
  Maximise,
  Restore,
  Add,
  Close,
  Open,
  Fork,
  Book,
  Sliders,
  Sort,
  Sidebar,
  Edit,
  Undo,
  Flask,
  Target,
};

/// A scalable icon in one of the theme's text colours. In `QIcon::Selected` mode it suits the accent colour.
QIcon makeIcon(Glyph glyph, TextTone tone = TextTone::Normal);
void paintGlyph(QPainter& painter, const QRectF& area, Glyph glyph, const QColor& colour);

}  // namespace tourlab::ui
