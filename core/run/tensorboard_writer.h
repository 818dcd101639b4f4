#pragma once

#include <filesystem>
#include <vector>
#include "core/run/metrics.h"

namespace tourlab {

/// Mirrors a run's metrics.csv as one event file in its directory `tensorboard`.
class TensorBoardWriter {
 public:
  explicit TensorBoardWriter(std::filesystem::path runDirectory) : runDirectory_(std::move(runDirectory)) {}

  /// The existing event files of a run.
  static std::vector<std::filesystem::path> listEventFiles(const std::filesystem::path& runDirectory);

  /// Appends the new rows. The first call, and any call after metrics.csv was rewritten, replaces the event
  /// file.
  void writeNewRows();

 private:
  void startEventFile();

  std::filesystem::path runDirectory_;
  std::filesystem::path eventFile_;
  MetricsCursor cursor_;
  double startTime_ = 0;
};

}  // namespace tourlab
