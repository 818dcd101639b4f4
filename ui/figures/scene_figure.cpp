#include "ui/figures/scene_figure.h"

#include <fmt/format.h>

#include <mutex>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/error.h"
#include "ui/graphics/text_layout.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

double computeCaptionHeight(const TourScene& scene) {
  return scene.caption.isEmpty() ? 0
                                 : static_cast<double>(scene.caption.count('\n') + 1) * getLineHeight() + 4;
}

double computeSceneHeight(const TourScene& scene, double width) {
  const double map = std::clamp(width * scene.halfExtent.y() / scene.halfExtent.x(), 0.4 * width, width);
  return computeCaptionHeight(scene) + std::min(map, 32 * getLineHeight()) +
         (scene.detailed ? 2.4 * getLineHeight() : 0);
}

// The width that a cell's borders and spacing take from its caption.
constexpr double kCaptionMargin = 20;

// Wraps the captions to `width`, and gives them all the same number of lines.
std::vector<TourScene> wrapCaptions(std::vector<TourScene> scenes, double width) {
  qsizetype maxBreakCount = 0;
  for (TourScene& scene : scenes) {
    scene.caption = wrapText(scene.caption, QFontMetricsF(getFigureFont()), width - kCaptionMargin);
    maxBreakCount = std::max(maxBreakCount, scene.caption.count('\n'));
  }
  for (TourScene& scene : scenes)
    scene.caption.prepend(QString(maxBreakCount - scene.caption.count('\n'), '\n'));
  return scenes;
}

// Balances the rows, and keeps each scene wide enough for its caption.
int computeColumnCount(std::span<const TourScene> scenes, double width) {
  const QFontMetricsF metrics(getFigureFont());
  double minWidth = (scenes.front().detailed ? 22 : 7.5) * getLineHeight();
  for (const TourScene& scene : scenes)
    minWidth = std::max(minWidth, metrics.size(0, scene.caption).width() + kCaptionMargin);
  const auto count = static_cast<int>(scenes.size());
  const int maxColumnCount = std::clamp(static_cast<int>(width / minWidth), 1, count);
  const int rowCount = (count + maxColumnCount - 1) / maxColumnCount;
  return (count + rowCount - 1) / rowCount;
}

// Scenes without details share one legend.
bool hasSharedLegend(const TourScene& scene) {
  return !scene.detailed && (scene.hasWeights() || !scene.values.empty());
}

void paintSharedLegend(QPainter& painter, const QRectF& line, const TourScene& scene) {
  painter.setPen(Colours::getLight().muted);
  painter.drawText(line, Qt::AlignLeft,
                   scene.values.empty()
                       ? tr("orange: weight, up to %L1 in every panel").arg(scene.getWeightScale(), 0, 'g', 2)
                       : tr("score: blue below the mean, orange above"));
}

void paintScenes(const Figure::PaintContext& context, std::vector<TourScene> scenes, int columns,
                 const Viewport& viewport) {
  QRectF area = context.area;
  if (context.withLegend && hasSharedLegend(scenes.front())) {
    area.setBottom(area.bottom() - getLineHeight() - 4);
    paintSharedLegend(context.painter,
                      {area.left() + 6, area.bottom() + 1, area.width() - 6, getLineHeight()},
                      scenes.front());
  }
  const auto count = static_cast<int>(scenes.size());
  for (int i = 0; i < count; ++i) {
    scenes[i].hasLegend = context.withLegend;
    const QRectF cell =
        count == 1 ? area : computeCellRect(i, count, area, columns, computeCaptionHeight(scenes[i]));
    paintScene(context.painter, cell, scenes[i], Colours::getLight(), viewport);
    // Partial tours need a border, or adjacent maps would appear to merge.
    context.painter.setPen(QPen(Colours::getLight().grid.darker(110), 0));
    if (count > 1 && scenes.front().visitedCount > 0 && !scenes[i].detailed && !scenes[i].isTokenDiagram)
      context.painter.drawRect(cell);
  }
}

std::string formatCsvHeader(const TourScene& scene) {
  return fmt::format("panel,caption,stop,city,name,{},visited,weight,score\n",
                     isGeographic(scene.instance->metric) ? "longitude,latitude" : "x,y");
}

