#include "core/sweep/axis.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/config/parameters.h"
#include "core/config/presets.h"

namespace tourlab {
namespace {

Axis::Range parseRange(const std::string& key, std::string_view minText, std::string_view maxText) {
  if (key == "preset" || key == "seed" || !findParameter(key).field.choices.empty())
    throw InputError("{}: expected a list of values, not a range", key);
  const auto parseBound = [&](std::string_view text) {
    return parseReal(normaliseValue(key, text)).value_or(0);
  };
  const Axis::Range range{parseBound(minText), parseBound(maxText)};
  if (range.min >= range.max)
    throw InputError("{}: a range must be MIN..MAX with MIN < MAX, got {}..{}", key, range.min, range.max);
  return range;
}

}  // namespace

std::string normaliseKey(std::string_view key) {
  const std::string name = toLowerCase(trimWhitespace(key));
  return name == "preset" ? name : std::string(findParameter(name).key);
}

std::string normaliseValue(const std::string& key, std::string_view value) {
  const Config config = makeConfig({{key, std::string(value)}});
  return key == "preset" ? config.preset : findParameter(key).formatValue(config);
}

double Axis::Range::interpolate(double fraction) const {
  return isLogarithmic() ? min * std::pow(max / min, fraction) : std::lerp(min, max, fraction);
}

double Axis::Range::computeFraction(double value) const {
  return isLogarithmic() ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

Axis Axis::parse(std::string_view key, std::string_view values) {
  Axis axis{normaliseKey(key)};
  if (axis.key != "preset" && findParameter(axis.key).isPath())
    throw InputError(
        "{}: cannot be varied, because runs on different data are not comparable; run one sweep for each",
        axis.key);
  // In a list that is separated by semicolons, a comma is a decimal separator.
  std::string list(values);
  std::ranges::replace(list, ',', list.find(';') == std::string::npos ? ' ' : '.');
  std::ranges::replace(list, ';', ' ');
  std::string_view remainder = list;
  if (const std::size_t separatorIndex = remainder.find(".."); separatorIndex != std::string::npos) {
    axis.range =
        parseRange(axis.key, remainder.substr(0, separatorIndex), remainder.substr(separatorIndex + 2));
    return axis;
  }
  std::set<std::string> seenValues;
  for (std::string_view word = takeWord(remainder); !word.empty(); word = takeWord(remainder)) {
    const std::string value = normaliseValue(axis.key, word);
    if (seenValues.insert(value).second) axis.values.push_back(value);
  }
  if (axis.values.empty()) throw InputError("{}: expected a comma-separated list of values", axis.key);
  return axis;
}

std::string Axis::formatValues() const {
  return range ? fmt::format("{}..{}", range->min, range->max) : fmt::to_string(fmt::join(values, ","));
}

}  // namespace tourlab
