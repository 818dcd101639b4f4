#pragma once

#include <future>
#include <map>
#include <thread>

#include "core/evaluation/validation.h"

namespace tourlab {

/// Computes each validation set's reference lengths on a separate thread, so that training does not wait.
class ReferenceLengthJobs {
 public:
  /// `onComputed`, which may be empty, is called on those threads.
  ReferenceLengthJobs(std::stop_token stop, std::function<void(const ReferenceLengths&)> onComputed)
      : stop_(std::move(stop)), onComputed_(std::move(onComputed)) {}

  /// Does nothing if `config` has no validation, or a job for its number of cities exists.
  void startJob(const Config& config);

  /// The reference length for a number of cities, once `collectResults` has taken it.
  std::optional<double> findReferenceLength(std::int64_t cityCount) const;

  /// Takes the results of the finished jobs. With `wait` it waits for all, and throws Cancelled if stopped.
  void collectResults(bool wait);

 private:
  struct Job {
    std::future<ReferenceLengths> result;
    std::optional<double> referenceLength;
    std::jthread thread;
  };

  std::stop_token stop_;
  std::function<void(const ReferenceLengths&)> onComputed_;
  std::map<std::int64_t, Job> jobs_;
};

}  // namespace tourlab
