#pragma once

#include <QLabel>
#include <QStatusBar>
#include <QTimer>

#include "ui/models/job.h"
#include "ui/models/training_session.h"

namespace tourlab::ui {

/// Shows the training status on every page, and the progress of a long-running job.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  /// It shows the first busy job in `jobs`.
  StatusBar(TrainingSession& training, const std::vector<Job*>& jobs);

 private:
  QString formatTrainingStatus() const;
  void updateStatus();

  TrainingSession& training_;
  QLabel* status_;
  QTimer timer_;
};

}  // namespace tourlab::ui
