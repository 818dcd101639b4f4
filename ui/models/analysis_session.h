#pragma once

#include <QTimer>
#include <functional>
#include <memory>
#include <vector>
#include "core/analysis/model_analysis.h"
#include "core/formats/dataset.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// Runs an analysis in the background, and publishes partial results as instances finish.
class AnalysisSession : public QObject {
  Q_OBJECT

 public:
  using Results = std::shared_ptr<const std::vector<AnalysisResult>>;

  AnalysisSession();

  /// Discards the current results. `listSubjects` runs on the worker thread.
  void start(AnalysisKind kind, std::function<std::vector<AnalysisSubject>()> listSubjects,
             const std::shared_ptr<const Dataset>& dataset, const AnalysisOptions& options);
  void clear();

  /// Null before the first instances have finished. After a cancellation, it keeps what was measured.
  const Results& getResults() const { return results_; }
  /// The dataset that the results refer to.
  const std::shared_ptr<const Dataset>& getDataset() const { return dataset_; }
  const QString& getErrorMessage() const { return errorMessage_; }
  bool isComplete() const { return isComplete_; }
  Job& getJob() { return job_; }

 signals:
  void changed();

 private:
  struct Buffer;

  void takeResults();

  std::shared_ptr<Buffer> buffer_;  // shared with the worker
  Results results_;
  std::shared_ptr<const Dataset> dataset_;
  QString errorMessage_;
  bool isComplete_ = false;
  QTimer pollTimer_;
  Job job_;
};

}  // namespace tourlab::ui
