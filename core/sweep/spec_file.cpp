#include "core/sweep/spec_file.h"

#include <algorithm>
#include <initializer_list>

#include "core/config/config_file.h"
#include "core/config/parameters.h"
#include "core/formats/toml.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

void rejectUnknownKeys(const toml::table& table, std::initializer_list<std::string_view> knownKeys) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(knownKeys, key.str()) == 0)
      throw InputError("unknown key {}", quoteForMessage(key.str()));
  }
}

// `Type` is a toml++ value or container type.
template <class Type>
const auto& getNodeAs(const toml::node* node, std::string_view key) {
  if (node == nullptr) throw InputError("{}: is missing; the file may be truncated", key);
  const auto* value = node->as<Type>();
  if (value == nullptr) throw InputError("line {}: {}: has the wrong type", node->source().begin.line, key);
  return *value;
}

template <class Type>
Type getValue(const toml::table& table, std::string_view key) {
  return getNodeAs<Type>(table.get(key), key).get();
}

// TourLab writes strings, and a person who edits the file may omit the quotes.
std::string formatScalar(const toml::node& node, std::string_view key) {
  if (const auto* integer = node.as_integer()) return fmt::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  return getNodeAs<std::string>(&node, key).get();
}

// A prefix of a TOML file is often valid TOML, so the file states its counts before the settings and axes.
// Files of 0.3.0 have no counts, but always fix or vary `threads`.
void rejectTruncation(const toml::table& table, const SweepSpec& spec) {
  if (!table.contains("counts")) {
    if (!spec.isFixed("threads") && !spec.isVaried("threads"))
      throw InputError("settings: threads is missing; the file may be truncated");
    return;
  }
  const toml::table& counts = getNodeAs<toml::table>(table.get("counts"), "counts");
  const auto settingCount = getValue<std::int64_t>(counts, "settings");
  const auto axisCount = getValue<std::int64_t>(counts, "vary");
  if (std::ssize(spec.settings) < settingCount || std::ssize(spec.axes) < axisCount) {
    throw InputError("is truncated: counts has settings = {} and vary = {}, and the file has {} and {}",
                     settingCount, axisCount, spec.settings.size(), spec.axes.size());
  }
}

SweepSpec parseTable(const toml::table& table) {
  rejectUnknownKeys(table, {"format", "study", "seeds", "random", "halving", "counts", "settings", "vary"});
  getValue<std::int64_t>(table, "format");
  SweepSpec spec{.seeds = {},
                 .sampleCount = getValue<std::int64_t>(table, "random"),
                 .halvingFactor = getValue<std::int64_t>(table, "halving")};
  if (table.contains("study"))
    spec.study = findStudy(getValue<std::string>(table, "study")).getTraits().study;
  for (const toml::node& seed : getNodeAs<toml::array>(table.get("seeds"), "seeds"))
    spec.seeds.push_back(getNodeAs<std::int64_t>(&seed, "seeds").get());
  for (const auto& [name, value] : getNodeAs<toml::table>(table.get("settings"), "settings")) {
    const std::string key = normaliseKey(name.str());
    if (spec.isFixed(key)) throw InputError("settings: {} is given twice", key);
    spec.settings.emplace_back(key, normaliseValue(key, formatScalar(value, key)));
  }
  if (table.contains("vary")) {
    for (const toml::node& node : getNodeAs<toml::array>(table.get("vary"), "vary")) {
      const toml::table& axis = getNodeAs<toml::table>(&node, "vary");
      rejectUnknownKeys(axis, {"key", "values"});
      spec.axes.push_back(
          Axis::parse(getValue<std::string>(axis, "key"), getValue<std::string>(axis, "values")));
    }
  }
  rejectTruncation(table, spec);
  spec.checkConsistency();
  return spec;
}

}  // namespace

std::string formatSweepSpec(const SweepSpec& spec) {
  std::string text = fmt::format("format = {}\n", kFormatVersion);
  if (!spec.study.empty()) text += fmt::format("study = \"{}\"\n", spec.study);
  text += fmt::format("seeds = [{}]\nrandom = {}\nhalving = {}\n", fmt::join(spec.seeds, ", "),
                      spec.sampleCount, spec.halvingFactor);
  text += fmt::format("counts = {{ settings = {}, vary = {} }}\n\n[settings]\n", spec.settings.size(),
                      spec.axes.size());
  for (const auto& [key, value] : spec.settings)
    text += fmt::format("{} = {:?}\n", key, normaliseValue(key, value));
  for (const Axis& axis : spec.axes)
    text += fmt::format("\n[[vary]]\nkey = \"{}\"\nvalues = \"{}\"\n", axis.key, axis.formatValues());
  return text;
}

SweepSpec parseSweepSpec(std::string_view text, const std::string& source) {
  const toml::table table = parseToml(text, source);
  checkFormatVersion(table["format"].value_or<std::int64_t>(kFormatVersion), source);
  return prefixErrorsWithSource(source, [&] { return parseTable(table); });
}

}  // namespace tourlab
