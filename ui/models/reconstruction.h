#pragma once

#include <QTimer>

#include <memory>
#include <string>
#include <vector>

#include "ui/models/inspection.h"

namespace tourlab::ui {

/// The best tour after some iterations of reconstruction.
struct ReconstructedTour {
  Tour tour;
  Tour previousTour = {};       ///< before the last improvement; empty if there was none
  std::vector<double> lengths;  ///< of the initial tour, and after each iteration

  int getIterationCount() const { return static_cast<int>(lengths.size()) - 1; }
};

/// Improves a trace's tour in the background, with the iterations of `--decode reconstruct`.
class Reconstruction : public QObject {
  Q_OBJECT

 public:
  Reconstruction();

  /// Runs the default number of iterations, after those of the current result, which must be from `traced`.
  void start(const std::shared_ptr<const ModelTrace>& traced);
  /// Keeps the result.
  void stop() { job_.cancel(); }
  void clear();

  bool isRunning() const { return job_.isBusy(); }
  /// May be null.
  const std::shared_ptr<const ReconstructedTour>& getResult() const { return result_; }
  Job& getJob() { return job_; }

 signals:
  /// The result or `isRunning` has changed.
  void changed();

 private:
  struct Buffer;

  /// Returns whether the result changed.
  bool takeResult();

  std::shared_ptr<Buffer> buffer_;  // shared with the worker
  std::shared_ptr<const ReconstructedTour> result_;
  QTimer pollTimer_;
  Job job_;
};

}  // namespace tourlab::ui
