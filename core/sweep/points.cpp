#include "core/sweep/points.h"

#include "core/config/parameters.h"

namespace tourlab {
namespace {

Config makePointConfig(Settings settings, std::span<const std::string> keys,
                       std::span<const std::string> values) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!values[i].empty()) settings.emplace_back(keys[i], values[i]);
  }
  return makeConfig(settings);
}

}  // namespace

SweepPoint SweepPoint::fromValues(const Settings& sharedSettings, std::span<const std::string> keys,
                                  std::vector<std::string> values) {
  const Config requested = makePointConfig(sharedSettings, keys, values);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] != "preset" && !findParameter(keys[i]).isApplicable(requested)) values[i].clear();
  }
  Config config = makePointConfig(sharedSettings, keys, values);
  return {std::move(values), std::move(config)};
}

std::vector<std::string> getAxisKeys(std::span<const Axis> axes) {
  std::vector<std::string> keys;
  for (const Axis& axis : axes) keys.push_back(axis.key);
  return keys;
}

std::string SweepPoint::findConfigError() const {
  try {
    checkConfig(config);
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace tourlab
