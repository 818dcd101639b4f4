#pragma once

#include <QAction>

#include "ui/models/run_library.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/side_panel.h"

namespace tourlab::ui {

/// The parameter form and its target. That is the selected run, which receives the edits live while this
/// window trains it, or else a new run.
class ParameterPanel : public SidePanel {
  Q_OBJECT

 public:
  explicit ParameterPanel(RunLibrary& library);

  ParameterForm& getForm() const { return *form_; }
  /// Returns the form's config, or emits `failed` and returns none if it is invalid.
  std::optional<Config> getValidatedConfig();
  /// Starts the form's run, or emits `failed`.
  void startRun(bool isSingleStep);

  bool isNewRun() const { return isNewRunRequested_ || !library_.getSelectedRecord(); }
  /// Without `config`, it returns to the run that was being prepared, or else keeps the form's values.
  void prepareNewRun(const std::optional<Config>& config = {});
  /// A new run that starts from the model's weights.
  void prepareFork(const NamedModel& origin);
  void showSelectedRun();

  QAction* getQueueAction() const { return queue_; }
  QAction* getForkAction() const { return fork_; }
  QAction* getCopyAction() const { return copy_; }

 signals:
  /// `isNewRun` may have changed.
  void targetChanged();
  void failed(const QString& message);
  void noticeRaised(const QString& message);

 private:
  struct Draft {
    Config config;
    std::optional<NamedModel> origin;
  };

  bool isTuning() const;
  /// The parameters in which `config` differs from the selected run's.
  std::vector<const Parameter*> findChangedParameters(Config config) const;
  /// Reads the selected run's config, and shows it unless a new run is being prepared.
  void loadSelectedConfig();
  void sendEdits();
  void queueRun(RunStart start);
  void copyCommand();
  void updateControls();

  RunLibrary& library_;
  QLabel* title_;
  QLabel* subtitle_;
  ParameterForm* form_;
  QLabel* newRunText_;
  QLabel* forkText_;
  QAction* queue_;
  QAction* fork_;
  QAction* copy_;
  QAction* restart_;
  QAction* queueInstead_;
  QWidget* newRunBanner_;
  QWidget* forkBanner_;
  Config runConfig_;           // the selected run's, with every edit that has been sent
  bool hasNewPreset_ = false;  // a preset chosen for an existing run requires a new run
  bool isNewRunRequested_ = false;
  std::optional<NamedModel> origin_;
  std::optional<Draft> draft_;  // the new run that was left for an existing one
};

}  // namespace tourlab::ui
