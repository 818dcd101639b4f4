#include "core/sweep/sbatch_options.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

// sbatch accepts any unambiguous prefix of a long option; `minPrefix` is the shortest.
bool isLongOption(std::string_view argument, std::string_view minPrefix, std::string_view option) {
  const std::string_view name = argument.substr(0, argument.find('='));
  return name.starts_with(minPrefix) && option.starts_with(name);
}

// Removes Q from a group of short options without values, such as -HQ.
std::string removeShortQuietOption(std::string argument) {
  if (!argument.starts_with('-')) return argument;
  const std::size_t groupEnd = std::min(argument.find_first_not_of("HOQsvW", 1), argument.size());
  const auto end = argument.begin() + static_cast<std::ptrdiff_t>(groupEnd);
  argument.erase(std::remove(argument.begin(), end, 'Q'), end);
  return argument;
}

void applyArrayOption(std::string_view value, SbatchOptions& options) {
  const std::string_view range = value.substr(0, value.find('%'));
  const std::string_view throttle = value.substr(range.size());
  const std::size_t dash = range.find('-');
  const std::int64_t first = parseInteger(range.substr(0, dash)).value_or(-1);
  const std::int64_t last =
      dash == std::string_view::npos ? -1 : parseInteger(range.substr(dash + 1)).value_or(-1);
  const bool isRangeValid = range.empty() || (first >= 0 && last >= first);
  const bool isThrottleValid = throttle.empty() || parseInteger(throttle.substr(1)) >= 0;
  if (value.empty() || !isRangeValid || !isThrottleValid)
    throw InputError("--sbatch: --array must be FIRST-LAST, FIRST-LAST%LIMIT or %LIMIT, got {}",
                     quoteForMessage(value));
  options.maxTaskCount =
      range.empty() ? SbatchOptions::kDefaultMaxTaskCount : static_cast<std::size_t>(last - first) + 1;
  options.arrayThrottle = throttle;
}

}  // namespace

SbatchOptions parseSbatchOptions(std::span<const std::string> arguments) {
  SbatchOptions options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = removeShortQuietOption(arguments[i]);
    if (argument == "-" || isLongOption(argument, "--qu", "--quiet")) continue;
    const bool isLongArray = isLongOption(argument, "--ar", "--array");
    if (isLongArray || argument.starts_with("-a")) {
      std::string value = isLongArray ? argument.substr(std::min(argument.find('='), argument.size() - 1) + 1)
                                      : argument.substr(2);
      if (value.empty() && i + 1 < arguments.size()) value = arguments[++i];
      applyArrayOption(value, options);
      continue;
    }
    options.hasMemoryOption |= isLongOption(argument, "--mem", "--mem") || argument.starts_with("--mem-per-");
    options.hasCpusPerGpuOption |= isLongOption(argument, "--cpus-per-g", "--cpus-per-gpu");
    options.arguments.push_back(argument);
  }
  return options;
}

}  // namespace tourlab
