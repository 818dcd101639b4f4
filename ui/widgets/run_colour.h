#pragma once

#include <filesystem>

#include "ui/graphics/text_format.h"
#include "ui/graphics/theme.h"
#include "ui/models/run_library.h"

namespace tourlab::ui {

/// The number of series colours that runs use; the last one is the text colour.
inline constexpr std::size_t kRunColourCount = Colours::kSeriesColours - 1;

/// The colour of a run in every view: the user's choice, or else its automatic one. It is the light theme's
/// variant; see `Colours::adaptSeriesColour`.
inline QColor getRunColour(const RunLibrary& library, const RunSummary& run) {
  const QColor chosen(run.directory ? toQString(run.directory->getLabels().colour) : QString());
  return chosen.isValid()
             ? chosen
             : Colours::getLight().getSeriesColour(library.getColourIndex(run.path) % kRunColourCount);
}

inline QColor getRunColour(const RunLibrary& library, const std::filesystem::path& path) {
  const RunSummary* run = library.findRun(path);
  return getRunColour(library, run != nullptr ? *run : RunSummary{path});
}

}  // namespace tourlab::ui
