#include "core/run/model_import.h"

#include <nlohmann/json.hpp>
#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {

namespace fs = std::filesystem;

TorchCheckpoint readTorchCheckpoint(const fs::path& file) {
  const std::string bytes = readFile(file);
  return prefixErrorsWithSource(file.string(), [&] { return decodeTorchCheckpoint(bytes); });
}

ImportOptions readImportOptions(const fs::path& file) {
  ImportOptions options;
  const fs::path path = file.parent_path() / "args.json";
  if (!fs::is_regular_file(path)) return options;
  try {
    const nlohmann::json arguments = nlohmann::json::parse(readFile(path));
    if (arguments.contains("graph_size")) options.cityCount = arguments.at("graph_size").get<std::int64_t>();
    options.scoreClip = arguments.value("tanh_clipping", options.scoreClip);
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  return options;
}

ImportedModel importModel(const fs::path& file, const ImportOptions& options, const fs::path& output) {
  const TorchCheckpoint checkpoint = readTorchCheckpoint(file);
  ImportedModel imported =
      prefixErrorsWithSource(file.string(), [&] { return convertPublishedModel(checkpoint, options); });
  writeFileAtomically(output, encodeSafetensors(imported.model.save()));
  return imported;
}

}  // namespace tourlab
