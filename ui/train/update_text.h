#pragma once

#include <QString>
#include "core/neural/update_record.h"

namespace tourlab::ui {

/// The step's loss as an equation with its numbers, in rich text.
QString formatLossEquation(const UpdateRecord& record);

/// Says in plain text what the loss does with the tour at `index`, which need not exist.
QString explainUpdate(const UpdateRecord& record, std::size_t index);

/// Two lines: the tour's length with its baseline, and its advantage.
QString formatTourCaption(const RecordedTour& tour);

}  // namespace tourlab::ui
