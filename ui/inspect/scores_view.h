#pragma once

#include <optional>
#include <vector>
#include "ui/inspect/inspector_view.h"

namespace tourlab::ui {

/// Follows one step's likeliest cities, and the nearest visited ones, from their scores through the clip and
/// the mask to their probabilities.
class ScoresView : public InspectorView {
  Q_OBJECT

 public:
  ScoresView();

  bool isAvailable(const InspectorState& state) const override { return state.step > 0; }

 protected:
  void refresh() override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }

 private:
  struct Row {
    int city = 0;
    std::optional<double> score = {};  ///< nullopt for a visited city, which is never scored
    double logit = 0;
    double probability = 0;
  };

  int getRowHeight() const { return fontMetrics().height() + spacing::kSmall; }

  std::vector<Row> rows_;
};

}  // namespace tourlab::ui
