#pragma once

#include <vector>

#include "ui/graphics/tour_scene.h"
#include "ui/models/run_record.h"

namespace tourlab::ui {

/// One scene per tour, captioned with its length, and with its gap unless `referenceLengths` is null.
std::vector<TourScene> makePreviewScenes(const Preview& preview, const ReferenceLengths* referenceLengths);
/// Empty if the record has no preview.
std::vector<TourScene> makePreviewScenes(const RunRecord& record);

}  // namespace tourlab::ui
