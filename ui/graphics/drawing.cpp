#include "ui/graphics/drawing.h"

#include <QFontInfo>
#include <QPaintEngine>
#include <map>
#include <span>

#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"

namespace tourlab::ui {
namespace {

constexpr double kHairlineWidth = 0.8;
// Filling a stroke's outline takes time that grows faster than its length.
constexpr int kMaxPointsInStroke = 128;

// Unlike QRectF::contains, it holds for a box of no width too.
bool isInside(const QRectF& box, const QRectF& clip) {
  return clip.contains(box.topLeft()) && clip.contains(box.bottomRight());
}

// Liang-Barsky line clipping.
std::optional<QLineF> clipLine(const QLineF& line, const QRectF& clip) {
  double from = 0;
  double to = 1;
  for (const auto& [outward, slack] : {std::pair(-line.dx(), line.x1() - clip.left()),
                                       {line.dx(), clip.right() - line.x1()},
                                       {-line.dy(), line.y1() - clip.top()},
                                       {line.dy(), clip.bottom() - line.y1()}}) {
    if (outward == 0 && slack < 0) return std::nullopt;
    if (outward < 0) from = std::max(from, slack / outward);
    if (outward > 0) to = std::min(to, slack / outward);
  }
  return from <= to ? std::optional(QLineF(line.pointAt(from), line.pointAt(to))) : std::nullopt;
}

std::vector<QLineF> listEdges(const QPolygonF& polygon) {
  std::vector<QLineF> edges;
  for (int i = 1; i < polygon.size(); ++i) edges.emplace_back(polygon[i - 1], polygon[i]);
  return edges;
}

// Rasterising a noisy curve as one path takes a hundred times as long as drawing its segments. The result
// differs only for dashed paths and for short, thick ones.
void drawShape(QPainter& painter, const Drawing::Shape& shape) {
  const auto& [path, pen, brush] = shape;
  painter.setPen(pen);
  painter.setBrush(brush);
  if (painter.paintEngine()->type() != QPaintEngine::Raster || brush.style() != Qt::NoBrush ||
      pen.style() != Qt::SolidLine || pen.capStyle() == Qt::RoundCap ||
      (pen.widthF() > 1 && path.elementCount() < kMaxPointsInStroke)) {
    painter.drawPath(path);
    return;
  }
  for (const QPolygonF& polygon : path.toSubpathPolygons()) {
    const std::vector<QLineF> edges = listEdges(polygon);
    painter.drawLines(edges.data(), static_cast<int>(edges.size()));
  }
}

class RecordingEngine final : public QPaintEngine {
 public:
  explicit RecordingEngine(Drawing& drawing) : QPaintEngine(AllFeatures), drawing_(drawing) {}

  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }
  void updateState(const QPaintEngineState& /*state*/) override {}

  using QPaintEngine::drawLines;
  using QPaintEngine::drawPoints;
  using QPaintEngine::drawPolygon;

  void drawPath(const QPainterPath& path) override { addShape(path, getPen(), painter()->brush()); }

  void drawLines(const QLineF* lines, int count) override {
    addStrokes({lines, static_cast<std::size_t>(count)}, painter()->transform(), getPen());
  }

  void drawPoints(const QPointF* points, int count) override {
    std::vector<QLineF> dots;
    for (const QPointF point : std::span(points, count)) dots.emplace_back(point, point + QPointF(0.01, 0));
    addStrokes(dots, painter()->transform(), getPen());
  }

  void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
    const QPolygonF polygon(QList<QPointF>(points, points + count));
    if (mode == PolylineMode) {
      addStrokes(listEdges(polygon), painter()->transform(), getPen());
      return;
    }
    QPainterPath path;
    path.addPolygon(polygon);
    path.closeSubpath();
    drawPath(path);
  }

  void drawPixmap(const QRectF& area, const QPixmap& pixmap, const QRectF& part) override {
    drawImage(area, pixmap.toImage(), part, {});
  }

