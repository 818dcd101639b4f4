#include "core/config/config_file.h"

#include <algorithm>
#include <array>
#include <set>

#include <iomanip>
#include <sstream>
#include "core/config/parameters.h"
#include "core/formats/toml.h"

namespace tourlab {
namespace {

constexpr std::string_view kEditsKey = "edits";
constexpr std::string_view kAfterStepKey = "after-step";
constexpr std::string_view kEditCountKey = "edit-count";

// The parameters that a complete file may lack, each with the first format that always stores it. A new
// parameter needs an entry here, with a format above the current one, so that stored runs still open.
constexpr auto kFirstFormatByKey = std::to_array<std::pair<std::string_view, int>>({
    {"least-cities", 2},     {"normalisation", 2}, {"glimpse-keeps-state", 2}, {"decoder-feed-forward", 2},
    {"local-view", 2},       {"taught-share", 2},  {"teacher-kicks", 2},       {"loss", 2},
    {"preference-scale", 2}, {"optimiser", 2},     {"muon-rate", 2},           {"architecture", 3},
    {"step-layers", 3},      {"near-cities", 3},   {"label-cities", 3},        {"label-kicks", 3},
    {"label-reuse", 3},      {"train-data", 4},    {"validation-data", 4},     {"test-data", 4},
    {"graph-context", 4},    {"learned-start", 4}, {"input-scaling", 4},       {"decoder-bias", 4},
    {"tensorboard", 4},
});

std::string formatTomlValue(const toml::node& node, std::string_view key) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return fmt::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  throw InputError("{}: the value must be a number, a string or a boolean", key);
}

template <class Read>
void prefixErrorsWithLine(const std::string& source, const toml::node& node, const Read& read) {
  prefixErrorsWithSource(fmt::format("{}: line {}", source, node.source().begin.line), read);
}

// One `[[edits]]` table.
struct EditTable {
  const toml::node* node;
  std::int64_t afterStep = -1;
  Settings changes = {};
};

EditTable parseEditTable(const toml::node& node) {
  EditTable edits{&node};
  for (const auto& [name, value] : *node.as_table()) {
    // edits.csv spells it with an underscore.
    if (const std::string key = toLowerCase(name.str()); key == kAfterStepKey || key == "after_step") {
      edits.afterStep = parseInteger(formatTomlValue(value, key)).value_or(-1);
    } else {
      edits.changes.emplace_back(name.str(), formatTomlValue(value, name.str()));
    }
  }
  if (edits.afterStep < 0)
    throw InputError("{}: each [[edits]] table needs this key, with an integer from 0", kAfterStepKey);
  return edits;
}

void collectSettings(const toml::table& table, const std::string& source, Settings& settings,
                     std::vector<EditTable>& edits) {
  for (const auto& [name, node] : table) {
    const std::string key = toLowerCase(name.str());
    if (const auto* nestedTable = node.as_table()) {
      collectSettings(*nestedTable, source, settings, edits);
    } else if (key == kEditsKey && node.is_array_of_tables()) {
      for (const toml::node& element : *node.as_array())
        prefixErrorsWithLine(source, element, [&] { edits.push_back(parseEditTable(element)); });
    } else if (key != "format" && key != kEditCountKey) {
      const toml::node& value = node;
      prefixErrorsWithLine(source, node, [&] {
        settings.emplace_back(key, formatTomlValue(value, key));
        makeConfig({settings.back()});  // validates the setting here, so that an error names its line
      });
    }
  }
}

std::string formatTomlLine(const Parameter& parameter, const Config& config) {
  if (parameter.isPath()) {
    const auto& [path, hash] = parameter.field.getSource(config);
    std::ostringstream line;
    line << parameter.key << " = " << std::quoted(path) << '\n';
    if (!hash.empty()) line << parameter.key << kHashKeySuffix << " = " << std::quoted(hash) << '\n';
    return line.str();
  }
  const std::string_view quote = parameter.field.type == Parameter::Type::Choice ? "\"" : "";
  return fmt::format("{} = {}{}{}\n", parameter.key, quote, parameter.formatValue(config), quote);
}

bool isAlwaysStored(const Parameter& parameter, std::int64_t format) {
  return std::ranges::none_of(kFirstFormatByKey, [&](const auto& entry) {
    return entry.first == parameter.key && format < entry.second;
  });
}

// A parsed config file, before defaults are applied.
struct ConfigDocument {
  ConfigDocument(std::string_view toml, const std::string& source) : table(parseToml(toml, source)) {
    checkFormatVersion(table["format"].value_or<std::int64_t>(kFormatVersion), source);
    collectSettings(table, source, settings, edits);
    std::ranges::stable_sort(edits, {}, &EditTable::afterStep);
  }
  // `edits` points into `table`.
  ConfigDocument(const ConfigDocument&) = delete;
  ConfigDocument& operator=(const ConfigDocument&) = delete;

