#pragma once

#include "core/evaluation/evaluation.h"
#include "ui/figures/plot.h"

namespace tourlab::ui {

/// The distribution of each method's gaps over a test set: its range, quartiles and median.
class GapPlot : public Plot {
  Q_OBJECT

 public:
  explicit GapPlot(QWidget* parent = nullptr);
  /// `references` must not be empty unless `evaluations` is. `colours` are those of the light theme, one for
  /// each box; by default, a solver has its own.
  void setResults(std::span<const Evaluation> evaluations, const References& references,
                  std::vector<QColor> colours = {});

 protected:
  void updateLayout() override;
  QString formatNote() const override;
  void applyColours(const Colours& colours) override;
  Figure::CsvProducer makeCsvProducer() const override;

 private:
  struct Series {
    QString method;
    std::vector<double> gaps;
  };

  void arrangeRows();

  std::vector<Series> series_;
  std::vector<QCPStatisticalBox*> boxes_;
  std::vector<QColor> boxColours_;
};

}  // namespace tourlab::ui
