#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

#include "core/support/system_resources.h"

namespace tourlab {

/// The thread count, cancellation and progress reporting of a long computation.
struct ExecutionContext {
  int requestedThreadCount = 0;  ///< 0: every usable core
  std::stop_token stopToken = {};
  /// Receives the completed fraction. Worker threads call it, never concurrently.
  std::function<void(double)> onProgress = {};

  int getThreadCount() const {
    return requestedThreadCount > 0 ? requestedThreadCount : getUsableCoreCount();
  }
  void reportProgress(double fraction) const {
    if (onProgress) onProgress(fraction);
  }
  /// The context of part `index` out of `count` equal parts. `*this` must outlive the result.
  ExecutionContext makePartContext(std::size_t index, std::size_t count) const {
    return {requestedThreadCount, stopToken, [=, this](double fraction) {
              reportProgress((static_cast<double>(index) + fraction) / static_cast<double>(count));
            }};
  }
};

/// Calls `job(0)` to `job(count - 1)`, each on the next idle thread. Rethrows a job's exception,
/// and throws Cancelled if a stop request left any job unstarted.
void forEachInParallel(std::size_t count, const ExecutionContext& context,
                       const std::function<void(std::size_t)>& job);

}  // namespace tourlab
