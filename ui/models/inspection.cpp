#include "ui/models/inspection.h"
#include "core/neural/ablation.h"

namespace tourlab::ui {

std::shared_ptr<const ModelTrace> ModelTrace::decode(const NamedModel& model,
                                                     const std::shared_ptr<const Instance>& instance,
                                                     const Tour& forced, const ExecutionContext& context) {
  const std::size_t traceCount = forced.size() > 1 ? 2 : 1;
  const Trace trace(model.model, *instance, forced, context.makePartContext(0, traceCount));
  const Trace unforcedTrace =
      traceCount > 1 ? Trace(model.model, *instance, {forced.front()}, context.makePartContext(1, traceCount))
                     : trace;
  return std::make_shared<const ModelTrace>(ModelTrace{
      model.name, instance, trace, computeTourLength(*instance, trace.getTour()),
      std::max(1, static_cast<int>(forced.size())), computeTourLength(*instance, unforcedTrace.getTour())});
}

Inspection::Inspection() {
  connect(&job_, &Job::failed, this, [this](const QString& reason) {
    clear(reason.left(1).toUpper() + reason.mid(1));
    emit changed();
  });
  // A job is idle just before it delivers, so the check is queued.
  connect(
      &job_, &Job::busyChanged, this,
      [this] {
        if (job_.isBusy() || !isAwaitingResult_) return;
        clear(tr("Decoding was cancelled."));
        isCancelled_ = true;
        emit changed();
      },
      Qt::QueuedConnection);
}

void Inspection::requestTrace(const NamedModel& model, const std::shared_ptr<const Instance>& instance,
                              const Tour& forced, const std::vector<std::string>& disabledComponents) {
  const auto decode = [=](const ExecutionContext& context) {
    return ModelTrace::decode({formatAblatedName(model.name, disabledComponents),
                               disableComponents(model.model, disabledComponents)},
                              instance, forced, context);
  };
  isAwaitingResult_ = true;
  isCancelled_ = false;
  note_ = tr("Decoding…");
  job_.startThrottled(tr("Decoding"), decode, [this](std::shared_ptr<const ModelTrace> traced) {
    result_ = std::move(traced);
    note_.clear();
    isAwaitingResult_ = job_.isBusy();
    emit changed();
  });
}

void Inspection::clear(const QString& note) {
  isAwaitingResult_ = false;
  isCancelled_ = false;
  job_.cancel();
  result_.reset();
  note_ = note;
}

}  // namespace tourlab::ui
