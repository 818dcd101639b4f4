#include "core/analysis/metrics_spool.h"

#include <fstream>
#include <memory>
#include <mutex>
#include <type_traits>

#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// A smaller file is parsed again in a few milliseconds.
constexpr std::uintmax_t kMinSpooledBytes = 1 << 20;

class MetricsSpool {
 public:
  MetricsSpool() : file_(path_, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary) {
    checkFile();
    fs::remove(path_);
  }

  // Step 1 restarts the spool, since validation reads a changing run again.
  void addRow(const MetricsRow& row) {
    static_assert(std::is_trivially_copyable_v<MetricsRow>);
    if (row.step == 1) file_.seekp(0);
    file_.write(reinterpret_cast<const char*>(&row), sizeof(row));
    rowCount_ = row.step;
  }

  // Replaces `rows` by the batch that starts at `firstIndex`. It is thread-safe.
  void readBatch(std::int64_t firstIndex, std::vector<MetricsRow>& rows) {
    constexpr std::int64_t kBatchSize = 2048;
    constexpr std::int64_t kRowBytes = sizeof(MetricsRow);
    rows.resize(std::min(kBatchSize, rowCount_ - firstIndex));
    const std::scoped_lock lock(mutex_);
    file_.seekg(firstIndex * kRowBytes)
        .read(reinterpret_cast<char*>(rows.data()), std::ssize(rows) * kRowBytes);
    checkFile();
  }

 private:
  void checkFile() const {
    if (!file_) throw makeWriteError(path_, {errno, std::generic_category()});
  }

  fs::path path_ = makePartialPath(fs::temp_directory_path());
  std::fstream file_;
  std::int64_t rowCount_ = 0;
  std::mutex mutex_;
};

}  // namespace

SpooledRun validateAndSpoolRun(const fs::path& directory, const std::stop_token& stop) {
  const fs::path metricsPath = RunDirectory::getMetricsPath(directory);
  if (!fs::is_regular_file(metricsPath) || fs::file_size(metricsPath) < kMinSpooledBytes)
    return {validateRun(directory, stop), openMetricsFile(metricsPath)};
  const auto spool = std::make_shared<MetricsSpool>();
  return {validateRun(directory, stop, [&](const MetricsRow& row) { spool->addRow(row); }),
          [spool](const std::stop_token& readerStop) -> MetricsReader {
            return
                [spool, readerStop, nextIndex = std::int64_t{0}, rows = std::vector<MetricsRow>()]() mutable {
                  if (readerStop.stop_requested()) throw Cancelled();
                  spool->readBatch(nextIndex, rows);
                  nextIndex += std::ssize(rows);
                  return std::span<const MetricsRow>(rows);
                };
          }};
}

}  // namespace tourlab
