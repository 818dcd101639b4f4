#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ui/graphics/pixel_layer.h"
#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// The part of `area` between the caption and the legend.
QRectF computeMapArea(const TourScene& scene, const QRectF& area, const QFont& font);

/// Paints one scene once. The cities and tours are in scene_painter.cpp, the attention in
/// scene_attention.cpp, and the text in scene_text.cpp.
class ScenePainter {
 public:
  ScenePainter(QPainter& painter, const QRectF& area, const TourScene& scene, const Colours& colours,
               const Viewport& viewport);

  void paint();

 private:
  struct Label {
    int city;
    QString text;
    bool isImportant;
  };

  /// Returns each city's index in `tour`.
  static std::vector<int> invertTour(const Tour& tour);

  bool isPartial() const { return scene_.visitedCount > 0; }
  /// Whether the scene shows the choice of a next city.
  bool isChoice() const { return isPartial() && scene_.queryCity == kNoCity && !scene_.hidesChoice; }
  int getCurrentCity() const { return scene_.tour[scene_.visitedCount - 1]; }
  int getChosenCity() const { return scene_.tour[scene_.visitedCount]; }
  QPointF mapToPixel(QPointF point) const {
    return {origin_.x() + scale_ * point.x(), origin_.y() - scale_ * point.y()};
  }
  QPointF getCityPixel(int city) const {
    return mapToPixel(scene_.isTokenDiagram ? scene_.getCityPoint(city)
                                            : QPointF(scene_.points[city].x, scene_.points[city].y));
  }
  bool isInView(QPointF pixel) const {
    return pixel.x() >= map_.left() && pixel.x() <= map_.right() && pixel.y() >= map_.top() &&
           pixel.y() <= map_.bottom();
  }
  QLineF getEdgeAfter(const Tour& tour, std::size_t index) const {
    return {getCityPixel(tour[index]), getCityPixel(tour[index + 1 < tour.size() ? index + 1 : 0])};
  }
  /// With this many cities in view, antialiased and thick strokes are slow and no longer distinguishable.
  bool isDense() const { return visibleCityCount_ > 2000; }

  /// Draws `getLine(0)` to `getLine(count - 1)`.
  template <class GetLine>
  void drawLines(std::size_t count, const GetLine& getLine, const QColor& colour, double width,
                 Qt::PenStyle style = Qt::SolidLine);
  void drawEdgesNotIn(const Tour& tour, const Tour& other, const QColor& colour, double width);
  void drawDots(std::span<const int> cities, const QColor& colour, double radius);
  void drawMap();
  void drawSampledEdges();
  void drawReference();
  void drawTour();
  void drawEdgeValues();
  void drawCities();
  void drawValues();
  void drawMarks();
  void drawStartMark(QPointF centre, double size);
  void drawCurrentMark(QPointF centre, double size);
  QColor getTourColour() const {
    return scene_.tourColour.isValid() ? colours_.adaptSeriesColour(scene_.tourColour) : colours_.blue;
  }
  QColor getReferenceColour() const { return makeTranslucent(colours_.green, 0.3); }
  QColor getDeviationColour() const { return makeTranslucent(colours_.regret, 0.4); }
  QColor getNewEdgeColour() const { return colours_.green; }

  void findWeightedCities();
  double getRelativeWeight(int city) const {
    return scene_.hasWeights() ? std::min(1.0F, scene_.getWeight(city) / weightScale_) : 0;
  }
  double getHaloRadius(int city) const;
  void drawCells();
  void drawWeights();
  void drawHalo(QPointF centre, double radius);
  /// It ends `gap` short of `to`.
  void drawArrow(QPointF from, QPointF to, double gap);
  void drawNearMark(QPointF centre, double radius);
  void drawCentroidMark(QPointF centre);

  std::vector<Label> listLabels() const;
  void drawLabels();
  void drawCaption();
  void drawLegend();

  QPainter& painter_;
  QRectF area_;
  QRectF map_;
  const TourScene& scene_;
  const Colours& colours_;
  QFontMetricsF metrics_;
  QPointF origin_;  // the plane's origin, in pixels
  double scale_ = 1;
  double spacing_;  // between cities, in pixels
  double radius_;
  int visibleCityCount_ = 0;
  float weightScale_;
  Tour weightedCities_;  // those with a halo, heaviest first
  Tour tintedCities_;    // the others with a visible weight
  std::optional<PixelLayer> pixelLayer_;
};

}  // namespace tourlab::ui
