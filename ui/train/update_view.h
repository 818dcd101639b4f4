#pragma once

#include <QLabel>
#include <QWidget>
#include <memory>
#include <vector>
#include "core/neural/update_record.h"
#include "ui/figures/chart.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

/// One real training step: its loss as an equation, the tours that it learned from, and how their edges'
/// probabilities changed.
class UpdateView : public QWidget {
  Q_OBJECT

 public:
  UpdateView();

  /// `record` may be null.
  void showRecord(const std::shared_ptr<const UpdateRecord>& record);
  /// Empty without a record.
  std::vector<ExportableFigure> getFigures() const;

 private:
  void showSelectedTour();

  std::shared_ptr<const UpdateRecord> record_;
  int selectedIndex_ = 0;
  QLabel* equation_;
  QLabel* explanation_;
  TourGrid* tours_;
  Chart* edges_;
  Chart* outcomes_;
  Card* toursCard_;
  Card* edgesCard_;
  Card* outcomesCard_;
};

}  // namespace tourlab::ui
