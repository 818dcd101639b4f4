// A scene's caption, its cities' names and its legend.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "ui/graphics/scene_painter.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

struct LegendEntry {
  double symbolWidth;
  std::function<void(QPointF)> drawSymbol;  // about its centre
  QString text;
};

bool intersectsBox(const QLineF& line, const QRectF& box) {
  if (!QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects(box)) return false;
  const auto crosses = [&](QPointF from, QPointF to) {
    return line.intersects({from, to}) == QLineF::BoundedIntersection;
  };
  return box.contains(line.p1()) || box.contains(line.p2()) || crosses(box.topLeft(), box.bottomRight()) ||
         crosses(box.topRight(), box.bottomLeft());
}

}  // namespace

QRectF computeMapArea(const TourScene& scene, const QRectF& area, const QFont& font) {
  const double line = QFontMetricsF(font).lineSpacing();
  const double caption = scene.caption.isEmpty() || !scene.showsCaption
                             ? 0
                             : static_cast<double>(scene.caption.count('\n') + 1) * line + 4;
  // A narrow legend wraps onto a second line.
  const double legendLineCount = area.width() < (scene.referenceTour.empty() ? 40 : 56) * line ? 2.4 : 1.3;
  return area.adjusted(0, caption, 0, scene.detailed && scene.hasLegend ? -legendLineCount * line : 0);
}

// Returns the cities to label, most important first. If too many are in view, only the marked ones remain.
std::vector<ScenePainter::Label> ScenePainter::listLabels() const {
  constexpr int kMaxLabelCount = 120;
  constexpr double kMinAreaPerLabel = 7;  // in squared line heights
  constexpr std::size_t kMaxWeightLabelCount = 3;
  constexpr float kMinLabelledWeight = 0.05F;
  const bool labelsEveryCity =
      visibleCityCount_ <=
      std::min<double>(kMaxLabelCount,
                       map_.width() * map_.height() / (kMinAreaPerLabel * std::pow(metrics_.height(), 2)));
  std::vector<Label> labels;
  const auto addLabel = [&](int city, bool isImportant) {
    if (city == kNoCity || !isInView(getCityPixel(city)) ||
        std::ranges::count(labels, city, &Label::city) > 0)
      return;
    const QString name = toQString(scene_.instance->getCityLabel(city)).simplified();
    Label label{city, metrics_.elidedText(name, Qt::ElideRight, map_.width() / 2), isImportant};
    if (isImportant && scene_.getWeight(city) >= kMinLabelledWeight)
      label.text += " · " + QLocale().toString(scene_.getWeight(city), 'f', 2);
    labels.push_back(label);
  };
  if (isChoice()) addLabel(getChosenCity(), true);
  for (const int city :
       std::span(weightedCities_).first(std::min(kMaxWeightLabelCount, weightedCities_.size()))) {
    if (scene_.getWeight(city) >= kMinLabelledWeight) addLabel(city, true);
  }
  addLabel(scene_.highlightedCity, true);
  if (isPartial()) addLabel(getCurrentCity(), true);
  if (!scene_.tour.empty()) addLabel(scene_.tour.front(), !labelsEveryCity);
  for (int city = 0; labelsEveryCity && city < std::ssize(scene_.points); ++city) addLabel(city, false);
  return labels;
}