  toml::table table;
  Settings settings;
  std::vector<EditTable> edits;
};

Plan makePlan(const ConfigDocument& document, const std::string& source, const Settings& overrides) {
  Settings settings;
  // Format 1 predates these two parameters, so the current values of its preset must not apply.
  if (document.table["format"].value_or(0) == 1) settings = {{"local-view", "false"}, {"loss", "reinforce"}};
  settings.insert(settings.end(), document.settings.begin(), document.settings.end());
  Plan plan(makeConfig(settings));
  for (const EditTable& editTable : document.edits)
    prefixErrorsWithLine(source, *editTable.node,
                         [&] { plan.addEdits(editTable.afterStep, editTable.changes); });
  if (overrides.empty()) return plan;
  settings.insert(settings.end(), overrides.begin(), overrides.end());
  return plan.replaceInitialConfig(makeConfig(settings), overrides);
}

// Throws InputError if `document`, parsed from `toml`, lacks anything that `formatPlan` wrote.
void checkComplete(const ConfigDocument& document, std::string_view toml) {
  const auto makeError = [](std::string_view cause) {
    return InputError("is truncated or incomplete: {}", cause);
  };
  const auto format = document.table["format"].value_or<std::int64_t>(0);
  if (format < 1) throw makeError("the key format is missing, or is not a positive integer");
  if (!document.table.contains("preset")) throw makeError("the key preset is missing");

  std::set<const Parameter*> storedParameters;
  for (const auto& [key, value] : document.settings) {
    if (key != "preset" && key != "origin" && !key.ends_with(kHashKeySuffix))
      storedParameters.insert(&findParameter(key));
  }
  for (const Parameter& parameter : listParameters()) {
    if (isAlwaysStored(parameter, format) && !storedParameters.contains(&parameter))
      throw makeError(fmt::format("the key {} is missing", parameter.key));
  }

  std::int64_t editCount = 0;
  for (const EditTable& editTable : document.edits) {
    if (editTable.changes.empty())
      throw makeError(fmt::format("the [[edits]] table after step {} is empty", editTable.afterStep));
    editCount += std::ssize(editTable.changes);
  }
  if (const auto expected = document.table[kEditCountKey].value_or<std::int64_t>(0); editCount < expected)
    throw makeError(fmt::format("{} is {}, but the file has {}", kEditCountKey, expected, editCount));
  // A number that has lost its last digits is still valid TOML.
  if (editCount > 0 && !toml.ends_with('\n')) throw makeError("the last edit does not end with a line break");
}

}  // namespace

void checkFormatVersion(std::int64_t format, const std::string& source) {
  if (format > kFormatVersion) {
    throw InputError("{}: has format {}, from a newer TourLab; this version reads formats up to {}", source,
                     format, kFormatVersion);
  }
}

std::string formatPlan(const Plan& plan) {
  const Config& start = plan.getInitialConfig();
  std::string toml = fmt::format("format = {}\npreset = \"{}\"\n", kFormatVersion, start.preset);
  if (start.weightInitialisation != WeightInitialisation::Seed)
    toml +=
        fmt::format("origin = \"{}\"\n", getEnumName(kWeightInitialisationNames, start.weightInitialisation));
  if (!plan.getEdits().empty()) toml += fmt::format("{} = {}\n", kEditCountKey, plan.getEdits().size());
  std::string_view heading;
  for (const Parameter& parameter : listParameters()) {
    if (parameter.heading != heading) toml += fmt::format("\n# {}\n", heading = parameter.heading);
    toml += formatTomlLine(parameter, start);
  }
  std::int64_t step = -1;
  for (const Edit& edit : plan.getEdits()) {
    if (edit.afterStep != step)
      toml += fmt::format("\n[[{}]]\n{} = {}\n", kEditsKey, kAfterStepKey, step = edit.afterStep);
    toml += formatTomlLine(*edit.parameter, plan.getConfigAt(step + 1));
  }
  return toml;
}

Plan parsePlan(std::string_view toml, const std::string& source, const Settings& overrides) {
  return makePlan(ConfigDocument(toml, source), source, overrides);
}

Plan parseStoredPlan(std::string_view toml, const std::string& source) {
  const ConfigDocument document(toml, source);
  prefixErrorsWithSource(source, [&] { checkComplete(document, toml); });
  Plan plan = makePlan(document, source, {});
  prefixErrorsWithSource(source, [&] { plan.checkEachConfig(checkConfig); });
  return plan;
}

}  // namespace tourlab
