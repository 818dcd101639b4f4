#pragma once

#include <QButtonGroup>

#include <optional>

#include "core/config/config.h"
#include "ui/widgets/headline_number.h"

namespace tourlab::ui {

/// The Train page while a run is being prepared: what the run will cost, and the presets to start from.
class NewRunView : public QWidget {
  Q_OBJECT

 public:
  NewRunView();

  /// None stands for an invalid config.
  void showConfig(const std::optional<Config>& config);

 signals:
  void presetChosen(const QString& name);

 private:
  HeadlineNumber* time_;
  HeadlineNumber* memory_;
  HeadlineNumber* weights_;
  QButtonGroup presets_;
};

}  // namespace tourlab::ui
