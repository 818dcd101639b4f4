#include "ui/graphics/tour_scene.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ui/graphics/cell_geometry.h"
#include "ui/graphics/scene_painter.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {

std::vector<EdgeFrequency> computeEdgeFrequencies(std::span<const Tour> tours) {
  std::map<Edge, double> fractions;
  for (const Tour& tour : tours) {
    for (std::size_t i = 0; i < tour.size(); ++i)
      fractions[std::minmax(tour[i], tour[(i + 1) % tour.size()])] += 1 / static_cast<double>(tours.size());
  }
  std::vector<EdgeFrequency> sampledEdges;
  sampledEdges.reserve(fractions.size());
  for (const auto& [edge, fraction] : fractions) sampledEdges.push_back({edge, fraction});
  return sampledEdges;
}

float computeWeightScale(float maxWeight, int itemCount) {
  constexpr float kMinRatioToUniform = 12;
  return std::max(maxWeight, std::min(1.0F, kMinRatioToUniform / static_cast<float>(std::max(1, itemCount))));
}

float SceneTokens::getCityWeight(int city) const {
  if (const auto near = std::ranges::find(nearCities, city); near != nearCities.end())
    return weights[kFirstNearToken + (near - nearCities.begin())];
  return (city == currentCity ? weights[kCurrentToken] : 0) +
         (city == destinationCity ? weights[kDestinationToken] : 0);
}

float SceneTokens::getCellWeight(int cell) const {
  const int token = listCellTokens()[cell];
  return token < 0 ? 0 : weights[token];
}

Tour SceneTokens::listCities() const {
  Tour cities = nearCities;
  cities.push_back(currentCity);
  if (destinationCity != currentCity) cities.push_back(destinationCity);
  return cities;
}

QString describeCell(const StepTokens& tokens, int cell) {
  return tr("Ring %1, sector %2: %3")
      .arg(cell / kSectorCount + 1)
      .arg(cell % kSectorCount + 1)
      .arg(formatCount(tokens.cells[cell].count, tr("city"), tr("cities")));
}

TourScene::TourScene(std::shared_ptr<const Instance> source, const Projection& projection)
    : instance(std::move(source)),
      pointStorage(std::make_shared<const std::vector<Point>>(projection.toPlane(instance->points))),
      points(*pointStorage) {
  if (instance->cityCount > 0 && points.empty()) note = tr("A distance matrix has no coordinates to draw.");
  if (points.size() < 2) return;
  halfExtent = {1e-9, 1e-9};
  for (const Point& point : points)
    halfExtent = {std::max(halfExtent.x(), std::abs(point.x)), std::max(halfExtent.y(), std::abs(point.y))};
}

float TourScene::getWeightScale() const {
  if (sharedWeightScale > 0 || !hasWeights()) return sharedWeightScale;
  if (tokens) {
    return computeWeightScale(std::max(std::ranges::max(tokens->weights), getWeight(tokens->currentCity)),
                              StepTokens::getMaxTokenCount(static_cast<int>(tokens->nearCities.size())));
  }
  return computeWeightScale(std::ranges::max(weights),
                            static_cast<int>(weights.size()) - (queryCity == kNoCity ? visitedCount : 0));
}

QPointF TourScene::getCityPoint(int city) const {
  return isTokenDiagram ? mapCityToDiagram(*this, city) : QPointF(points[city].x, points[city].y);
}

void shareWeightScale(std::span<TourScene> scenes) {
  float scale = 0;
  for (const TourScene& scene : scenes) scale = std::max(scale, scene.getWeightScale());
  for (TourScene& scene : scenes) scene.sharedWeightScale = scale;
}

QTransform computeSceneTransform(const TourScene& scene, const QRectF& area, const QFont& font,
                                 const Viewport& viewport) {
  const double margin = scene.detailed ? 20 : 7;
  const QRectF box = computeMapArea(scene, area, font).adjusted(margin, margin, -margin, -margin);
  const double scale =
      viewport.zoom *
      std::max(1.0, std::min(box.width() / scene.halfExtent.x(), box.height() / scene.halfExtent.y()) / 2);
  return {scale,
          0,
          0,
          -scale,
          box.center().x() - scale * viewport.centre.x(),
          box.center().y() + scale * viewport.centre.y()};
}

int findCityAt(const TourScene& scene, const QTransform& transform, QPointF pixel) {
  constexpr double kMaxPixelDistance = 12;
  const QPointF target = transform.inverted().map(pixel);
  double minSquaredDistance = std::pow(kMaxPixelDistance / transform.m11(), 2);
  int found = kNoCity;
  const auto visitCity = [&](int city) {
    const QPointF offset = scene.getCityPoint(city) - target;
    if (const double squaredDistance = QPointF::dotProduct(offset, offset);
        squaredDistance < minSquaredDistance) {
      minSquaredDistance = squaredDistance;
      found = city;
    }
  };
  if (scene.isTokenDiagram) {
    std::ranges::for_each(scene.tokens->listCities(), visitCity);
  } else {
    for (int city = 0; city < std::ssize(scene.points); ++city) visitCity(city);
  }
  return found;
}

int findCellAt(const TourScene& scene, const QTransform& transform, QPointF pixel) {
  if (!scene.tokens) return -1;
  const int cell = CellGeometry(scene).findCell(transform.inverted().map(pixel));
  return cell >= 0 && scene.tokens->cells[cell].count > 0 ? cell : -1;
}

QString describeCity(const TourScene& scene, int city) {
  QString text = tr("City %1").arg(city + 1);
  if (!scene.instance->cityNames.empty()) text += ": " + toQString(scene.instance->getCityLabel(city));
  if (scene.hasWeights()) text += tr("\nWeight %L1").arg(scene.getWeight(city), 0, 'g', 4);
  if (!scene.values.empty()) text += tr("\nValue %L1").arg(scene.values[city], 0, 'g', 4);
  return text;
}

QRectF computeCellRect(int index, int count, const QRectF& area, int columns, double captionHeight) {
  const auto countRows = [&](int columnCount) { return (count + columnCount - 1) / columnCount; };
  const auto computeCellSize = [&](int columnCount) {
    return QSizeF(std::floor(area.width() / columnCount), std::floor(area.height() / countRows(columnCount)));
  };
  const auto computeMapSide = [&](int columnCount) {
    return std::min(computeCellSize(columnCount).width(),
                    computeCellSize(columnCount).height() - captionHeight);
  };
  int best = std::max(1, columns);
  for (int candidate = 2; columns == 0 && candidate <= count; ++candidate) {
    if (computeMapSide(candidate) > computeMapSide(best)) best = candidate;
  }
  // A cell much taller than wide would separate its caption from its tour.
  const QSizeF cell =
      computeCellSize(best).boundedTo({area.width(), computeCellSize(best).width() + 3 * captionHeight});
  const double top = std::floor((area.height() - countRows(best) * cell.height()) / 2);
  const auto [row, column] = std::div(index, best);
  return QRectF(area.topLeft() + QPointF(column * cell.width(), top + row * cell.height()), cell)
      .adjusted(2, 2, -2, -2);
}

void paintScene(QPainter& painter, const QRectF& area, const TourScene& scene, const Colours& colours,
                const Viewport& viewport) {
  painter.save();
  painter.fillRect(area, colours.background);
  ScenePainter(painter, area, scene, colours, viewport).paint();
  painter.restore();
}

}  // namespace tourlab::ui
