#include "core/neural/backend/threads.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

#include "core/support/error.h"

namespace tourlab::neural {
namespace {

// Every step frees and allocates the same large buffers. Returning them to the operating system in between
// would cost a page fault for every 4 KiB.
void keepFreedMemory() {
  // NOLINTBEGIN(concurrency-mt-unsafe): called once, and glibc takes its own lock
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 64 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
}

// Flushes denormal numbers to zero while it exists, since they can slow arithmetic fivefold.
class FlushDenormals {
 public:
  FlushDenormals() { at::Context::setFlushDenormal(true); }
  ~FlushDenormals() { at::Context::setFlushDenormal(false); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
};

// Occupies address space, but no memory, while it exists.
class AddressSpaceReservation {
 public:
  explicit AddressSpaceReservation(std::size_t bytes)
      : bytes_(std::max<std::size_t>(1, bytes)),
        address_(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (address_ == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  }
  ~AddressSpaceReservation() { munmap(address_, bytes_); }
  AddressSpaceReservation(const AddressSpaceReservation&) = delete;
  AddressSpaceReservation& operator=(const AddressSpaceReservation&) = delete;

 private:
  std::size_t bytes_;
  void* address_;
};

void allocateAndWaitForStop(const std::stop_token& stop) {
  // condition_variable_any allocates. A thread's first allocation can map a malloc arena, which takes more
  // address space than its stack, so the check must include it.
  try {
    std::condition_variable_any stopped;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    stopped.wait(lock, stop, [] { return false; });
  } catch (const std::bad_alloc&) {
    return;  // the address space is exhausted, so the creation of the next thread fails too
  }
}

}  // namespace

void checkThreadsCanStart(int threads, int poolCount, std::size_t reservedBytes) {
  const auto makeError = [&](const std::string& cause) {
    return InputError(
        "threads: cannot start {} threads ({}); use fewer, or raise the limits on address space (ulimit -v) "
        "and processes (ulimit -u)",
        threads, cause);
  };
  try {
    const AddressSpaceReservation reservation(reservedBytes);
    std::vector<std::jthread> probes(static_cast<std::size_t>(threads) * poolCount);
    for (std::jthread& probe : probes) probe = std::jthread(allocateAndWaitForStop);
  } catch (const std::system_error& error) {
    throw makeError(error.code().message());
  } catch (const std::bad_alloc&) {
    throw makeError("out of memory");
  }
}

void useThreads(int threads) {
  static std::once_flag once;
  std::call_once(once, keepFreedMemory);
  at::internal::lazy_init_num_threads();
  const int teamSize = std::min(threads, omp_get_thread_limit());
  thread_local int startedTeamSize = 1;
  const bool isLargerTeam = teamSize > startedTeamSize;
  // OpenMP allocates some memory of its own for each thread.
  constexpr std::size_t kRuntimeBytesPerThread = 1 << 20;
  if (isLargerTeam) checkThreadsCanStart(teamSize, 1, teamSize * kRuntimeBytesPerThread);
  // oneDNN skips part of a product if OpenMP provides fewer threads than were requested.
  omp_set_dynamic(0);
  omp_set_num_threads(teamSize);
#ifdef KMP_VERSION_MAJOR
  // Idle workers spin for 200 ms by default, which starves the window and the reference solver.
  kmp_set_blocktime(1);
#endif
  if (!isLargerTeam) return;
  // Start the team now, before other allocations can use the address space that was checked.
  runOnEachWorker(teamSize, [](int /*worker*/) {});
  startedTeamSize = teamSize;
}

void runOnEachWorker(int workerCount, const std::function<void(int)>& job) {
  at::parallel_for(0, workerCount, 1, [&](std::int64_t first, std::int64_t end) {
    const FlushDenormals flush;
    for (std::int64_t worker = first; worker < end; ++worker) job(static_cast<int>(worker));
  });
}

}  // namespace tourlab::neural
