#include "core/neural/learning/captured_task.h"

namespace tourlab::neural {

void CapturedTask::run(const Key& key, const BatchTensors& inputs,
                       const std::function<void(const BatchTensors&)>& task) {
  if (!graphRunner_) graphRunner_.emplace(device_);
  if (key != key_) {
    reset();
    key_ = key;
  }
  if (runCount_ < kRunsBeforeCapture) {
    graphRunner_->run([&] { task(inputs); });
    ++runCount_;
    return;
  }
  if (isCaptured()) {
    inputs_.copyFrom(inputs);
  } else {
    inputs_ = inputs.clone();
    graphRunner_->capture([this, task] { task(inputs_); });
    ++runCount_;
  }
  graphRunner_->replay();
}

void CapturedTask::reset() {
  if (graphRunner_) graphRunner_->release();
  inputs_ = {};
  runCount_ = 0;
}

}  // namespace tourlab::neural
