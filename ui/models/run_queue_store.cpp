#include "ui/models/run_queue_store.h"

#include <QSettings>

#include "core/run/run_summary.h"

namespace tourlab::ui {
namespace {

constexpr const char* kQueueKey = "runQueue";

}  // namespace

std::vector<std::filesystem::path> RunQueueStore::loadRuns() {
  ownEntries_ = QSettings().value(kQueueKey).toStringList();
  std::vector<std::filesystem::path> runs;
  for (const QString& entry : ownEntries_) {
    const std::filesystem::path path = entry.toStdString();
    if (summariseRuns({&path, 1}).front().canResume()) runs.push_back(path);
  }
  return runs;
}

void RunQueueStore::saveRuns(const std::vector<std::filesystem::path>& runs) {
  QStringList newEntries;
  for (const std::filesystem::path& run : runs) newEntries << QString::fromStdString(run.string());
  if (newEntries == ownEntries_) return;
  QSettings settings;
  QStringList entries = settings.value(kQueueKey).toStringList();
  entries.removeIf(
      [&](const QString& entry) { return ownEntries_.contains(entry) || newEntries.contains(entry); });
  settings.setValue(kQueueKey, entries + newEntries);
  ownEntries_ = newEntries;
}

}  // namespace tourlab::ui
