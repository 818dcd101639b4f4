#include "core/support/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "core/support/error.h"

namespace tourlab {

void forEachInParallel(std::size_t count, const ExecutionContext& context,
                       const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> nextIndex = 0;
  std::mutex mutex;
  std::size_t completedCount = 0;
  std::exception_ptr firstException;
  const auto runJobs = [&] {
    try {
      for (std::size_t index = nextIndex++; index < count && !context.stopToken.stop_requested();
           index = nextIndex++) {
        job(index);
        const std::scoped_lock lock(mutex);
        context.reportProgress(static_cast<double>(++completedCount) / static_cast<double>(count));
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!firstException) firstException = std::current_exception();
      nextIndex = count;
    }
  };
  {
    std::vector<std::jthread> workerThreads;
    for (std::size_t i = 1; i < std::min<std::size_t>(count, context.getThreadCount()); ++i)
      workerThreads.emplace_back(runJobs);
    runJobs();
  }
  if (firstException) std::rethrow_exception(firstException);
  if (completedCount < count) throw Cancelled();
}

}  // namespace tourlab
