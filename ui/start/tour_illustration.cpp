#include "ui/start/tour_illustration.h"

#include <QMouseEvent>

#include "core/neural/trace.h"
#include "core/problem/generators.h"
#include "core/run/named_model.h"

namespace tourlab::ui {
namespace {

std::vector<TourScene> computeFrames(const ExecutionContext& context) {
  constexpr int kCityCount = 30;
  constexpr int kFinalFrameCount = 4;
  const auto instance = std::make_shared<const Instance>(
      generateTestSet({Distribution::Uniform, kCityCount, 1, Config().evaluation.testSeed}).front());
  const Trace trace(loadBundledModel("thesis-pointer").model, *instance, {}, context);
  TourScene complete(instance);
  complete.detailed = true;
  complete.hasLegend = false;
  complete.tour = trace.getTour();
  std::vector<TourScene> frames(kCityCount - 1 + kFinalFrameCount, complete);
  for (int step = 1; step < kCityCount; ++step) {
    frames[step - 1].visitedCount = step;
    frames[step - 1].weights = trace.computeStepAttention(step).back().weights;
  }
  return frames;
}

}  // namespace

TourIllustration::TourIllustration() {
  constexpr int kFrameIntervalMs = 450;
  setObjectName("tourIllustration");
  setCursor(Qt::PointingHandCursor);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  timer_.setInterval(kFrameIntervalMs);
  connect(&timer_, &QTimer::timeout, this, &TourIllustration::advanceFrame);
  connect(&decodeJob_, &Job::failed, &timer_, &QTimer::stop);
}

// Decoding waits for the first timeout, so that a window that opens another page at once does no work here.
void TourIllustration::advanceFrame() {
  if (!frames_.empty()) {
    frameIndex_ = (frameIndex_ + 1) % frames_.size();
    update();
  } else if (!decodeJob_.isBusy()) {
    decodeJob_.start(tr("Decoding"), computeFrames, [this](std::vector<TourScene> frames) {
      frames_ = std::move(frames);
      update();
    });
  }
}

void TourIllustration::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!frames_.empty()) paintScene(painter, rect(), frames_[frameIndex_], Colours::fromPalette(palette()));
}

void TourIllustration::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) emit clicked();
}

void TourIllustration::showEvent(QShowEvent* /*event*/) { timer_.start(); }
void TourIllustration::hideEvent(QHideEvent* /*event*/) { timer_.stop(); }

}  // namespace tourlab::ui
