#include "core/training/reference_length_jobs.h"

#include "core/support/error.h"

namespace tourlab {

void ReferenceLengthJobs::startJob(const Config& config) {
  if (!config.evaluation.usesValidation() || jobs_.contains(config.problem.cityCount)) return;
  std::packaged_task<ReferenceLengths(std::stop_token)> task(
      [this, config](const std::stop_token& threadStop) {
        std::stop_source combinedStop;
        const std::stop_callback onThreadStop(threadStop, [&] { combinedStop.request_stop(); });
        const std::stop_callback onStop(stop_, [&] { combinedStop.request_stop(); });
        ReferenceLengths referenceLengths = computeReferenceLengths(config, {1, combinedStop.get_token()});
        if (onComputed_) onComputed_(referenceLengths);
        return referenceLengths;
      });
  Job& job = jobs_[config.problem.cityCount];
  job.result = task.get_future();
  job.thread =
      std::jthread([task = std::move(task)](const std::stop_token& threadStop) mutable { task(threadStop); });
}

std::optional<double> ReferenceLengthJobs::findReferenceLength(std::int64_t cityCount) const {
  const auto found = jobs_.find(cityCount);
  return found == jobs_.end() ? std::nullopt : found->second.referenceLength;
}

void ReferenceLengthJobs::collectResults(bool wait) {
  for (auto& [cityCount, job] : jobs_) {
    if (!job.result.valid()) continue;
    if (!wait && job.result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    try {
      job.referenceLength = job.result.get().referenceLength;
    } catch (const Cancelled&) {
      if (wait) throw;  // otherwise the training loop handles the stop, and saves a checkpoint
    }
  }
}

}  // namespace tourlab
