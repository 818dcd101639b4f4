#include "ui/graphics/scene_painter.h"

#include <QPaintEngine>

#include <algorithm>
#include <cmath>

namespace tourlab::ui {
namespace {

// Conservative: false only if both ends are beyond the same side of `box`.
bool mayIntersect(const QLineF& line, const QRectF& box) {
  return std::max(line.x1(), line.x2()) >= box.left() && std::min(line.x1(), line.x2()) <= box.right() &&
         std::max(line.y1(), line.y2()) >= box.top() && std::min(line.y1(), line.y2()) <= box.bottom();
}

// Copies one image of a dot to the nearest pixels, which is several times faster than rasterising each dot.
void stampDots(QPainter& painter, const QList<QPointF>& centres, const QColor& colour, double radius) {
  const double pixelRatio = painter.device()->devicePixelRatioF();
  const int side = static_cast<int>(std::ceil(2 * radius * pixelRatio)) + 1;
  const QPointF halfSize = QPointF(side, side) / (2 * pixelRatio);
  QImage dot(side, side, QImage::Format_ARGB32_Premultiplied);
  dot.setDevicePixelRatio(pixelRatio);
  dot.fill(Qt::transparent);
  {
    QPainter dotPainter(&dot);
    dotPainter.setRenderHint(QPainter::Antialiasing);
    dotPainter.setPen(Qt::NoPen);
    dotPainter.setBrush(colour);
    dotPainter.drawEllipse(halfSize, radius, radius);
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (const QPointF centre : centres) painter.drawImage(centre - halfSize, dot);
  painter.setRenderHint(QPainter::Antialiasing);
}

}  // namespace

ScenePainter::ScenePainter(QPainter& painter, const QRectF& area, const TourScene& scene,
                           const Colours& colours, const Viewport& viewport)
    : painter_(painter),
      area_(area),
      map_(computeMapArea(scene, area, painter.font())),
      scene_(scene),
      colours_(colours),
      metrics_(painter.font()),
      spacing_(viewport.zoom * std::min(area.width(), area.height()) /
               std::sqrt((scene.isTokenDiagram ? scene.tokens->nearCities.size() : scene.points.size()) + 1)),
      radius_(std::clamp(spacing_ / (scene.isTokenDiagram ? 20 : 14), 0.8,
                         (scene.detailed ? 4 : 3.0) *
                             (painter.paintEngine()->type() == QPaintEngine::Raster ? getLineScale() : 1))),
      weightScale_(scene.getWeightScale()) {
  const QTransform transform = computeSceneTransform(scene, area, painter.font(), viewport);
  origin_ = {transform.dx(), transform.dy()};
  scale_ = transform.m11();
  for (int city = 0; !scene.isTokenDiagram && city < std::ssize(scene.points); ++city)
    visibleCityCount_ += isInView(getCityPixel(city)) ? 1 : 0;
  findWeightedCities();
}

std::vector<int> ScenePainter::invertTour(const Tour& tour) {
  std::vector<int> indices(tour.size());
  for (int i = 0; i < std::ssize(tour); ++i) indices[tour[i]] = i;
  return indices;
}

void ScenePainter::paint() {
  painter_.save();
  painter_.setClipRect(map_);
  if (!scene_.points.empty()) {
    if (scene_.tokens) drawCells();
    if (!scene_.isTokenDiagram) drawMap();
    painter_.setRenderHint(QPainter::Antialiasing);
    drawWeights();
    drawMarks();
    if (scene_.labelled) drawLabels();
  }
  painter_.restore();
  painter_.setRenderHint(QPainter::Antialiasing);
  drawCaption();
  drawLegend();
}

void ScenePainter::drawMap() {
  painter_.setRenderHint(QPainter::Antialiasing, !isDense());
  if (isDense() && painter_.paintEngine()->type() == QPaintEngine::Raster)
    pixelLayer_.emplace(map_, painter_.device()->devicePixelRatioF());
  drawSampledEdges();
  drawReference();
  scene_.edgeValues.empty() ? drawTour() : drawEdgeValues();
  scene_.values.empty() ? drawCities() : drawValues();
  drawDots(tintedCities_, colours_.orange, radius_);
  if (pixelLayer_) pixelLayer_->paint(painter_);
}

template <class GetLine>
void ScenePainter::drawLines(std::size_t count, const GetLine& getLine, const QColor& colour, double width,
                             Qt::PenStyle style) {
  const QRgb pixelColour = qPremultiply(colour.rgba());
  QList<QLineF> lines;
  for (std::size_t i = 0; i < count; ++i) {
    const QLineF line = getLine(i);
    if (mayIntersect(line, map_) && !(pixelLayer_ && pixelLayer_->drawLine(line, pixelColour))) lines << line;
  }
  // Qt has a much faster rasteriser for pens of at most one device pixel.
  constexpr int kMaxThickLineCount = 600;
  const bool isThin = isDense() || lines.size() > kMaxThickLineCount;
  const double penWidth = isThin || style != Qt::SolidLine ? 0 : width < 1.2 ? 1 : width;
  painter_.setPen(QPen(colour, penWidth, isThin ? Qt::SolidLine : style, Qt::FlatCap));
  painter_.drawLines(lines);
}

void ScenePainter::drawEdgesNotIn(const Tour& tour, const Tour& other, const QColor& colour, double width) {
  const std::vector<int> otherIndices = invertTour(other);
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < tour.size(); ++i) {
    const int indexDistance =
        other.empty() ? 0
                      : std::abs(otherIndices[tour[i]] - otherIndices[tour[i + 1 < tour.size() ? i + 1 : 0]]);
    if (indexDistance != 1 && indexDistance != std::ssize(other) - 1) indices.push_back(i);
  }
  drawLines(indices.size(), [&](std::size_t i) { return getEdgeAfter(tour, indices[i]); }, colour, width);
}

void ScenePainter::drawDots(std::span<const int> cities, const QColor& colour, double radius) {
  // At a small size a square is indistinguishable from a disc, and many times faster to draw.
  const bool isSquare = radius < 1.2 || isDense();
  const int side = spacing_ < 5 ? 1 : 2;
  const QRgb pixelColour = qPremultiply(colour.rgba());
  QList<QPointF> centres;
  painter_.setRenderHint(QPainter::Antialiasing, !isSquare);
  for (const int city : cities) {
    const QPointF centre = getCityPixel(city);
    if (!isInView(centre)) continue;
    if (pixelLayer_) {
      pixelLayer_->drawDot(centre, side, pixelColour);
    } else if (isSquare) {
      painter_.fillRect(QRectF(centre - QPointF(side, side) / 2, QSizeF(side, side)), colour);
    } else {
      centres << centre;
    }
  }
  if (centres.isEmpty()) return;
  constexpr int kMaxStrokedDotCount = 150;
  if (centres.size() > kMaxStrokedDotCount && painter_.paintEngine()->type() == QPaintEngine::Raster) {
    stampDots(painter_, centres, colour, radius);
    return;
  }
  painter_.setPen(QPen(colour, 2 * radius, Qt::SolidLine, Qt::RoundCap));
  painter_.drawPoints(centres.data(), static_cast<int>(centres.size()));
}

void ScenePainter::drawSampledEdges() {
  for (const auto& [edge, fraction] : scene_.sampledEdges) {
    const QLineF line(getCityPixel(edge.first), getCityPixel(edge.second));
    drawLines(
        1, [&](std::size_t) { return line; }, makeTranslucent(colours_.purple, 0.3 + 0.3 * fraction),
        1 + 1.8 * radius_ * fraction);
  }
}

void ScenePainter::drawReference() {
  const Tour& reference = scene_.referenceTour;
  if (reference.empty()) return;
  if (!isDense()) drawEdgesNotIn(reference, {}, getReferenceColour(), 1 + 1.4 * radius_);
  drawEdgesNotIn(reference, scene_.tour, colours_.green, 0.45 * radius_);
  drawEdgesNotIn(scene_.tour, reference, getDeviationColour(), 1 + 1.4 * radius_);
}

void ScenePainter::drawTour() {
  const Tour& tour = scene_.tour;
  const auto drawEdges = [&](std::size_t first, std::size_t count, const QColor& colour, double width,
                             Qt::PenStyle style) {
    drawLines(count, [&](std::size_t i) { return getEdgeAfter(tour, first + i); }, colour, width, style);
  };
  // Dashes cost time in proportion to their length, also outside the view.
  constexpr double kMaxDashedSpacing = 400;
  if (isPartial() && scene_.detailed && !isDense() && !scene_.hidesChoice) {
    drawEdges(scene_.visitedCount, tour.size() - scene_.visitedCount, makeTranslucent(colours_.muted, 0.4), 1,
              spacing_ < kMaxDashedSpacing ? Qt::DashLine : Qt::SolidLine);
  }
  drawEdges(0, isPartial() ? scene_.visitedCount - 1 : tour.size(), getTourColour(), radius_ * 0.55,
            Qt::SolidLine);
  if (const std::optional<Edge>& alternatives = scene_.alternatives) {
    for (const std::pair<int, QColor>& edge :
         {std::pair(alternatives->first, colours_.orange), std::pair(alternatives->second, colours_.green)})
      drawLines(
          1, [&](std::size_t) { return QLineF(getCityPixel(getCurrentCity()), getCityPixel(edge.first)); },
          edge.second, 2 + radius_ * 0.5);
  }
  if (!scene_.previousTour.empty())
    drawEdgesNotIn(tour, scene_.previousTour, getNewEdgeColour(), 1 + 0.8 * radius_);
  if (scene_.forcedStep > 0)
    drawEdges(scene_.forcedStep - 1, 1, colours_.foreground, 1.5 + radius_ * 0.6, Qt::SolidLine);
}

void ScenePainter::drawEdgeValues() {
  drawEdgesNotIn(scene_.tour, {}, makeTranslucent(colours_.muted, 0.5), 1);
  for (std::size_t i = 0; i < scene_.edgeValues.size(); ++i) {
    const float value = scene_.edgeValues[i];
    if (std::isnan(value) || value == 0) continue;
    drawLines(
        1, [&](std::size_t) { return getEdgeAfter(scene_.tour, i); },
        value > 0 ? colours_.orange : colours_.blue, 1.2 + 1.3 * radius_ * std::abs(value));
  }
}

void ScenePainter::drawCities() {
  if (scene_.tour.empty()) {
    drawDots(makeIdentityTour(static_cast<int>(scene_.points.size())), colours_.foreground, radius_);
    return;
  }
  const std::span<const int> tour(scene_.tour);
  const std::size_t visitedCount = isPartial() ? scene_.visitedCount : tour.size();
  // In a dense tour, the edges cover their cities.
  if (!isDense()) drawDots(tour.first(visitedCount), getTourColour(), radius_ * 0.9);
  drawDots(tour.subspan(visitedCount), makeTranslucent(colours_.muted, 0.7), radius_ * 0.9);
}

void ScenePainter::drawValues() {
  // A frame separates the dots of neighbouring maps, which have no tour.
  painter_.setPen(QPen(colours_.grid.darker(colours_.dark ? 70 : 110), 0));
  painter_.drawRect(map_.adjusted(0.5, 0.5, -0.5, -0.5));
  const auto [minimum, maximum] = std::ranges::minmax(scene_.values);
  const double maxMagnitude = std::max({1e-12F, -minimum, maximum});
  for (int city = 0; city < std::ssize(scene_.points); ++city)
    drawDots({&city, 1}, colours_.getDivergingColour(scene_.values[city] / maxMagnitude),
             std::clamp(spacing_ / 4, 1.0, 8.0));
}

void ScenePainter::drawMarks() {
  if (!scene_.tour.empty() && (scene_.detailed || scene_.isTokenDiagram))
    drawStartMark(getCityPixel(scene_.tour.front()), radius_ + (scene_.detailed ? 4.5 : 2));
  if (isPartial()) drawCurrentMark(getCityPixel(getCurrentCity()), radius_ + (scene_.detailed ? 2.5 : 1));
  if (scene_.highlightedCity == kNoCity) return;
  const double radius = std::max(radius_, scene_.values.empty() ? 0 : std::min(spacing_ / 4, 8.0)) + 4;
  painter_.setPen(QPen(colours_.foreground, 1.6));
  painter_.setBrush(Qt::NoBrush);
  painter_.drawEllipse(getCityPixel(scene_.highlightedCity), radius, radius);
}

void ScenePainter::drawStartMark(QPointF centre, double size) {
  painter_.setPen(QPen(colours_.green, 1.6, Qt::SolidLine, Qt::SquareCap, Qt::RoundJoin));
  painter_.setBrush(Qt::NoBrush);
  painter_.drawRoundedRect(QRectF(centre - QPointF(size, size), centre + QPointF(size, size)), 2, 2);
}

void ScenePainter::drawCurrentMark(QPointF centre, double size) {
  painter_.setPen(QPen(colours_.background, 1));
  painter_.setBrush(colours_.foreground);
  painter_.drawEllipse(centre, size, size);
}

}  // namespace tourlab::ui
