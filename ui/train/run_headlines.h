#pragma once

#include <optional>

#include "ui/models/run_record.h"
#include "ui/widgets/headline_number.h"

namespace tourlab::ui {

/// Such as "215 k", for the weights of the policy and the critic.
QString formatWeightCount(const Config& config);
/// The networks that `formatWeightCount` counts.
QString describeWeights(const Config& config);

/// The row of numbers that says how good a run is and how far it has come.
class RunHeadlines : public QWidget {
  Q_OBJECT

 public:
  RunHeadlines();

  /// `colour` is the run's. `bestStep` is that of the shortest validation length.
  void showRun(const RunRecord& record, bool isTraining, std::optional<std::int64_t> bestStep,
               const QColor& colour);

 private:
  HeadlineNumber* gap_;
  HeadlineNumber* step_;
  HeadlineNumber* speed_;
  HeadlineNumber* weights_;
};

}  // namespace tourlab::ui
