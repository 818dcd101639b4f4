#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/evaluation/validation.h"
#include "core/neural/learner.h"

/// The format of metrics.csv, and its readers.
namespace tourlab {

/// The values that a step took from the schedules.
struct ScheduledValues {
  double learningRate = 0;  ///< Adam's, for the policy
  double epsilon = 0;
};

/// A file keeps the columns that it was started with.
enum class MetricsColumns : std::uint8_t {
  Format2,  ///< up to `validation_gap_percent`
  Current,
};

/// One training step: a row of metrics.csv.
struct MetricsRow {
  std::int64_t step = 0;
  double seconds = 0;
  StepResult result = {};
  std::optional<double> validationLength = {};
  /// The percentage by which `validationLength` exceeds the mean reference length, once that is known.
  std::optional<double> validationGap = {};
  std::optional<ScheduledValues> scheduled = {};  ///< absent in MetricsColumns::Format2
};

std::string formatMetricsCsv(std::span<const MetricsRow> rows, bool includesHeader = true,
                             MetricsColumns columns = MetricsColumns::Current);

/// Computes the missing gaps of the rows that were validated on the set of `referenceLengths`.
void fillMissingGaps(std::span<MetricsRow> rows, const Plan& plan, const ReferenceLengths& referenceLengths);

/// A read position in a metrics file.
struct MetricsCursor {
  std::uintmax_t offset = 0;
  std::string lastLine = {};  ///< precedes `offset`, with its line terminator, unless the file was rewritten
  std::int64_t rowCount = 0;
  MetricsColumns columns = MetricsColumns::Current;
};

/// Calls `visit` for each row after `cursor`, in constant memory. `cursor` is advanced past the row before
/// each call. Reading restarts at step 1 if the file was rewritten, and another process may be writing it. A
/// missing file has no rows, and an unterminated last line is ignored.
///
/// Throws InputError, naming the file and the line, for an unexpected header, an invalid cell or a step out
/// of sequence. Throws Cancelled if stopped.
void forEachMetricsRow(const std::filesystem::path& path, MetricsCursor& cursor,
                       const std::function<void(const MetricsRow&)>& visit, const std::stop_token& stop = {});
/// The same for the whole file.
void forEachMetricsRow(const std::filesystem::path& path, const std::function<void(const MetricsRow&)>& visit,
                       const std::stop_token& stop = {});

/// Appends the rows after `cursor` to `rows`, or replaces `rows` if the file was rewritten.
void updateMetrics(const std::filesystem::path& path, MetricsCursor& cursor, std::vector<MetricsRow>& rows);
/// Takes about 100 bytes of memory per step; prefer `forEachMetricsRow`.
std::vector<MetricsRow> readMetrics(const std::filesystem::path& path);

/// The last row, with the validation cells of the last validated row. Reads only the end of the file.
MetricsRow readLatestMetrics(const std::filesystem::path& path);

}  // namespace tourlab
