#include "core/run/model_source.h"

#include "core/formats/torch_checkpoint.h"
#include "core/run/run_validation.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

NamedModel loadCheckpointFile(const fs::path& file) {
  // Every run has a checkpoint called "best", so the name includes the enclosing run's.
  const fs::path runDirectory = normalisePath(file).parent_path().parent_path();
  const fs::path name =
      RunDirectory::isRun(runDirectory) ? runDirectory.filename() / file.stem() : file.stem();
  const std::string bytes = readFile(file);
  if (isTorchCheckpoint(bytes))
    throw InputError(
        "{}: is a PyTorch checkpoint; convert it with: tourlab import {} --out MODEL.safetensors",
        file.string(), quoteForShell(file.string()));
  const Model model(decodeSafetensors(bytes, file.string()));
  return {formatModelLabel(name.string(), model.getConfig()), model, file};
}

}  // namespace

ModelSource ModelSource::parse(const fs::path& argument) {
  if (fs::is_directory(argument)) return fromRun(argument);
  const bool isPath = fs::exists(argument) || argument.has_parent_path() || argument.has_extension();
  return isPath ? fromFile(argument) : fromBundledName(argument.string());
}

NamedModel ModelSource::load() const {
  if (kind_ == Kind::Bundled) return loadBundledModel(path_.string());
  if (kind_ == Kind::File) return loadCheckpointFile(path_);
  const RunDirectory run = RunDirectory::open(path_);
  if (!step_) return {run.getLabel(), loadBestModel(path_), path_};
  return {run.formatStepLabel(*step_), loadStepModel(path_, *step_), run.getStepCheckpointPath(*step_)};
}

}  // namespace tourlab
