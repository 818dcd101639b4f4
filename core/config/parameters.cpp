#include "core/config/parameters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>
#include "core/formats/text_encoding.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

using Type = Parameter::Type;

std::string formatNumber(Type type, double value) {
  return type == Type::Integer ? fmt::to_string(static_cast<std::int64_t>(value)) : fmt::to_string(value);
}

}  // namespace

std::string Parameter::formatValue(const Config& config) const {
  if (isPath()) return field.getSource(config).path;
  const double value = field.get(config);
  return field.choices.empty() ? formatNumber(field.type, value)
                               : std::string(getEnumName(field.choices, value));
}

void Parameter::parseValue(Config& config, std::string_view text) const {
  if (isPath()) {
    if (replaceControlCharacters(text) != text) throw InputError("{}: the path has a control character", key);
    const std::string path = text.empty() ? "" : normalisePath(text).string();
    if (!isUtf8Text(path))
      throw InputError("{}: the path is not UTF-8, so config.toml cannot store it; rename or link it", key);
    if (path != formatValue(config)) field.setSource(config, {path});
    return;
  }
  if (!field.choices.empty()) {
    field.set(config, parseName<int>(field.choices, text, key));
    return;
  }
  const auto value = parseReal(trimWhitespace(text));
  if (!value || (field.type == Type::Integer && *value != std::floor(*value))) {
    throw InputError("{}: {} is not {}", key, quoteForMessage(text),
                     field.type == Type::Integer ? "an integer" : "a number");
  }
  if (*value < field.minValue || *value > field.maxValue)
    throw InputError("{}: {} is outside {}", key, *value, formatRange());
  field.set(config, *value);
}

std::string Parameter::formatRange() const {
  if (isPath()) return "a file or a directory";
  if (!field.choices.empty()) return fmt::to_string(fmt::join(field.choices, ", "));
  return formatNumber(field.type, field.minValue) + " to " + formatNumber(field.type, field.maxValue);
}

const Parameter& findParameter(std::string_view key) {
  std::string normalisedKey = toLowerCase(key);
  std::ranges::replace(normalisedKey, '_', '-');
  const auto found = std::ranges::find(listParameters(), normalisedKey, &Parameter::key);
  if (found == listParameters().end()) throw InputError("there is no parameter {}", quoteForMessage(key));
  return *found;
}

std::vector<const Parameter*> findDifferences(const Config& a, const Config& b) {
  std::vector<const Parameter*> found;
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.hasSameValue(a, b) && (parameter.isApplicable(a) || parameter.isApplicable(b)))
      found.push_back(&parameter);
  }
  return found;
}

void checkConfig(const Config& config) {
  Config scratch;
  for (const Parameter& parameter : listParameters())
    parameter.parseValue(scratch, parameter.formatValue(config));
  if (config.model.usesHeads() && config.model.width % config.model.heads != 0) {
    throw InputError("heads: {} does not divide the width, {}", config.model.heads, config.model.width);
  }
  if (config.model.usesKernelSize() && config.model.kernelSize % 2 == 0) {
    throw InputError("kernel-size: must be odd, so that the kernel is centred on its city, got {}",
                     config.model.kernelSize);
  }
  if (config.learning.uses(BaselineKind::Shared) && config.getMaxRolloutCount() < 2) {
    throw InputError("rollouts: the shared baseline needs at least 2, or 0 for one from every city");
  }
  if (config.learning.uses(LossKind::Preference) && config.getMaxRolloutCount() < 2) {
    throw InputError("rollouts: the preference loss needs at least 2, or 0 for one from every city");
  }
  if (config.problem.minCities != 0 &&
      (config.problem.minCities < 4 || config.problem.minCities > config.problem.cityCount)) {
    throw InputError("least-cities: must be 0, or from 4 to cities ({}), got {}", config.problem.cityCount,
                     config.problem.minCities);
  }
  if (config.evaluation.usesValidation()) {
    prefixErrorsWithSource("validation-size", [&] {
      checkSetSize(config.evaluation.validationSize,
                   config.evaluation.validationSize * config.problem.cityCount);
    });
    prefixErrorsWithSource("test-size", [&] {
      checkSetSize(config.evaluation.testSize, config.evaluation.testSize * config.problem.cityCount);
    });
  }
  if (config.stopping.steps == 0 && config.stopping.seconds == 0) {
    throw InputError("steps: a run needs a budget, but steps and seconds are both 0");
  }
}

}  // namespace tourlab
