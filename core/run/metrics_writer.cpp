#include "core/run/metrics_writer.h"

#include <utility>

#include "core/run/file_rollback.h"
#include "core/support/directory_lock.h"
#include "core/support/files.h"
#include "core/support/random.h"

namespace tourlab {

namespace fs = std::filesystem;

void MetricsPrefix::addRow(const MetricsRow& row, std::string_view line, const Plan& plan) {
  constexpr int kGapColumn = 8;
  int column = 0;
  for (const char character : line) {
    if (character == ',' && ++column == kGapColumn) break;
    digest = mixHash(digest, static_cast<unsigned char>(character));
  }
  if (row.validationLength && !row.validationGap)
    firstStepWithoutGap.try_emplace(plan.getConfigAt(row.step).problem.cityCount, row.step);
}

MetricsWriter::MetricsWriter(fs::path path, MetricsPrefix prefix)
    : path_(std::move(path)), prefix_(std::move(prefix)) {
  if (prefix_.byteCount == 0) {
    const std::string header = formatMetricsCsv({});
    writeFileAtomically(path_, header);
    prefix_.byteCount = header.size();
  } else {
    fs::resize_file(path_, prefix_.byteCount);
  }
}

void MetricsWriter::addRow(const MetricsRow& row, const Plan& plan) {
  const std::string line = formatMetricsCsv({&row, 1}, /*includesHeader=*/false, prefix_.columns);
  prefix_.addRow(row, line, plan);
  prefix_.byteCount += line.size();
  buffer_ += line;
  if (row.seconds < nextFlushSeconds_) return;
  flush();
  nextFlushSeconds_ = row.seconds + 1;
}

void MetricsWriter::flush() { appendToFile(path_, std::exchange(buffer_, {})); }

void MetricsWriter::writeMissingGaps(std::int64_t cityCount, double referenceLength, const Plan& plan) {
  constexpr std::size_t kChunkBytes = 1 << 20;
  flush();
  const fs::path copy = path_.parent_path() / ".gaps.partial";
  FileRollback rollback;
  rollback.backUpFile(copy);
  std::string chunk = formatMetricsCsv({}, /*includesHeader=*/true, prefix_.columns);
  MetricsCursor cursor;
  forEachMetricsRow(path_, cursor, [&](MetricsRow row) {
    if (row.validationLength && !row.validationGap) {
      fillMissingGaps({&row, 1}, plan, {.cityCount = cityCount, .referenceLength = referenceLength});
      chunk += formatMetricsCsv({&row, 1}, /*includesHeader=*/false, prefix_.columns);
    } else {
      chunk += cursor.lastLine;
    }
    if (chunk.size() >= kChunkBytes) appendToFile(copy, std::exchange(chunk, {}));
  });
  appendToFile(copy, chunk);
  syncFile(copy);
  DirectoryLock::checkLeases(path_);
  fs::rename(copy, path_);
  rollback.commit();
  prefix_.byteCount = fs::file_size(path_);
  prefix_.firstStepWithoutGap.erase(cityCount);
}

}  // namespace tourlab
