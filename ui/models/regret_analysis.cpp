#include "ui/models/regret_analysis.h"

#include <utility>

namespace tourlab::ui {

RegretAnalysis::RegretAnalysis(const Cities& cities) : cities_(cities) {
  constexpr int kDebounceMs = 120;
  debounceTimer_.setSingleShot(true);
  debounceTimer_.setInterval(kDebounceMs);
  connect(&debounceTimer_, &QTimer::timeout, this, &RegretAnalysis::estimateRegret);
  const auto abandonEstimate = [this](const QString& reason) {
    isAwaitingEstimate_ = false;
    note_ = reason;
    emit changed();
  };
  connect(&estimateJob_, &Job::failed, this, abandonEstimate);
  // A job is idle just before it delivers, so the check is queued.
  connect(
      &estimateJob_, &Job::busyChanged, this,
      [this, abandonEstimate] {
        if (isAwaitingEstimate_ && !estimateJob_.isBusy()) abandonEstimate(tr("cancelled"));
      },
      Qt::QueuedConnection);
}

void RegretAnalysis::setTrace(const std::shared_ptr<const ModelTrace>& traced) {
  const auto previous = std::exchange(traced_, traced && traced->instance->cityCount > 1 ? traced : nullptr);
  // Regret depends only on the tour, which later checkpoints often keep.
  if (previous && traced_ && previous->instance == traced_->instance &&
      previous->getTour() == traced_->getTour())
    return;
  isAwaitingEstimate_ = false;
  debounceTimer_.stop();
  estimateJob_.cancel();
  proofJob_.cancel();
  result_.reset();
  if (!traced_) {
    note_.clear();
  } else if (traced_->instance->cityCount > kMaxRegretCities) {
    note_ = tr("up to %L1 cities").arg(kMaxRegretCities);
  } else {
    note_ = tr("searching…");
    debounceTimer_.start();
  }
}

void RegretAnalysis::estimateRegret() {
  const auto makeTask = [traced = traced_, initialTour = traced_->instance == cities_.getInstance()
                                                             ? cities_.getReferenceTour()
                                                             : Tour()](double secondsPerProof) {
    return [=](const ExecutionContext& context) {
      return measureRegret(*traced->instance, traced->getTour(), initialTour, secondsPerProof, context);
    };
  };
  isAwaitingEstimate_ = true;
  estimateJob_.start(tr("Estimating the regret"), makeTask(0), [this, makeTask](Regret estimate) {
    isAwaitingEstimate_ = false;
    setResult(std::move(estimate));
    if (traced_->instance->cityCount > Cities::kMaxExactCityCount) return;
    proofJob_.start(tr("Proving the regret"), makeTask(Cities::kExactTimeLimitSeconds),
                    [this](Regret proven) {
                      if (proven.isExact) setResult(std::move(proven));
                    });
  });
}

void RegretAnalysis::setResult(Regret regret) {
  result_ = std::make_shared<const Regret>(std::move(regret));
  emit changed();
}

}  // namespace tourlab::ui
