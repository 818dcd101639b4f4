#include "core/sweep/spec.h"

#include <algorithm>
#include <set>

#include "core/config/parameters.h"
#include "core/support/text.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

constexpr std::size_t kMaxAxisCount = 12;

void checkAxisKeys(const SweepSpec& spec) {
  for (const Axis& axis : spec.axes) {
    if (std::ranges::count(spec.axes, axis.key, &Axis::key) > 1)
      throw InputError("{}: is varied twice; list all its values in one axis", axis.key);
    if (spec.isFixed(axis.key)) throw InputError("{}: is both fixed and varied", axis.key);
  }
}

void checkSeeds(const SweepSpec& spec) {
  const std::vector<std::int64_t>& seeds = spec.seeds;
  if (seeds.empty() || std::ssize(seeds) > kMaxSweepSeedCount)
    throw InputError("seeds: expected 1 to {} seeds, got {}", kMaxSweepSeedCount, seeds.size());
  for (const std::int64_t seed : seeds) normaliseValue("seed", std::to_string(seed));
  if (std::set(seeds.begin(), seeds.end()).size() < seeds.size())
    throw InputError("seeds: contains a duplicate");
  if (spec.isVaried("seed")) throw InputError("seed: cannot be an axis here; list the values under seeds");
}

}  // namespace

void SweepSpec::extractSeeds(std::optional<std::int64_t> count) {
  checkAxisKeys(*this);
  seeds = {makeConfig(settings).runtime.seed};
  if (const auto axis = std::ranges::find(axes, "seed", &Axis::key); axis != axes.end()) {
    seeds.clear();
    for (const std::string& value : axis->values) seeds.push_back(parseInteger(value).value_or(0));
    axes.erase(axis);
  }
  std::erase_if(settings, [](const auto& setting) { return setting.first == "seed"; });
  if (count) extendSeeds(*count);
}

void SweepSpec::extendSeeds(std::int64_t count) {
  if (count < std::ssize(seeds))
    throw InputError("seeds: is the total count, and must be at least the current {}, got {}", seeds.size(),
                     count);
  for (std::int64_t next = seeds.back(); std::ssize(seeds) < count; next = (next + 1) % (kMaxSeed + 1)) {
    if (std::ranges::count(seeds, next) == 0) seeds.push_back(next);
  }
}

bool SweepSpec::isFixed(std::string_view key) const {
  return std::ranges::count(settings, key, &Settings::value_type::first) > 0;
}

bool SweepSpec::isVaried(std::string_view key) const { return std::ranges::count(axes, key, &Axis::key) > 0; }

void SweepSpec::checkConsistency() const {
  if (axes.size() > kMaxAxisCount)
    throw InputError("a sweep has at most {} axes, got {}", kMaxAxisCount, axes.size());
  checkSeeds(*this);
  checkAxisKeys(*this);
  if (sampleCount < 0) throw InputError("random: must not be negative, got {}", sampleCount);
  if (halvingFactor != 0 && halvingFactor < 2)
    throw InputError("halving: must be at least 2, got {}", halvingFactor);
  const SweepStrategy& strategy = findStrategy(*this);
  auto runCount = static_cast<double>(seeds.size());
  for (const Axis& axis : axes) {
    if (axis.range && sampleCount == 0) throw InputError("{}: a range needs a random search", axis.key);
    if (sampleCount == 0) runCount *= static_cast<double>(axis.values.size());
  }
  if (sampleCount > 0) runCount *= static_cast<double>(sampleCount);
  if (runCount > kMaxSweepRunCount) {
    throw InputError("the sweep would have {:.0f} runs, and the limit is {}; try a random search", runCount,
                     kMaxSweepRunCount);
  }
  const bool isAdaptive = strategy.getTraits().design == SweepDesign::Adaptive;
  if (halvingFactor > 0 && isAdaptive) throw InputError("halving: cannot be combined with study {}", study);
  if ((halvingFactor > 0 || isAdaptive) && !makeConfig(settings).evaluation.usesValidation())
    throw InputError("validation-steps: must be positive, because settings are selected on validation");
  const std::string_view flagAxis = strategy.getTraits().flagAxis;
  if (!flagAxis.empty() && (axes.size() != 1 || !isVaried(flagAxis)))
    throw InputError("study {}: expected {} as the only axis", study, flagAxis);
  strategy.checkSpec(*this);
}

std::string SweepSpec::formatFlags() const {
  const std::string_view flagAxis = findStrategy(*this).getTraits().flagAxis;
  std::string text = study.empty() ? "" : " --study " + study;
  for (const auto& [key, value] : settings) text += fmt::format(" --{} {}", key, quoteForShell(value));
  for (const Axis& axis : axes) {
    text += axis.key == flagAxis ? fmt::format(" --{} {}", axis.key, axis.formatValues())
                                 : fmt::format(" --vary {}={}", axis.key, axis.formatValues());
  }
  if (sampleCount > 0) text += fmt::format(" --random {}", sampleCount);
  if (halvingFactor > 0) text += fmt::format(" --halving {}", halvingFactor);
  SweepSpec consecutive{.seeds = {seeds.front()}};
  consecutive.extendSeeds(std::ssize(seeds));
  text += consecutive.seeds == seeds ? fmt::format(" --seed {} --seeds {}", seeds.front(), seeds.size())
                                     : fmt::format(" --vary seed={}", fmt::join(seeds, ","));
  return text.substr(1);
}

}  // namespace tourlab
