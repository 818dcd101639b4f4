#include "ui/figures/preview_scenes.h"

#include <QLocale>
#include <QObject>

#include <memory>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {

std::vector<TourScene> makePreviewScenes(const Preview& preview, const ReferenceLengths* referenceLengths) {
  std::vector<TourScene> scenes;
  for (std::size_t i = 0; i < preview.instances.size(); ++i) {
    TourScene& scene = scenes.emplace_back(std::make_shared<const Instance>(preview.instances[i]));
    scene.tour = preview.tours[i];
    const double length = computeTourLength(*scene.instance, scene.tour);
    scene.caption = QLocale().toString(length, 'f', 2);
    if (referenceLengths == nullptr) continue;
    const Reference& reference = referenceLengths->references.at(i);
    scene.caption += QObject::tr("\n%1 over %2")
                         .arg(formatPercent(computeGapPercent(length, reference.length)),
                              reference.isOptimum() ? QObject::tr("optimum") : "lk");
  }
  return scenes;
}

std::vector<TourScene> makePreviewScenes(const RunRecord& record) {
  if (!record.preview) return {};
  return makePreviewScenes(*record.preview,
                           record.findReferenceLengths(record.preview->model.getConfig().problem.cityCount));
}

}  // namespace tourlab::ui
