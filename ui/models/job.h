#pragma once

#include <QObject>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "core/support/parallel.h"
#include "core/support/stopwatch.h"

namespace tourlab::ui {

/// Runs background work of which only the latest request matters. A new request cancels the previous one,
/// whose result is discarded.
class Job : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// Runs `compute(const ExecutionContext&)` on another thread, and then `deliver(result)` on this one.
  /// `compute` must capture only values.
  template <class Compute, class Deliver>
  void start(const QString& title, Compute compute, Deliver deliver) {
    launchWorker(title, makeRequest(std::move(compute), std::move(deliver)));
  }

  /// Throttles a stream of requests, such as a drag, in which no request would otherwise complete. Work that
  /// started less than a second ago delivers its result, and then the latest request starts.
  template <class Compute, class Deliver>
  void startThrottled(const QString& title, Compute compute, Deliver deliver) {
    constexpr double kMaxWaitSeconds = 1;
    if (isBusy_ && stopwatch_.getElapsedSeconds() < kMaxWaitSeconds) {
      pendingRequest_ = makeRequest(std::move(compute), std::move(deliver));
    } else {
      start(title, std::move(compute), std::move(deliver));
    }
  }

  void cancel();

  bool isBusy() const { return isBusy_; }
  const QString& getTitle() const { return title_; }
  /// From 0 to 1; it stays 0 for work that reports no progress.
  double getProgress() const { return *progress_; }

 signals:
  void busyChanged(bool busy);
  void failed(const QString& message);

 private:
  using Delivery = std::function<void()>;
  using Request = std::function<Delivery(const ExecutionContext&)>;

  struct Worker {
    Delivery delivery;  // accessed only by `thread` until it is joined
    std::jthread thread;
  };

  template <class Compute, class Deliver>
  static Request makeRequest(Compute compute, Deliver deliver) {
    return [compute = std::move(compute),
            deliver = std::move(deliver)](const ExecutionContext& context) -> Delivery {
      auto result = std::make_shared<decltype(compute(context))>(compute(context));
      return [result, deliver] { deliver(std::move(*result)); };
    };
  }
  void launchWorker(const QString& title, Request request);
  void finishRequest(int requestId);
  void stopWorkers();
  void setBusy(bool busy);

  QString title_;
  bool isBusy_ = false;
  int latestRequestId_ = 0;
  std::shared_ptr<std::atomic<double>> progress_ = std::make_shared<std::atomic<double>>(0);
  Stopwatch stopwatch_;
  Request pendingRequest_;
  std::map<int, Worker> workers_;  // destroying them stops and joins them
};

}  // namespace tourlab::ui
