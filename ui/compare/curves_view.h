#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QTableWidget>

#include "ui/figures/curve_series.h"
#include "ui/models/run_library.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// The selected runs' overlaid learning curves, the parameters in which they differ, and their diagnoses.
class CurvesView : public Page {
  Q_OBJECT

 public:
  explicit CurvesView(RunLibrary& library);

  Job& getReadJob() { return readJob_; }

  bool hasResults() const override { return !plot_->getSeries().empty(); }
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  std::vector<RunDirectory> listRunDirectories() const;
  void showTable();
  void showDiagnoses();

  RunLibrary& library_;
  QComboBox* metric_;
  QComboBox* xAxis_;
  QSlider* smoothing_;
  QCheckBox* logarithmic_;
  QCheckBox* averageSeeds_;
  QCheckBox* referenceLines_;
  QLabel* hint_;
  QLabel* diagnosisLabel_;
  OverlayPlot* plot_;
  QTableWidget* table_;
  Card* tableCard_;
  RunMetricsCache metricsCache_;
  std::tuple<std::vector<std::uint64_t>, CurveOptions, bool> lastRequest_;
  Job readJob_;
};

}  // namespace tourlab::ui
