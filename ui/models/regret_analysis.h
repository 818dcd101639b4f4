#pragma once

#include <QTimer>

#include <memory>

#include "core/analysis/regret.h"
#include "ui/models/cities.h"
#include "ui/models/inspection.h"

namespace tourlab::ui {

/// Keeps the regret of a trace's tour up to date: first an estimate, and then a proof if that is quick.
class RegretAnalysis : public QObject {
  Q_OBJECT

 public:
  explicit RegretAnalysis(const Cities& cities);

  /// `traced` may be null. It does not emit `changed`.
  void setTrace(const std::shared_ptr<const ModelTrace>& traced);

  /// Null until there is an estimate.
  const std::shared_ptr<const Regret>& getResult() const { return result_; }
  /// Why there is no result; empty without a trace.
  const QString& getNote() const { return note_; }
  Job& getEstimateJob() { return estimateJob_; }
  Job& getProofJob() { return proofJob_; }

 signals:
  void changed();

 private:
  void estimateRegret();
  void setResult(Regret regret);

  const Cities& cities_;
  std::shared_ptr<const ModelTrace> traced_;
  std::shared_ptr<const Regret> result_;
  QString note_;
  bool isAwaitingEstimate_ = false;
  QTimer debounceTimer_;
  Job estimateJob_;
  Job proofJob_;
};

}  // namespace tourlab::ui