// Puts each label beside its city, where it overlaps no other city or label and crosses the fewest edges. If
// there is no such position, an important label may overlap cities, and other labels are omitted. No label
// covers the chosen edge.
void ScenePainter::drawLabels() {
  constexpr int kMaxObstacleCount = 300;
  std::vector<QRectF> cityBoxes;
  std::vector<QRectF> labelBoxes;
  std::vector<QLineF> edges;
  // Among more cities, no position is free.
  for (int i = 0; visibleCityCount_ <= kMaxObstacleCount && i < std::ssize(scene_.points); ++i) {
    const QPointF corner(radius_, radius_);
    if (const QPointF pixel = getCityPixel(i); isInView(pixel))
      cityBoxes.emplace_back(pixel - corner, pixel + corner);
    for (const Tour* tour : {&scene_.tour, &scene_.referenceTour}) {
      if (tour->empty()) continue;
      if (const QLineF edge = getEdgeAfter(*tour, i); isInView(edge.p1()) || isInView(edge.p2()))
        edges.push_back(edge);
    }
  }
  const QFont regularFont = painter_.font();
  QFont importantFont = regularFont;
  importantFont.setWeight(QFont::DemiBold);
  for (const auto& [city, text, isImportant] : listLabels()) {
    const QFont& font = isImportant ? importantFont : regularFont;
    const QSizeF size(QFontMetricsF(font).horizontalAdvance(text) + 2, metrics_.height() - 2);
    const bool isRinged =
        city == scene_.highlightedCity || (!scene_.tour.empty() && city == scene_.tour.front());
    const double distance = std::max(isImportant ? getHaloRadius(city) : 0, radius_ + (isRinged ? 5 : 1)) + 3;
    constexpr int kOverlapCost = 3;  // in crossed edges
    int minCost = isImportant ? std::numeric_limits<int>::max() : kOverlapCost;
    std::optional<QRectF> bestBox;
    for (const QPointF side : {QPointF(1, 0), {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}) {
      const double gap = distance / std::hypot(side.x(), side.y());
      QRectF box({}, size);
      box.moveCenter(getCityPixel(city) +
                     QPointF(side.x() * (gap + size.width() / 2), side.y() * (gap + size.height() / 2)));
      const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
      if (!map_.contains(box) || std::ranges::any_of(labelBoxes, overlaps) ||
          (isChoice() &&
           intersectsBox(getEdgeAfter(scene_.tour, scene_.visitedCount - 1), box.adjusted(-3, -3, 3, 3))))
        continue;
      const int cost = (std::ranges::any_of(cityBoxes, overlaps) ? kOverlapCost : 0) +
                       static_cast<int>(std::ranges::count_if(
                           edges, [&](const QLineF& edge) { return intersectsBox(edge, box); }));
      if (cost >= minCost) continue;
      minCost = cost;
      bestBox = box;
      if (cost == 0) break;
    }
    if (!bestBox) continue;
    if (isImportant) painter_.fillRect(*bestBox, makeTranslucent(colours_.background, 0.75));
    painter_.setFont(font);
    painter_.setPen(isImportant || (!isPartial() && !scene_.instance->cityNames.empty()) ? colours_.foreground
                                                                                         : colours_.muted);
    painter_.drawText(QPointF(bestBox->left() + 1, bestBox->top() - 1 + metrics_.ascent()), text);
    labelBoxes.push_back(*bestBox);
  }
}

void ScenePainter::drawCaption() {
  if (!scene_.showsCaption) return;
  painter_.setPen(colours_.foreground);
  double top = area_.top() + 3;
  for (const QString& line : scene_.caption.split('\n', Qt::SkipEmptyParts)) {
    painter_.drawText(QRectF(area_.left(), top, area_.width(), metrics_.lineSpacing()), Qt::AlignCenter,
                      metrics_.elidedText(line, Qt::ElideMiddle, area_.width() - 4));
    top += metrics_.lineSpacing();
  }
}

// A non-empty note replaces the legend.
void ScenePainter::drawLegend() {
  const QRectF footer = scene_.points.empty() ? area_ : QRectF(map_.bottomLeft(), area_.bottomRight());
  painter_.setPen(colours_.muted);
  if (!scene_.note.isEmpty()) {
    painter_.drawText(footer.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, scene_.note);
    return;
  }
  if (!scene_.detailed || !scene_.hasLegend || scene_.tour.empty()) return;

  std::vector<LegendEntry> entries;
  const auto addStroke = [&](const QColor& colour, const QString& text) {
    entries.push_back({16,
                       [=, this](QPointF centre) {
                         painter_.fillRect(QRectF(centre - QPointF(8, 2.5), QSizeF(16, 5)), colour);
                       },
                       text});
  };
  if (scene_.hasWeights()) {
    entries.push_back({14, [this](QPointF centre) { drawHalo(centre, 7); },
                       tr("weight, up to %L1").arg(weightScale_, 0, 'g', 2)});
  }
  entries.push_back({12, [this](QPointF centre) { drawStartMark(centre, 5); }, tr("start")});
  if (isPartial())
    entries.push_back({12, [this](QPointF centre) { drawCurrentMark(centre, 5.5); }, tr("current")});
  if (isChoice()) {
    entries.push_back(
        {20, [this](QPointF centre) { drawArrow(centre - QPointF(10, 0), centre + QPointF(10, 0), 0); },
         tr("chosen")});
  }
  if (scene_.tokens) {
    entries.push_back({8, [this](QPointF centre) { drawNearMark(centre, 3); }, tr("near")});
    entries.push_back({8, [this](QPointF centre) { drawCentroidMark(centre); }, tr("cell centroid")});
  }
  if (!scene_.previousTour.empty()) addStroke(getNewEdgeColour(), tr("new edge"));
  if (scene_.forcedStep > 0) addStroke(colours_.foreground, tr("forced"));
  if (!scene_.referenceTour.empty()) {
    addStroke(getReferenceColour(), scene_.referenceName);
    addStroke(getDeviationColour(), tr("non-optimal edge"));
  }
  if (!scene_.sampledEdges.empty()) addStroke(makeTranslucent(colours_.purple, 0.5), tr("sampled"));

  constexpr double kGap = 5;
  QPointF cursor(footer.left() + 10, footer.top() + 0.6 * metrics_.lineSpacing());
  for (const auto& [symbolWidth, drawSymbol, text] : entries) {
    if (cursor.x() + symbolWidth + metrics_.horizontalAdvance(text) + kGap > footer.right())
      cursor = {footer.left() + 10, cursor.y() + 1.1 * metrics_.lineSpacing()};
    if (cursor.y() > footer.bottom()) return;
    drawSymbol(cursor + QPointF(symbolWidth / 2, 0));
    cursor.rx() += symbolWidth + kGap;
    painter_.setPen(colours_.muted);
    painter_.drawText(cursor + QPointF(0, (metrics_.ascent() - metrics_.descent()) / 2), text);
    cursor.rx() += metrics_.horizontalAdvance(text) + 3 * kGap;
  }
}

}  // namespace tourlab::ui
