#include "core/sweep/slurm_client.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <initializer_list>
#include <reproc++/run.hpp>

#include <unistd.h>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

struct ProcessResult {
  std::string stdoutText = {};
  std::string errorMessage = {};  // empty on success
  bool isProgramMissing = false;
};

// The process does not inherit the environment variables that start with one of `excludedPrefixes`.
ProcessResult runProcess(const std::vector<std::string>& command,
                         std::initializer_list<std::string_view> excludedPrefixes) {
  std::vector<const char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (std::ranges::none_of(excludedPrefixes,
                             [&](std::string_view prefix) { return variable.starts_with(prefix); }))
      environment.push_back(*entry);
  }
  environment.push_back(nullptr);
  reproc::options options;
  options.env.behavior = reproc::env::empty;
  options.env.extra = reproc::env(environment.data());
  options.redirect.err.type = reproc::redirect::pipe;
  ProcessResult result;
  std::string stderrText;
  const auto [exitCode, error] = reproc::run(command, options, reproc::sink::string(result.stdoutText),
                                             reproc::sink::string(stderrText));
  if (error) {
    result.errorMessage = fmt::format("cannot run {}: {}", command.front(), error.message());
    result.isProgramMissing = error == std::errc::no_such_file_or_directory;
  } else if (exitCode != 0) {
    result.errorMessage =
        fmt::format("{} failed: {}", command.front(), replaceControlCharacters(trimWhitespace(stderrText)));
  }
  return result;
}

std::vector<std::string> splitAtWhitespace(std::string_view text) {
  std::vector<std::string> words;
  for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) words.emplace_back(word);
  return words;
}

std::vector<std::string> makeClusterCommand(const char* program, const std::string& cluster) {
  std::vector<std::string> command{program};
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  return command;
}

}  // namespace

std::vector<std::string> SlurmJobs::makeCancelCommand() const {
  std::vector<std::string> command = makeClusterCommand("scancel", cluster);
  command.insert(command.end(), ids.begin(), ids.end());
  return command;
}

bool trySubmitJob(std::vector<std::string> arguments, SlurmJobs& jobs) {
  arguments.insert(arguments.begin(), {"sbatch", "--parsable"});
  const ProcessResult result = runProcess(arguments, {"SBATCH_ARRAY_INX="});
  if (result.errorMessage.find("Invalid job array specification") != std::string::npos) return false;
  if (!result.errorMessage.empty()) throw std::runtime_error(result.errorMessage);
  // The output ends with ID or ID;CLUSTER. A site's plugins may print other text before it.
  const std::vector<std::string> words = splitAtWhitespace(result.stdoutText);
  const std::string lastWord = words.empty() ? "" : words.back();
  const std::string id = lastWord.substr(0, lastWord.find(';'));
  if (!parseInteger(id))
    throw std::runtime_error("sbatch printed no job ID; its output was " +
                             quoteForMessage(result.stdoutText));
  jobs.ids.push_back(id);
  if (id.size() < lastWord.size()) jobs.cluster = lastWord.substr(id.size() + 1);
  return true;
}

void cancelJobs(const SlurmJobs& jobs) {
  if (!jobs.ids.empty()) runProcess(jobs.makeCancelCommand(), {"SCANCEL_", "SLURM_CLUSTERS="});
}

void requireNoSlurmJobs(const fs::path& sweepDirectory) {
  const fs::path idsPath = sweepDirectory / SweepDirectory::kSlurmDirectory / SlurmJobs::kIdsFile;
  const fs::path clusterPath = idsPath.parent_path() / SlurmJobs::kClusterFile;
  if (!fs::exists(idsPath)) return;
  SlurmJobs jobs{splitAtWhitespace(readFile(idsPath))};
  if (fs::exists(clusterPath)) jobs.cluster = trimWhitespace(readFile(clusterPath));

  std::vector<std::string> command = makeClusterCommand("squeue", jobs.cluster);
  command.insert(command.end(), {"--noheader", "--all", "--format=%F"});
  // These variables would filter the queue, or select another cluster.
  const ProcessResult result = runProcess(command, {"SQUEUE_", "SLURM_CLUSTERS="});
  if (result.isProgramMissing) return;
  if (!result.errorMessage.empty()) {
    throw InputError(
        "{}: may still be in Slurm's queue, but {}; try again, or delete {} if its jobs have ended",
        sweepDirectory.string(), result.errorMessage, idsPath.string());
  }
  const std::vector<std::string> queuedIds = splitAtWhitespace(result.stdoutText);
  std::erase_if(jobs.ids, [&](const std::string& id) { return std::ranges::count(queuedIds, id) == 0; });
  if (!jobs.ids.empty())
    throw InputError("{}: is in Slurm's queue; wait, or stop it with: {}", sweepDirectory.string(),
                     fmt::join(jobs.makeCancelCommand(), " "));
}

}  // namespace tourlab
