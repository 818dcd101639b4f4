#pragma once

#include <optional>
#include <vector>

#include "core/neural/update_record.h"
#include "core/training/training.h"

namespace tourlab::ui {

/// A snapshot of the policy, with its greedy tours of the first few validation instances.
struct Preview {
  Preview(Model snapshot, std::optional<std::int64_t> atStep);

  Model model;
  std::optional<std::int64_t> step;  ///< none for the run's best model
  std::vector<Instance> instances;
  std::vector<Tour> tours;
};

/// A resumed run repeats the steps after its checkpoint, so `newRows` replaces any rows from its first step
/// on.
void appendRows(std::vector<MetricsRow>& rows, std::span<const MetricsRow> newRows);

/// The changes to a run since the previous update. An empty member means no change.
struct RunUpdate {
  /// Reads a stored run, and its metrics after `cursor`. With an empty cursor it also calls `validateRun`.
  /// Invalid metrics or checkpoints set `error`, and the rows before the fault are still returned.
  static RunUpdate read(const std::filesystem::path& path, MetricsCursor cursor);

  std::optional<RunDirectory> directory = {};
  std::vector<MetricsRow> rows = {};
  std::optional<MetricsCursor> cursor = {};
  std::vector<ReferenceLengths> referenceLengths = {};
  std::optional<Preview> preview = {};
  std::optional<RunResult> result = {};
  std::optional<std::string> error = {};
  std::shared_ptr<const UpdateRecord> recordedStep = {};
};

/// The window's data for one run, whether it is training or stored.
struct RunRecord {
  explicit RunRecord(RunDirectory run) : directory(std::move(run)) {}

  /// Returns false if the update was empty.
  bool applyUpdate(RunUpdate update);

  /// The config of the latest step.
  Config getConfig() const { return directory.getPlan().getConfigAt(rows.empty() ? 1 : rows.back().step); }
  /// The config of the next step or, while no rows have been read, the config after all edits.
  Config getNextConfig() const {
    return rows.empty() ? directory.getConfig() : directory.getPlan().getConfigAt(rows.back().step + 1);
  }
  /// Null until the reference lengths for that number of cities have been computed.
  const ReferenceLengths* findReferenceLengths(std::int64_t cityCount) const;

  RunDirectory directory;
  std::vector<MetricsRow> rows;
  MetricsCursor cursor;
  std::vector<ReferenceLengths> referenceLengths;
  std::optional<Preview> preview;
  std::optional<RunResult> result;
  std::shared_ptr<const UpdateRecord> recordedStep;  ///< the latest that this window recorded; may be null
};

}  // namespace tourlab::ui
