#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>
#include "core/formats/dataset.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

inline constexpr const char* kViewFileSuffix = "tourlab";

/// What one page shows, with the notes that a presenter or a lesson adds.
struct SavedView {
  PageId page = PageId::Inspect;
  PageState state = {};
  QString title = {};
  QString text = {};
  QString exercise = {};
  QString maximisedCard = {};      ///< an object name, or empty
  QVariantMap splitterSizes = {};  ///< by object name
  QJsonObject dataset = {};        ///< see `encodeViewDataset`
  /// The models of `state` that are not bundled; each names its entry of `ViewFile::modelContents`.
  QJsonArray models = {};
};

/// A view whose data has been loaded, and whose `state` names only models that exist on this machine.
struct ResolvedView {
  SavedView view;
  std::shared_ptr<Dataset> dataset = {};  ///< null to keep the open one
  std::vector<std::filesystem::path> modelFiles = {};
  QStringList missingItems = {};  ///< a description of each item that could not be restored
};

/// The content of a `.tourlab` file, which `docs/teaching.md` specifies.
struct ViewFile {
  static constexpr int kFormatVersion = 1;
  /// A larger model is only named.
  static constexpr std::size_t kMaxEmbeddedModelBytes = std::size_t{16} << 20;

  /// `path` may be a Qt resource. Throws InputError, naming it.
  static ViewFile read(const QString& path);
  /// Throws InputError if the result exceeds the size that `read` accepts.
  std::string encode() const;

  /// Appends `view`, and embeds its models and, if its page shows cities, `dataset`. It may run on any
  /// thread.
  void appendView(SavedView view, const Dataset& dataset);
  /// Extracts embedded models into `cacheDirectory`, unless their original is present and unchanged. It may
  /// run on any thread.
  ResolvedView resolveView(std::size_t index, const Dataset& current,
                           const std::filesystem::path& cacheDirectory) const;

  QString title = {};
  std::vector<SavedView> views = {};
  QJsonObject modelContents = {};  ///< safetensors files in base 64, by hash
};

/// The resource paths of the bundled lessons, in teaching order.
QStringList listLessonPaths();

}  // namespace tourlab::ui
