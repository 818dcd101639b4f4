#pragma once

#include <QVariantMap>

#include <filesystem>
#include <span>

#include "core/run/run_summary.h"

namespace tourlab::ui {

/// Gives each run a sequence number that selects its automatic colour. The numbers are kept in the user's
/// settings, so that viewing a run never writes to its directory.
class RunColourStore {
 public:
  RunColourStore();

  /// Numbers the new ones among `runs`, which are newest first, in the order of their creation.
  void assignIndices(std::span<const RunSummary> runs);
  void removeRun(const std::filesystem::path& run);
  /// 0 for an unknown run.
  std::size_t getIndex(const std::filesystem::path& run) const;

 private:
  QVariantMap indices_;
};

}  // namespace tourlab::ui