std::string formatCsvRows(const TourScene& scene, int panel) {
  const Instance& instance = *scene.instance;
  const std::string caption = formatCsvText(scene.caption.simplified().toStdString());
  const Tour order = scene.tour.empty() ? makeIdentityTour(instance.cityCount) : scene.tour;
  std::string csv;
  for (int stop = 0; stop < std::ssize(scene.points); ++stop) {
    const int city = order[stop];
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{},{},{}\n", panel, caption,
                   scene.tour.empty() ? "" : fmt::to_string(stop + 1), city + 1,
                   formatCsvText(instance.getCityLabel(city)), instance.points[city].x,
                   instance.points[city].y,
                   scene.tour.empty()                                     ? ""
                   : scene.visitedCount == 0 || stop < scene.visitedCount ? "1"
                                                                          : "0",
                   scene.hasWeights() ? fmt::to_string(scene.getWeight(city)) : "",
                   scene.values.empty() ? "" : fmt::to_string(scene.values[city]));
  }
  for (int cell = 0; scene.tokens && cell < kCellCount; ++cell) {
    if (scene.tokens->cells[cell].count == 0) continue;
    fmt::format_to(std::back_inserter(csv), "{},{},,,{},,,,{},\n", panel, caption,
                   formatCsvText(describeCell(*scene.tokens, cell).toStdString()),
                   scene.tokens->getCellWeight(cell));
  }
  return csv;
}

Figure::CsvProducer makeCsvProducer(int count, const std::function<TourScene(int)>& makeScene) {
  return [=](const ExecutionContext& context) {
    std::string csv;
    for (int panel = 0; panel < count; ++panel) {
      if (context.stopToken.stop_requested()) throw Cancelled();
      const TourScene scene = makeScene(panel);
      csv += (panel == 0 ? formatCsvHeader(scene) : "") + formatCsvRows(scene, panel + 1);
    }
    return csv;
  };
}

}  // namespace

Figure makeSceneFigure(const QString& name, const QString& title, std::vector<TourScene> scenes, int columns,
                       const Viewport& viewport) {
  for (TourScene& scene : scenes) {
    scene.highlightedCity = kNoCity;
    scene.showsCaption = true;
  }
  shareWeightScale(scenes);
  const auto count = static_cast<int>(scenes.size());
  Figure figure{name,
                title,
                {},
                {},
                makeCsvProducer(count, [scenes](int i) { return scenes[i]; }),
                scenes.front().detailed || hasSharedLegend(scenes.front())};
  if (count == 1) figure.title = std::exchange(scenes.front().caption, {}).trimmed();
  figure.computeHeight = [scenes, columns, count](double width) {
    const int columnCount = columns > 0 ? columns : computeColumnCount(scenes, width);
    const int rowCount = (count + columnCount - 1) / columnCount;
    const double cell =
        count == 1
            ? computeSceneHeight(scenes.front(), width)
            : width / columnCount + computeCaptionHeight(wrapCaptions(scenes, width / columnCount).front());
    return rowCount * cell + (hasSharedLegend(scenes.front()) ? getLineHeight() + 4 : 0);
  };
  figure.paint = [=](const Figure::PaintContext& context) {
    const double width = context.area.width();
    const int columnCount = columns > 0 ? columns : computeColumnCount(scenes, width);
    paintScenes(context, wrapCaptions(scenes, width / columnCount), columnCount, viewport);
  };
  return figure;
}

Figure makeSceneAnimation(const QString& name, const QString& title, int frameCount,
                          const std::function<TourScene(int)>& makeScene, const Viewport& viewport) {
  // The height depends only on the cities and the caption line count, so one frame determines it.
  const auto once = std::make_shared<std::pair<std::once_flag, TourScene>>();
  const auto computeHeight = [=](double width) {
    std::call_once(once->first, [&] { once->second = makeScene(frameCount - 1); });
    return computeSceneHeight(once->second, width);
  };
  const auto paint = [=](const Figure::PaintContext& context) {
    paintScenes(context, {makeScene(context.frame)}, 0, viewport);
  };
  return {name, title, computeHeight, paint, makeCsvProducer(frameCount, makeScene), true, frameCount};
}

}  // namespace tourlab::ui
