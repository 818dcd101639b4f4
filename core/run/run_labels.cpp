#include "core/run/run_labels.h"

#include <nlohmann/json.hpp>

#include "core/support/files.h"

namespace tourlab {

RunLabels RunLabels::read(const std::filesystem::path& run) {
  if (!std::filesystem::exists(getFilePath(run))) return {};
  try {
    const nlohmann::json json = nlohmann::json::parse(readFile(getFilePath(run)));
    return {json.value("name", ""), json.value("note", ""), json.value("colour", ""),
            json.value("forkedFrom", "")};
  } catch (const nlohmann::json::exception& error) {
    return {.note = std::string("The name and the note are missing, because labels.json is corrupt: ") +
                    error.what()};
  }
}

void RunLabels::write(const std::filesystem::path& run) const {
  // The keys are part of the run format.
  const nlohmann::json json{{"name", name}, {"note", note}, {"colour", colour}, {"forkedFrom", forkedFrom}};
  writeFileAtomically(getFilePath(run),
                      json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace tourlab
