#include "ui/models/job.h"

namespace tourlab::ui {

void Job::launchWorker(const QString& title, Request request) {
  stopWorkers();
  title_ = title;
  progress_ = std::make_shared<std::atomic<double>>(0);
  stopwatch_ = {};
  Worker& worker = workers_[latestRequestId_];
  worker.thread = std::jthread([this, &worker, requestId = latestRequestId_, progress = progress_,
                                request = std::move(request)](const std::stop_token& stop) {
    try {
      worker.delivery = request({0, stop, [progress](double fraction) { *progress = fraction; }});
    } catch (const std::exception& error) {
      worker.delivery = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
    }
    QMetaObject::invokeMethod(this, [this, requestId] { finishRequest(requestId); }, Qt::QueuedConnection);
  });
  setBusy(true);
}

void Job::finishRequest(int requestId) {
  const auto worker = workers_.extract(requestId);
  worker.mapped().thread.join();
  if (requestId != latestRequestId_) return;
  if (pendingRequest_) {
    launchWorker(title_, std::exchange(pendingRequest_, {}));
  } else {
    setBusy(false);
  }
  worker.mapped().delivery();
}

void Job::stopWorkers() {
  ++latestRequestId_;
  pendingRequest_ = {};
  for (auto& [requestId, worker] : workers_) worker.thread.request_stop();
}

void Job::cancel() {
  stopWorkers();
  setBusy(false);
}

void Job::setBusy(bool busy) {
  if (std::exchange(isBusy_, busy) != busy) emit busyChanged(busy);
}

}  // namespace tourlab::ui
