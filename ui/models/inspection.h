#pragma once

#include "core/neural/trace.h"
#include "core/run/named_model.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// A model's trace of one instance, with its tour length.
struct ModelTrace {
  /// The tour begins with `forced`. Throws as Trace does.
  static std::shared_ptr<const ModelTrace> decode(const NamedModel& model,
                                                  const std::shared_ptr<const Instance>& instance,
                                                  const Tour& forced, const ExecutionContext& context);

  std::string modelName;
  std::shared_ptr<const Instance> instance;
  Trace trace;
  double length;
  /// The number of forced cities at the start of the tour; at least 1, for the start city.
  int forcedCityCount;
  /// The length of the unforced tour from the same start city.
  double unforcedLength;

  const Tour& getTour() const { return trace.getTour(); }
  /// The decoding that made the tour, for labels: "greedy" or "greedy after forced choices".
  std::string describeDecoding() const {
    return forcedCityCount > 1 ? "greedy after forced choices" : "greedy";
  }
  /// 0 if no choice was forced, or every one.
  int getLastForcedStep() const { return forcedCityCount < std::ssize(getTour()) ? forcedCityCount - 1 : 0; }
  int findTourIndex(int city) const {
    return static_cast<int>(std::ranges::find(getTour(), city) - getTour().begin());
  }
};

/// Keeps one model's trace of the cities up to date, in the background.
class Inspection : public QObject {
  Q_OBJECT

 public:
  Inspection();

  /// The tour begins with `forced`. The previous result remains until the new one arrives, so that the view
  /// does not flicker during a drag or training.
  void requestTrace(const NamedModel& model, const std::shared_ptr<const Instance>& instance,
                    const Tour& forced, const std::vector<std::string>& disabledComponents = {});
  /// Discards the result and any pending request; `note` explains why there is no result.
  void clear(const QString& note = {});

  /// May be null.
  const std::shared_ptr<const ModelTrace>& getResult() const { return result_; }
  const QString& getNote() const { return note_; }
  /// Whether the user cancelled the last request. There is then no result.
  bool isCancelled() const { return isCancelled_; }
  Job& getJob() { return job_; }

 signals:
  void changed();

 private:
  std::shared_ptr<const ModelTrace> result_;
  QString note_;
  bool isAwaitingResult_ = false;
  bool isCancelled_ = false;
  Job job_;
};

}  // namespace tourlab::ui
