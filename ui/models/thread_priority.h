#pragma once

#include <sys/resource.h>
#include <unistd.h>

namespace tourlab::ui {

/// Lowers the priority of the calling thread, and of the threads that it starts later. Training uses every
/// core, and at equal priority it would delay the window's thread by as long as that thread runs.
inline void lowerThreadPriority() {
  constexpr int kNiceIncrement = 10;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kNiceIncrement);
}

}  // namespace tourlab::ui
