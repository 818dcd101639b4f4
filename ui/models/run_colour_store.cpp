#include "ui/models/run_colour_store.h"

#include <QSettings>

namespace tourlab::ui {
namespace {

constexpr const char* kIndicesKey = "runColours/indices";
constexpr const char* kNextIndexKey = "runColours/nextIndex";

}  // namespace

RunColourStore::RunColourStore() : indices_(QSettings().value(kIndicesKey).toMap()) {}

void RunColourStore::assignIndices(std::span<const RunSummary> runs) {
  QStringList newPaths;
  for (const RunSummary& run : runs) {
    if (const QString path = QString::fromStdString(run.path); !indices_.contains(path))
      newPaths.prepend(path);
  }
  if (newPaths.isEmpty()) return;
  QSettings settings;
  // Another window may have numbered runs in the meantime.
  indices_.insert(settings.value(kIndicesKey).toMap());
  uint nextIndex = settings.value(kNextIndexKey).toUInt();
  for (const QString& path : newPaths) {
    if (!indices_.contains(path)) indices_[path] = nextIndex++;
  }
  settings.setValue(kIndicesKey, indices_);
  settings.setValue(kNextIndexKey, nextIndex);
}

void RunColourStore::removeRun(const std::filesystem::path& run) {
  QSettings settings;
  indices_.insert(settings.value(kIndicesKey).toMap());  // keeps the entries of other windows
  if (indices_.remove(QString::fromStdString(run)) > 0) settings.setValue(kIndicesKey, indices_);
}

std::size_t RunColourStore::getIndex(const std::filesystem::path& run) const {
  return indices_.value(QString::fromStdString(run)).toUInt();
}

}  // namespace tourlab::ui
