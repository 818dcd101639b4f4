#pragma once

#include <QStringList>

#include <filesystem>
#include <vector>

namespace tourlab::ui {

/// Persists a window's queue of runs in QSettings. Several windows may be open, so each replaces only the
/// entries that it loaded or saved.
class RunQueueStore {
 public:
  /// Omits the runs that were deleted or completed since they were saved.
  std::vector<std::filesystem::path> loadRuns();
  void saveRuns(const std::vector<std::filesystem::path>& runs);

 private:
  QStringList ownEntries_;
};

}  // namespace tourlab::ui
