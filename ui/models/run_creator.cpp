#include "ui/models/run_creator.h"

#include <fmt/format.h>

namespace tourlab::ui {

std::filesystem::path findUnusedPath(const std::filesystem::path& directory, const std::string& name) {
  std::filesystem::path path = directory / name;
  for (int suffix = 2; std::filesystem::exists(path); ++suffix)
    path = directory / fmt::format("{}-{}", name, suffix);
  return path;
}

RunCreator::RunCreator() {
  // The connection is queued, so that a result is delivered before the next request starts.
  QObject::connect(&job_, &Job::busyChanged, &job_, [this] { startNextRequest(); }, Qt::QueuedConnection);
}

void RunCreator::createRun(Request request) {
  requests_.push_back(std::move(request));
  startNextRequest();
}

void RunCreator::startNextRequest() {
  if (job_.isBusy() || requests_.empty()) return;
  const Request& request = requests_.front();
  job_.start(
      Job::tr("Creating the run"),
      [workspace = request.workspace, config = request.config,
       origin = request.origin](const ExecutionContext&) {
        const std::string name =
            fmt::format("{}-{}{}", config.preset, config.problem.cityCount, origin ? "-fork" : "");
        return RunDirectory::create(findUnusedPath(workspace, name), config, origin);
      },
      request.onCreated);
  requests_.pop_front();
}

}  // namespace tourlab::ui
