#include "ui/models/run_curves.h"

#include <utility>

#include "core/analysis/diagnosis.h"
#include "core/analysis/metrics_spool.h"
#include "core/support/error.h"

namespace tourlab::ui {

std::vector<RunMetrics> openRunMetrics(std::span<const std::filesystem::path> directories,
                                       const ExecutionContext& context) {
  std::vector<std::optional<RunMetrics>> opened(directories.size());
  forEachInParallel(directories.size(), context, [&](std::size_t i) {
    // Each spool holds a file descriptor.
    constexpr std::size_t kMaxSpoolCount = 64;
    const auto [validated, rows] =
        i < kMaxSpoolCount ? validateAndSpoolRun(directories[i], context.stopToken)
                           : SpooledRun{validateRun(directories[i], context.stopToken),
                                        openMetricsFile(RunDirectory::getMetricsPath(directories[i]))};
    const RunDirectory& run = validated.directory;
    opened[i] = {run, rows,
                 run.getConfig().evaluation.usesValidation()
                     ? std::optional(computeNearestLength(run.getConfig(), context.stopToken))
                     : std::nullopt};
  });
  std::vector<RunMetrics> runs;
  for (std::optional<RunMetrics>& run : opened) runs.push_back(std::move(run).value());
  return runs;
}

void RunMetricsCache::readNewRows(const RunDirectory& run, Entry& entry, const std::stop_token& stop) {
  constexpr std::size_t kChunkRowCount = 1024;
  // Other copies of the cache share the last chunk, so it is copied before it grows.
  std::shared_ptr<std::vector<MetricsRow>> lastChunk;
  const auto addRow = [&](const MetricsRow& row) {
    // `train --overwrite` may have replaced the run, and with it the validation set.
    if (row.step == 1) {
      entry.chunks.clear();
      entry.nearestLengths.clear();
    }
    if (entry.chunks.empty() || entry.chunks.back()->size() == kChunkRowCount) {
      entry.chunks.push_back(lastChunk = std::make_shared<std::vector<MetricsRow>>());
    } else if (!lastChunk) {
      entry.chunks.back() = lastChunk = std::make_shared<std::vector<MetricsRow>>(*entry.chunks.back());
    }
    lastChunk->push_back(row);
  };
  forEachMetricsRow(run.getMetricsFile(), entry.cursor, addRow, stop);
  if (entry.cursor.rowCount == 0) entry.chunks.clear();
}

void RunMetricsCache::updateDiagnosis(const RunDirectory& run, Entry& entry, const std::stop_token& stop) {
  entry.diagnosis.clear();
  entry.nearestLength.reset();
  if (entry.chunks.empty() || !run.getConfig().evaluation.usesValidation()) return;
  RunDiagnosis diagnosis(run.getPlan());
  for (const Chunk& chunk : entry.chunks) {
    for (const MetricsRow& row : *chunk) diagnosis.addRow(row);
  }
  const Config config = run.getPlan().getConfigAt(diagnosis.getLastStep());
  if (!entry.nearestLengths.contains(config.problem.cityCount))
    entry.nearestLengths.emplace(config.problem.cityCount, computeNearestLength(config, stop));
  entry.nearestLength = entry.nearestLengths.at(config.problem.cityCount);
  entry.diagnosis = diagnosis.formatAdvice(*entry.nearestLength);
}

void RunMetricsCache::update(const std::vector<RunSummary>& summaries, const ExecutionContext& context) {
  auto previousEntries = std::exchange(entries_, {});
  for (const RunSummary& summary : summaries)
    entries_[summary.path] = std::move(previousEntries[summary.path]);
  forEachInParallel(summaries.size(), context, [&](std::size_t i) {
    const RunSummary& summary = summaries[i];
    Entry& entry = entries_.at(summary.path);
    if (entry.revision == summary.revision) return;
    try {
      readNewRows(summary.directory.value(), entry, context.stopToken);
      updateDiagnosis(summary.directory.value(), entry, context.stopToken);
    } catch (const InputError& error) {
      entry = {};
      entry.diagnosis = error.what();
    }
    entry.revision = summary.revision;
    if (summary.result && summary.result->status == RunResult::Status::Diverged)
      entry.diagnosis = summary.result->formatSummary();
  });

  runs_.clear();
  for (const RunSummary& summary : summaries) {
    const Entry& entry = entries_.at(summary.path);
    const auto openReader = [chunks = entry.chunks](const std::stop_token& stop) -> MetricsReader {
      return [chunks, stop, index = std::size_t{0}]() mutable {
        if (stop.stop_requested()) throw Cancelled();
        return index < chunks.size() ? std::span(*chunks[index++]) : std::span<const MetricsRow>();
      };
    };
    runs_.push_back({summary.directory.value(), openReader, entry.nearestLength, entry.diagnosis});
  }
}

}  // namespace tourlab::ui
