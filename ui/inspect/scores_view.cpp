#include "ui/inspect/scores_view.h"

#include <QPainter>
#include <QtMath>
#include <algorithm>
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// A bar from 0 on a scale from `minValue` to `maxValue`, behind the number.
void paintValue(QPainter& painter, const QRectF& cell, double value, double minValue, double maxValue,
                const QColor& colour, const Colours& colours) {
  const QRectF track = cell.adjusted(spacing::kTiny, 2, 0, -2);
  const auto toPixel = [&](double x) {
    return track.left() + track.width() * (x - minValue) / std::max(1e-9, maxValue - minValue);
  };
  painter.fillRect(
      QRectF(QPointF(toPixel(0), track.top()), QPointF(toPixel(value), track.bottom())).normalized(),
      makeTranslucent(colour, 0.35));
  painter.setPen(colours.foreground);
  drawTabularText(painter, track.adjusted(0, 0, -2, 0), Qt::AlignRight, QLocale().toString(value, 'f', 2));
}

}  // namespace

ScoresView::ScoresView() {
  setWidgetNames(this, "scoreFlow", tr("From scores to probabilities"));
  setTextStyle(this, TextRole::Caption);
}

void ScoresView::refresh() {
  constexpr int kVisitedRowCount = 2;
  const InspectorState& state = getState();
  rows_.clear();
  update();
  if (state.step == 0) return;
  const Tour& tour = state.traced->getTour();
  const StepAttention& attention = *state.attention;
  const auto keepFirst = [](Tour& cities, std::ptrdiff_t maxCount, const auto& getKey) {
    const std::ptrdiff_t count = std::min(maxCount, std::ssize(cities));
    std::ranges::partial_sort(cities, cities.begin() + count, {}, getKey);
    cities.resize(count);
  };
  Tour visited(tour.begin(), tour.begin() + state.step - 1);
  keepFirst(visited, kVisitedRowCount,
            [&](int city) { return state.traced->instance->getDistance(tour[state.step - 1], city); });
  Tour candidates =
      attention.tokens ? attention.tokens->nearCities : Tour(tour.begin() + state.step, tour.end());
  keepFirst(candidates, std::max<std::ptrdiff_t>(2, height() / getRowHeight() - 1 - std::ssize(visited)),
            [&](int city) { return -attention.findCityScore(city).value_or(0); });
  const double clip = state.traced->trace.getModel().getConfig().model.scoreClip;
  for (const int city : candidates) {
    const double score = attention.findCityScore(city).value_or(0);
    rows_.push_back({city, score, clipScore(score, clip), attention.getCityWeight(0, city)});
  }
  for (const int city : visited) rows_.push_back({city});
}

void ScoresView::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kStageCount = 4;
  if (rows_.empty()) return;
  QPainter painter(this);
  const Colours colours = Colours::fromPalette(palette());
  const double nameWidth = 0.22 * width();
  const auto getCell = [&](int row, int stage) {
    const double stageWidth = (width() - nameWidth) / kStageCount;
    return QRectF(nameWidth + stage * stageWidth, (row + 1) * getRowHeight(), stageWidth, getRowHeight());
  };
  const auto paintText = [&](const QRectF& cell, const QString& text) {
    painter.setPen(colours.muted);
    painter.drawText(cell.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter, text);
  };
  const double clip = getState().traced->trace.getModel().getConfig().model.scoreClip;
  const QStringList headings{tr("score"), clip > 0 ? tr("%L1 tanh").arg(clip) : tr("no clip"), tr("mask"),
                             tr("softmax")};
  const QString arrow = "→ ";
  const int maxHeadingWidth = qFloor(getCell(-1, 0).width()) - spacing::kTiny;
  const bool showsArrows = std::ranges::all_of(headings, [&](const QString& heading) {
    return fontMetrics().horizontalAdvance(arrow + heading) + spacing::kTiny <= maxHeadingWidth;
  });
  for (int stage = 0; stage < kStageCount; ++stage) {
    const QString heading = showsArrows && stage > 0 ? arrow + headings[stage] : headings[stage];
    paintText(getCell(-1, stage), fontMetrics().elidedText(heading, Qt::ElideRight, maxHeadingWidth));
  }

  // Scores and logits share a scale, which shows what the clip does.
  double minValue = 0;
  double maxValue = 0;
  for (const Row& row : rows_) {
    minValue = std::min({minValue, row.score.value_or(0), row.logit});
    maxValue = std::max({maxValue, row.score.value_or(0), row.logit});
  }
  for (int i = 0; i < std::ssize(rows_); ++i) {
    const Row& row = rows_[i];
    painter.setPen(row.score ? colours.foreground : colours.muted);
    painter.drawText(QRectF(0, getCell(i, 0).top(), nameWidth, getRowHeight()), Qt::AlignVCenter,
                     fontMetrics().elidedText(toQString(getState().traced->instance->getCityLabel(row.city)),
                                              Qt::ElideRight, qFloor(nameWidth)));
    if (row.score) {
      for (int stage = 0; stage < kStageCount - 1; ++stage)
        paintValue(painter, getCell(i, stage), stage == 0 ? *row.score : row.logit, minValue, maxValue,
                   colours.blue, colours);
    } else {
      paintText(getCell(i, 1), tr("visited"));
      paintText(getCell(i, 2), "−∞");
    }
    paintValue(painter, getCell(i, kStageCount - 1), row.probability, 0, 1, colours.orange, colours);
  }
}

}  // namespace tourlab::ui