  void drawImage(const QRectF& area, const QImage& image, const QRectF& /*part*/,
                 Qt::ImageConversionFlags /*flags*/) override {
    const QSizeF cell(area.width() / image.width(), area.height() / image.height());
    std::map<QRgb, QPainterPath> byColour;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0, end = 0; x < image.width(); x = end) {
        while (end < image.width() && image.pixel(end, y) == image.pixel(x, y)) ++end;
        byColour[image.pixel(x, y)].addRect(area.left() + x * cell.width(), area.top() + y * cell.height(),
                                            (end - x) * cell.width(), cell.height());
      }
    }
    // The outline closes the seams that a viewer's antialiasing leaves between neighbours.
    for (const auto& [colour, cells] : byColour) {
      if (colour != qRgb(255, 255, 255)) addShape(cells, QPen(QColor(colour), 0.5), QColor(colour));
    }
  }

  void drawTextItem(const QPointF& origin, const QTextItem& item) override {
    const QFontInfo actual(item.font());
    QFont font(actual.family());
    font.setPixelSize(actual.pixelSize());
    font.setWeight(item.font().weight());
    font.setHintingPreference(QFont::PreferNoHinting);
    disableGlyphSubstitution(font);
    // All text of a figure passes through here, so no control character reaches a file.
    const QString content = replaceControlCharacters(item.text());
    Drawing::Text text{content, font, painter()->pen().color(),
                       QTransform::fromTranslate(origin.x(), origin.y()) * painter()->transform()};
    // Text cannot be clipped geometrically, so text that crosses the clip rectangle is elided.
    const QRectF paddedClip = getClipRect().adjusted(-3, -3, 3, 3);
    for (double width = item.width(); painter()->hasClipping() && !isInside(text.getBounds(), paddedClip);) {
      if (width -= 4; width <= 0) return;
      text.text = QFontMetricsF(font).elidedText(content, Qt::ElideRight, width);
    }
    if (!text.text.trimmed().isEmpty()) drawing_.items.emplace_back(std::move(text));
  }

 private:
  QRectF getClipRect() const {
    const QRectF page({}, drawing_.size);
    // QPainter returns an empty rectangle for a clip with a negative size, which QCustomPlot sets on a
    // reversed axis.
    if (!painter()->hasClipping() || painter()->clipBoundingRect().isEmpty()) return page;
    // An axis's own line and its outermost grid lines lie on the clip's edge.
    return painter()->transform().mapRect(painter()->clipBoundingRect()).adjusted(0, -0.01, 0, 0.01) & page;
  }

  QPen getPen() const {
    QPen solid = painter()->pen();
    if (solid.widthF() == 0) solid.setWidthF(kHairlineWidth);
    solid.setCosmetic(false);
    return solid;
  }

  void addStrokes(std::span<const QLineF> lines, const QTransform& transform, const QPen& strokePen) {
    if (strokePen.style() == Qt::NoPen) return;
    const QRectF box = getClipRect();
    QPainterPath path;
    const auto flush = [&] {
      if (!path.isEmpty())
        drawing_.items.emplace_back(Drawing::Shape{std::exchange(path, {}), strokePen, {}});
    };
    for (const QLineF& unclipped : lines) {
      const std::optional<QLineF> line = clipLine(transform.map(unclipped), box);
      if (!line) continue;
      if (path.elementCount() >= kMaxPointsInStroke && strokePen.style() == Qt::SolidLine) flush();
      if (path.isEmpty() || path.currentPosition() != line->p1()) path.moveTo(line->p1());
      path.lineTo(line->p2());
    }
    flush();
  }

  void addShape(const QPainterPath& logical, const QPen& outline, const QBrush& brush) {
    const QPainterPath path = painter()->transform().map(logical);
    const QRectF box = getClipRect();
    if (isInside(path.controlPointRect(), box)) {
      drawing_.items.emplace_back(Drawing::Shape{path, outline, brush});
      return;
    }
    if (brush.style() != Qt::NoBrush && box.intersects(path.controlPointRect())) {
      QPainterPath window;
      window.addRect(box);
      drawing_.items.emplace_back(Drawing::Shape{path.intersected(window), Qt::NoPen, brush});
    }
    for (const QPolygonF& polygon : path.toSubpathPolygons()) addStrokes(listEdges(polygon), {}, outline);
  }

  Drawing& drawing_;
};

}  // namespace

QRectF Drawing::Text::getBounds() const {
  return placement.mapRect(QFontMetricsF(font).tightBoundingRect(text));
}

void Drawing::replay(QPainter& painter) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  const QTransform page = painter.transform();
  for (const auto& item : items) {
    if (const auto* shape = std::get_if<Shape>(&item)) {
      drawShape(painter, *shape);
    } else {
      const auto& [text, font, colour, placement] = std::get<Text>(item);
      painter.setPen(colour);
      painter.setFont(font);
      painter.setTransform(placement * page);
      painter.drawText(QPointF(), text);
      painter.setTransform(page);
    }
  }
  painter.restore();
}

Recorder::Recorder(QSizeF size) : drawing_{size}, engine_(std::make_unique<RecordingEngine>(drawing_)) {}

Recorder::~Recorder() = default;

int Recorder::metric(PaintDeviceMetric which) const {
  // The screen's resolution, so that text has the size that widgets measure.
  static const int dotsPerInch = QImage(1, 1, QImage::Format_Mono).logicalDpiY();
  if (which == PdmWidth) return qCeil(drawing_.size.width());
  if (which == PdmHeight) return qCeil(drawing_.size.height());
  if (which == PdmDpiX || which == PdmDpiY || which == PdmPhysicalDpiX || which == PdmPhysicalDpiY)
    return dotsPerInch;
  if (which == PdmDevicePixelRatioScaled) return qRound(devicePixelRatioFScale());
  return which == PdmDepth ? 32 : 1;
}

}  // namespace tourlab::ui
