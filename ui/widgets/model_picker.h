#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

#include "core/run/model_source.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// Chooses a bundled model, an opened checkpoint or a run and, for a run, one of its checkpoints.
class ModelPicker : public QWidget {
  Q_OBJECT

 public:
  /// `prefix` starts its controls' object names. With `noneText`, that comes first and means no model.
  ModelPicker(RunLibrary& library, const QString& prefix, const QString& label, QString noneText = {});

  /// Whether `source` is a bundled name, or an existing absolute path.
  static bool isAvailableSource(const std::filesystem::path& source);

  /// Stores the source and the checkpoint step under these keys.
  void saveState(PageState& state, const QString& sourceKey, const QString& stepKey) const;
  /// An unavailable source selects none, or is ignored if there is no such choice.
  void restoreState(const PageState& state, const QString& sourceKey, const QString& stepKey);

  /// For a run, `step` selects that checkpoint if it exists.
  void selectSourceAndStep(const std::filesystem::path& source, std::optional<std::int64_t> step);
  void selectSource(const std::filesystem::path& source) { selectSourceAndStep(source, std::nullopt); }
  const std::filesystem::path& getSource() const { return source_; }
  /// The selected checkpoint's step; nullopt for the newest model.
  std::optional<std::int64_t> getStep() const {
    return isAtNewest() ? std::nullopt : std::optional(steps_[checkpoint_->value()]);
  }
  bool isLoading() const { return loadJob_.isBusy(); }
  void setFollowing(bool isFollowing) { follow_->setChecked(isFollowing); }
  void showSourceList() { sources_->showPopup(); }
  /// Empty if nothing is chosen, or for the reason that `getErrorMessage` gives.
  const std::optional<NamedModel>& getModel() const { return model_; }
  const QString& getErrorMessage() const { return errorMessage_; }
  /// Null unless the model is a run's.
  const RunDirectory* findRun() const {
    const RunSummary* summary = library_.findRun(source_);
    return summary != nullptr && summary->directory ? &*summary->directory : nullptr;
  }
  /// The selection, for loading on another thread. It requires `hasSelection`.
  ModelSource getModelSource() const { return makeModelSource(source_, getStep()); }
  static ModelSource makeModelSource(const std::filesystem::path& source, std::optional<std::int64_t> step);
  bool hasSelection() const { return !source_.empty(); }

 signals:
  void modelChanged();
  /// Another run, file or bundled model was selected. It precedes `modelChanged`.
  void sourceChanged();
  /// Another source or checkpoint was selected.
  void selectionChanged();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void listSources();
  void listCheckpoints();
  bool isAtNewest() const { return checkpoint_->value() == checkpoint_->maximum(); }
  void onRunChanged();
  void loadModel();
  void setModel(std::optional<NamedModel> model, const QString& errorMessage = {});

  RunLibrary& library_;
  QString noneText_;
  QComboBox* sources_;
  QSlider* checkpoint_;
  QCheckBox* follow_;
  std::filesystem::path source_;
  std::vector<std::int64_t> steps_;  // the slider's positions, before the one for the newest model
  std::filesystem::file_time_type checkpointsModifiedTime_;  // when `steps_` was listed
  std::uint64_t revision_ = 0;
  std::optional<NamedModel> model_;
  QString errorMessage_;
  Job loadJob_;
};

/// Removes a row that contains pickers from view. Hiding it instead would stop them from loading models.
inline void setRowCollapsed(QWidget* row, bool isCollapsed) {
  row->setMaximumHeight(isCollapsed ? 0 : QWIDGETSIZE_MAX);
  row->setDisabled(isCollapsed);
}

}  // namespace tourlab::ui
