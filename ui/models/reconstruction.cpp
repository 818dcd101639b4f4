#include "ui/models/reconstruction.h"

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "core/support/error.h"

namespace tourlab::ui {
namespace {

// An iteration takes at least this long, so that a small instance's improvements can be watched.
constexpr std::chrono::milliseconds kFrameDuration{40};

}  // namespace

struct Reconstruction::Buffer {
  std::mutex mutex;
  std::shared_ptr<const ReconstructedTour> latest;
};

Reconstruction::Reconstruction() {
  pollTimer_.setInterval(kFrameDuration);
  connect(&pollTimer_, &QTimer::timeout, this, [this] {
    if (takeResult()) emit changed();
  });
  connect(&job_, &Job::busyChanged, this, [this](bool isBusy) {
    isBusy ? pollTimer_.start() : pollTimer_.stop();
    takeResult();
    emit changed();
  });
}

void Reconstruction::start(const std::shared_ptr<const ModelTrace>& traced) {
  if (!result_)
    result_ = std::make_shared<const ReconstructedTour>(
        ReconstructedTour{.tour = traced->getTour(), .lengths = {traced->length}});
  buffer_ = std::make_shared<Buffer>();
  const auto iterate = [traced, initial = result_, buffer = buffer_](const ExecutionContext& context) {
    const DecodeOptions options;
    ReconstructedTour state = *initial;
    for (int i = 1; i <= options.iterationCount; ++i) {
      const auto frameEnd = std::chrono::steady_clock::now() + kFrameDuration;
      if (context.stopToken.stop_requested()) throw Cancelled();
      Tour tour = state.tour;
      traced->trace.getModel().reconstructTour(*traced->instance, tour, state.getIterationCount() + 1,
                                               options.seed,
                                               {context.requestedThreadCount, context.stopToken});
      state.lengths.push_back(computeTourLength(*traced->instance, tour));
      if (tour != state.tour) state.previousTour = std::exchange(state.tour, std::move(tour));
      {
        const std::scoped_lock lock(buffer->mutex);
        buffer->latest = std::make_shared<const ReconstructedTour>(state);
      }
      context.reportProgress(static_cast<double>(i) / options.iterationCount);
      std::this_thread::sleep_until(frameEnd);
    }
    return true;
  };
  job_.start(tr("Reconstructing"), iterate, [](bool /*isComplete*/) {});
}

void Reconstruction::clear() {
  buffer_.reset();
  const bool hadResult = std::exchange(result_, nullptr) != nullptr;
  if (isRunning()) {
    job_.cancel();
  } else if (hadResult) {
    emit changed();
  }
}

bool Reconstruction::takeResult() {
  if (!buffer_) return false;
  const std::scoped_lock lock(buffer_->mutex);
  if (!buffer_->latest) return false;
  result_ = std::exchange(buffer_->latest, nullptr);
  return true;
}

}  // namespace tourlab::ui
