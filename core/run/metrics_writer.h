#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "core/run/metrics.h"

namespace tourlab {

/// Summarises the leading rows of metrics.csv: what a writer needs to continue after them.
struct MetricsPrefix {
  std::uintmax_t byteCount = 0;  ///< includes the header; 0 without rows
  /// Covers the cells before the validation gap, which may be filled in later.
  std::uint64_t digest = 0;
  /// For each number of cities, the first step whose validation lacks its gap.
  std::map<std::int64_t, std::int64_t> firstStepWithoutGap = {};
  MetricsColumns columns = MetricsColumns::Current;

  /// `line` is the text of `row`. The caller maintains `byteCount`.
  void addRow(const MetricsRow& row, std::string_view line, const Plan& plan);
};

/// Appends to metrics.csv in constant memory.
class MetricsWriter {
 public:
  /// Discards everything after `prefix`.
  MetricsWriter(std::filesystem::path path, MetricsPrefix prefix);

  /// Includes the buffered rows.
  const MetricsPrefix& getPrefix() const { return prefix_; }

  /// Rows are buffered for about one second of training.
  void addRow(const MetricsRow& row, const Plan& plan);
  void flush();

  /// Fills in the missing gaps of the rows with `cityCount` cities, by replacing the file atomically.
  void writeMissingGaps(std::int64_t cityCount, double referenceLength, const Plan& plan);

 private:
  std::filesystem::path path_;
  MetricsPrefix prefix_;
  std::string buffer_;
  double nextFlushSeconds_ = 0;
};

}  // namespace tourlab
