#include "core/training/run_replacement.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/support/directory_lock.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/training/resuming.h"
#include "core/training/training.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// Other programs also use the name config.toml, but a run with a corrupt config must remain replaceable.
void requireRunDirectory(const fs::path& directory) {
  if (fs::exists(directory / "checkpoints" / "step-000000000.safetensors")) return;
  prefixErrorsWithSource("--overwrite replaces only a run directory", [&] { RunDirectory::open(directory); });
}

void trainFirstStep(const RunDirectory& run) {
  TrainingControl control;
  const RunResult result =
      train(run.getPath(), control, {.onStep = [&](const MetricsRow&, const Learner&) { control.stop(); }});
  if (result.status == RunResult::Status::Diverged)
    throw std::runtime_error(fmt::format("the existing run is kept, because {}", result.message));
}

// config.toml exists throughout, so --overwrite can be repeated after a kill.
void moveRunFiles(const fs::path& source, const fs::path& target) {
  createDirectories(target / "checkpoints");
  const std::vector<fs::path> oldFiles = RunDirectory::listRunFiles(target);
  std::for_each(oldFiles.rbegin(), oldFiles.rend(), [&](const fs::path& file) {
    if (target / file != RunDirectory::getConfigPath(target)) fs::remove(target / file);
  });
  for (const fs::path& file : RunDirectory::listRunFiles(source)) {
    createDirectories((target / file).parent_path());
    fs::rename(source / file, target / file);
  }
}

}  // namespace

RunDirectory createOrReplaceRun(const fs::path& directory, const Plan& plan,
                                const std::optional<NamedModel>& origin) {
  requireStandaloneRun(directory);
  if (!RunDirectory::isRun(directory)) return RunDirectory::create(directory, plan, origin);
  requireRunDirectory(directory);
  const DirectoryLock lock(directory);
  const fs::path staging = directory / ".overwrite.partial";
  fs::remove_all(staging);
  try {
    trainFirstStep(RunDirectory::create(staging, plan, origin));
  } catch (...) {
    fs::remove_all(staging);
    throw;
  }
  moveRunFiles(staging, directory);
  fs::remove_all(staging);
  return RunDirectory::open(directory);
}

}  // namespace tourlab
