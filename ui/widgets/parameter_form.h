#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTimer>

#include <functional>
#include <optional>

#include "core/config/parameters.h"

namespace tourlab::ui {

class GroupHeader;
class ParameterSlider;

/// An editor for every parameter in the table, named by its key. The most used ones are pinned, with sliders,
/// and the others are in collapsible groups. It hides those that do not apply, and marks those that differ
/// from the preset.
class ParameterForm : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterForm(QWidget* parent = nullptr);

  /// Throws InputError, naming the parameter, if the config cannot be trained.
  Config getConfig() const;
  /// The config, or none if it is invalid.
  const std::optional<Config>& getValidConfig() const { return validConfig_; }
  void setConfig(const Config& config);
  /// Sets every parameter to the preset's value, and emits `presetChosen`.
  void choosePreset(const QString& name);
  /// Expands its group, scrolls to it and gives it the focus.
  void showParameter(std::string_view key);
  void setPresetVisible(bool isVisible);
  /// Dims the parameters that cannot change during a run.
  void setTuning(bool tuning);

 signals:
  /// Emitted at every keystroke.
  void changed();
  /// The user has confirmed a value: with Enter, by leaving its field, or with the mouse.
  void committed();
  void presetChosen();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Row {
    const Parameter* parameter;
    QWidget* editor;
    std::function<QString()> getText;
    std::function<void(const QString&)> setText;
    QLabel* label = nullptr;
    QWidget* container = nullptr;
    ParameterSlider* slider = nullptr;  // only for a pinned parameter
    GroupHeader* group = nullptr;       // only for the others
  };

  Row makeRow(const Parameter& parameter);
  Row makePathRow(const Parameter& parameter);
  void layOutRow(Row& row, QBoxLayout* layout);
  void updateVisibility(const Config& config);
  /// Skips the values that do not parse. `firstError` receives the first error in a row that applies.
  Config parseConfig(std::optional<InputError>& firstError) const;
  void updateRows();
  void commitEdit();

  QComboBox* preset_;
  QWidget* presetRow_;
  QLineEdit* search_;
  QLabel* errorLabel_;
  std::vector<Row> rows_;
  std::optional<Config> validConfig_;
  QTimer debounceTimer_;
  bool isSettingConfig_ = false;
  bool isTuning_ = false;
};

}  // namespace tourlab::ui
