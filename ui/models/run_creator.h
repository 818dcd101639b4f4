#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include "core/run/run_directory.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// Returns `directory / name`, with a numeric suffix if that path exists.
std::filesystem::path findUnusedPath(const std::filesystem::path& directory, const std::string& name);

/// Creates run directories in the background, in the order of the requests. Creating one hashes its data and
/// waits for the disk.
class RunCreator {
 public:
  struct Request {
    std::filesystem::path workspace;
    Config config;
    std::optional<NamedModel> origin;
    std::function<void(const RunDirectory&)> onCreated;
  };

  RunCreator();

  void createRun(Request request);
  /// Its signal `failed` reports a rejected request.
  Job& getJob() { return job_; }
  bool isBusy() const { return job_.isBusy() || !requests_.empty(); }

 private:
  void startNextRequest();

  std::deque<Request> requests_;
  Job job_;
};

}  // namespace tourlab::ui
