#pragma once

#include <QPainter>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/neural/model/step_tokens.h"
#include "core/problem/layout.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

inline constexpr int kNoCity = -1;

/// An edge, and the fraction of a sample of tours that use it.
struct EdgeFrequency {
  Edge edge;
  double fraction;
};
std::vector<EdgeFrequency> computeEdgeFrequencies(std::span<const Tour> tours);

/// Returns the weight at the top of a colour or size scale, for weights over `itemCount` items. It keeps a
/// uniform distribution near the bottom of the scale.
float computeWeightScale(float maxWeight, int itemCount);

/// What a step encoder sees at one step, and one view's weight for each token.
struct SceneTokens : StepTokens {
  std::vector<float> weights;

  /// 0 for a city that is not a token. At step 1, the current city is also the destination.
  float getCityWeight(int city) const;
  float getCellWeight(int cell) const;
  /// The current city, the destination and the near cities, without repetition.
  Tour listCities() const;
};

/// Such as "Ring 2, sector 5: 31 cities".
QString describeCell(const StepTokens& tokens, int cell);

/// Cities, a tour through them and attention on them.
struct TourScene {
  TourScene() = default;
  explicit TourScene(const std::shared_ptr<const Instance>& source)
      : TourScene(source, Projection(*source)) {}
  TourScene(std::shared_ptr<const Instance> source, const Projection& projection);

  /// A copy with margins, a legend and optionally the cities' names.
  TourScene copyWithDetails(bool withNames = true) const {
    TourScene scene = *this;
    scene.detailed = true;
    scene.labelled = withNames;
    return scene;
  }

  bool hasWeights() const { return tokens || !weights.empty(); }
  float getWeight(int city) const {
    return tokens ? tokens->getCityWeight(city) : weights.empty() ? 0 : weights[city];
  }
  /// The weight that is drawn largest: `sharedWeightScale`, or else one for this scene's weights.
  float getWeightScale() const;
  /// The city's position on the plane, or in the token diagram.
  QPointF getCityPoint(int city) const;

  std::shared_ptr<const Instance> instance;
  std::shared_ptr<const std::vector<Point>> pointStorage;  ///< copies of a scene share it
  std::span<const Point> points;                           ///< on the projection's plane
  QPointF halfExtent{1, 1};  ///< half the width and height of the visible region at zoom 1

  Tour tour;
  QColor tourColour;  ///< if invalid, the accent colour
  /// How many of the tour's cities have been visited; the next is being chosen. 0 shows the complete tour.
  int visitedCount = 0;
  bool hidesChoice = false;  ///< shows only the visited cities' edges
  /// If not empty, a value from -1 to 1 for each edge of `tour` from the first, shown as colour and width;
  /// NaN for none.
  std::vector<float> edgeValues;
  /// The chosen and the best next city, whose edges from the current city are drawn in two colours.
  std::optional<Edge> alternatives;
  int forcedStep = 0;  ///< the last step whose choice was the user's, if any

  /// One for each city, or empty. They are the current city's attention, unless `queryCity` names another.
  std::vector<float> weights;
  int queryCity = kNoCity;
  std::optional<SceneTokens> tokens;  ///< in place of `weights`
  /// Shows only `tokens`, with the near cities enlarged and the rings compressed into the unit disc.
  bool isTokenDiagram = false;
  float sharedWeightScale = 0;  ///< see `shareWeightScale`
  /// One for each city, or empty: a signed quantity, shown as colour.
  std::vector<float> values;

  Tour referenceTour;  ///< drawn underneath, if any
  QString referenceName;
  Tour previousTour;  ///< if any, the edges of `tour` that are not in it are marked as new
  std::vector<EdgeFrequency> sampledEdges;
  int highlightedCity = kNoCity;

  bool detailed = false;  ///< with margins and, unless it is turned off, a legend
  bool hasLegend = true;
  bool labelled = false;     ///< with the cities' names, where they fit
  QString caption;           ///< above the cities; it may have several lines
  bool showsCaption = true;  ///< false if a widget shows the same information
  QString note;              ///< says why something is missing, or what to do next
};

/// Gives the scenes one scale of weights, so that they can be compared.
void shareWeightScale(std::span<TourScene> scenes);

struct Viewport {
  double zoom = 1;
  QPointF centre;  ///< on the scene's plane
  static constexpr double kMaxZoom = 1e4;
};

/// From the scene's points to pixels.
QTransform computeSceneTransform(const TourScene& scene, const QRectF& area, const QFont& font,
                                 const Viewport& viewport = {});

/// The nearest city within 12 pixels of `pixel`, or `kNoCity`.
int findCityAt(const TourScene& scene, const QTransform& transform, QPointF pixel);

/// The step encoder's non-empty cell at `pixel`, or -1.
int findCellAt(const TourScene& scene, const QTransform& transform, QPointF pixel);

/// The city's number, name and weight, for a tooltip.
QString describeCity(const TourScene& scene, int city);

/// The rectangle of scene `index` in a grid of `count`. If `columns` is 0, it maximises the scenes' size.
QRectF computeCellRect(int index, int count, const QRectF& area, int columns, double captionHeight);

/// Paints a scene, for the screen and for export alike.
void paintScene(QPainter& painter, const QRectF& area, const TourScene& scene, const Colours& colours,
                const Viewport& viewport = {});

}  // namespace tourlab::ui
