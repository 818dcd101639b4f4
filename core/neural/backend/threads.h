#pragma once

#include <cstddef>
#include <functional>

namespace tourlab::neural {

/// Throws InputError, starting with the key `threads`, unless `poolCount` pools of `threads` threads can
/// exist at once while `reservedBytes` of address space remain free. It starts and joins the threads, because
/// OpenMP aborts the process if it cannot create one.
void checkThreadsCanStart(int threads, int poolCount = 1, std::size_t reservedBytes = 0);

/// Makes tensor operations on the calling thread use `threads` threads. Each thread has its own setting.
/// Throws as `checkThreadsCanStart` does.
void useThreads(int threads);

/// Calls `job(worker)` concurrently for each of `workerCount` workers. Tensor operations inside a job run on
/// that worker's thread only.
void runOnEachWorker(int workerCount, const std::function<void(int)>& job);

}  // namespace tourlab::neural
