#include "core/training/resuming.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {

namespace fs = std::filesystem;

Settings clearOtherBudget(const Config& config, Settings changes) {
  const Config changed = applySettings(config, changes);
  const bool hasNewBudget =
      (changed.stopping.steps > 0 && changed.stopping.steps != config.stopping.steps) ||
      (changed.stopping.seconds > 0 && changed.stopping.seconds != config.stopping.seconds);
  if (hasNewBudget && changed.stopping.steps == 0) changes.emplace_back("steps", "0");
  if (hasNewBudget && changed.stopping.seconds == 0) changes.emplace_back("seconds", "0");
  return changes;
}

RunDirectory applyEditsAtProgress(const RunDirectory& run, const Progress& progress,
                                  const Settings& changes) {
  const Config config = run.getPlan().getConfigAt(progress.step + 1);
  const Config changed = applySettings(config, changes);
  if (changed.stopping.steps != config.stopping.steps && changed.stopping.steps > 0 &&
      changed.stopping.steps < progress.step) {
    throw InputError("steps: must be at least the {} already taken, got {}; the budget counts from step 0",
                     progress.step, changed.stopping.steps);
  }
  if (changed.stopping.seconds != config.stopping.seconds && changed.stopping.seconds > 0 &&
      changed.stopping.seconds < progress.seconds) {
    throw InputError(
        "seconds: must be at least the {:.1f} already elapsed, got {}; the budget counts from step 0",
        progress.seconds, changed.stopping.seconds);
  }
  return run.applyEdits(progress.step, changes);
}

void requireStandaloneRun(const fs::path& directory) {
  const fs::path parent = normalisePath(fs::weakly_canonical(fs::absolute(directory))).parent_path();
  if (parent.filename() != "runs" || !fs::exists(parent.parent_path() / "sweep.toml")) return;
  throw InputError(
      "{}: belongs to the sweep {}, which stores its scores; resume the sweep, or fork the run with: tourlab "
      "train --out NEW --from {}",
      directory.string(), parent.parent_path().string(), quoteForShell(directory.string()));
}

}  // namespace tourlab
