#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QTimer>

#include <vector>

#include "ui/models/job.h"

namespace tourlab::ui {

/// The title and progress of the first busy job, with a button to cancel it. It stays hidden for a job that
/// ends quickly, which avoids flicker.
class JobProgress : public QWidget {
  Q_OBJECT

 public:
  /// The controls are named `name`Title, `name`Progress and `name`Cancel.
  explicit JobProgress(const QString& name);

  /// Earlier jobs have priority. `job` must stay alive while the event loop runs with this widget.
  void watchJob(Job& job);

 private:
  Job* findBusyJob() const;
  void updateWidgets();

  std::vector<Job*> jobs_;
  QLabel* title_;
  QProgressBar* progress_;
  QTimer timer_;
};

}  // namespace tourlab::ui
