#include "app/output_options.h"

#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab::app {

namespace fs = std::filesystem;

void addOverwriteFlag(Arguments& command, const std::string& help) { command.addFlag("--overwrite", help); }

void requireOverwriteFlag(const Arguments& arguments, const fs::path& existingPath) {
  if (!arguments.has("--overwrite"))
    throw InputError("{}: already exists; add --overwrite to replace it", existingPath.string());
}

void saveTable(const fs::path& path, const ResultTable& table, const std::string& csv) {
  if (!path.empty()) writeFileAtomically(path, table.formatByExtension(path).value_or(csv));
}

fs::path parseOptionalOutputFile(const Arguments& arguments, const std::string& option) {
  return arguments.has(option) ? parseOutputFile(arguments, option) : "";
}

fs::path parseOutputFile(const Arguments& arguments, const std::string& option) {
  fs::path path = arguments.getString(option);
  if (path.filename().empty() || fs::is_directory(path))
    throw InputError("{}: expected a file name, got the directory \"{}\"", option, path.string());
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw InputError("{}: its directory does not exist", path.string());
  if (!fs::exists(path)) return path;
  for (const std::string& input :
       arguments.isDeclared("INPUT") ? arguments.getAll("INPUT") : std::vector<std::string>()) {
    if (std::error_code missing; fs::equivalent(path, input, missing))
      throw InputError("{}: is the input file; give {} another path", path.string(), option);
  }
  requireOverwriteFlag(arguments, path);
  return path;
}

}  // namespace tourlab::app
