#include "ui/models/run_record.h"

#include "core/run/run_validation.h"
#include "core/support/system_resources.h"

namespace tourlab::ui {

Preview::Preview(Model snapshot, std::optional<std::int64_t> atStep)
    : model(std::move(snapshot)), step(atStep) {
  constexpr std::int64_t kInstanceCount = 6;
  Config previewConfig = model.getConfig();
  previewConfig.evaluation.validationSize = std::min(previewConfig.evaluation.validationSize, kInstanceCount);
  instances = previewConfig.evaluation.usesValidation()
                  ? generateValidationSet(previewConfig)
                  : drawTrainingInstances(previewConfig, previewConfig.problem.cityCount, kInstanceCount,
                                          RandomStream::Validation, 0);
  tours = model.solve(
      instances, {},
      {.requestedThreadCount = std::min(previewConfig.runtime.getThreadCount(), getUsableCoreCount())});
}

void appendRows(std::vector<MetricsRow>& rows, std::span<const MetricsRow> newRows) {
  while (!newRows.empty() && !rows.empty() && rows.back().step >= newRows.front().step) rows.pop_back();
  rows.insert(rows.end(), newRows.begin(), newRows.end());
}

RunUpdate RunUpdate::read(const std::filesystem::path& path, MetricsCursor cursor) {
  const RunDirectory directory = RunDirectory::open(path);
  RunUpdate update{.directory = directory, .result = directory.readResult()};
  try {
    const bool isFirstRead = cursor.lastLine.empty();
    // The cursor is reset on an error, so the next read starts again and validates the run.
    update.cursor.emplace();
    updateMetrics(directory.getMetricsFile(), cursor, update.rows);
    if (isFirstRead) validateRun(path);
    if (!update.rows.empty() || update.result) update.preview.emplace(loadBestModel(path), std::nullopt);
    update.cursor = std::move(cursor);
  } catch (const InputError& error) {
    update.error = error.what();
  }
  return update;
}

bool RunRecord::applyUpdate(RunUpdate update) {
  const bool hasChanges = update.directory || !update.rows.empty() || !update.referenceLengths.empty() ||
                          update.preview || update.result || update.recordedStep;
  // `train --overwrite` may have replaced the run, and with it the validation set.
  if (update.directory &&
      update.directory->getPlan().getInitialConfig() != directory.getPlan().getInitialConfig()) {
    referenceLengths.clear();
    preview.reset();
  }
  if (update.directory) directory = std::move(*update.directory);
  for (const ReferenceLengths& knownLengths : referenceLengths)
    fillMissingGaps(update.rows, directory.getPlan(), knownLengths);
  if (rows.empty()) {
    rows = std::move(update.rows);
  } else {
    appendRows(rows, update.rows);
  }
  for (ReferenceLengths& newLengths : update.referenceLengths)
    fillMissingGaps(rows, directory.getPlan(), referenceLengths.emplace_back(std::move(newLengths)));
  if (update.recordedStep) recordedStep = std::move(update.recordedStep);
  if (update.preview) preview = std::move(update.preview);
  // An update with a cursor was read from the directory, so an absent result means that the file is absent.
  if (update.result || update.cursor) result = std::move(update.result);
  if (update.cursor) cursor = std::move(*update.cursor);
  return hasChanges;
}

const ReferenceLengths* RunRecord::findReferenceLengths(std::int64_t cityCount) const {
  const auto found = std::ranges::find(referenceLengths, cityCount, &ReferenceLengths::cityCount);
  return found == referenceLengths.end() ? nullptr : &*found;
}

}  // namespace tourlab::ui
