#pragma once

#include <QTimer>
#include <QTreeWidget>

#include <memory>
#include <tuple>
#include <vector>

#include "ui/inspect/inspector_view.h"

namespace tourlab::ui {

/// The likeliest next cities, each with its probability, its regret, and its weight in the view on the
/// canvas.
class RankingView : public InspectorView {
  Q_OBJECT

 public:
  RankingView();
  bool isAvailable(const InspectorState& state) const override { return state.step > 0; }

 signals:
  void cityForced(int city);

 protected:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void updateRanking();
  void requestRegrets();

  QTreeWidget* list_;
  Tour cities_;  // as listed
  std::tuple<std::shared_ptr<const void>, std::shared_ptr<const void>, int, int> lastRequest_;
  QTimer debounceTimer_;
  Job regretJob_;
};

}  // namespace tourlab::ui
