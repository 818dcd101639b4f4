#include "app/input_options.h"

#include <sstream>

#include "app/terminal.h"
#include "core/formats/suite.h"
#include "core/neural/requirements.h"
#include "core/support/names.h"

namespace tourlab::app {
namespace {

ReadOptions parseReadOptions(const Arguments& arguments) {
  ReadOptions options;
  if (arguments.has("--coordinates")) {
    options.coordinateSystem = parseName<CoordinateSystem>(
        kCoordinateSystemNames, arguments.getString("--coordinates"), "--coordinates");
  }
  if (!arguments.has("--coordinate-columns")) return options;
  const std::string text = arguments.getString("--coordinate-columns");
  std::istringstream stream(text + ',');
  for (std::string column; std::getline(stream, column, ',');)
    options.coordinateColumns.emplace_back(trimWhitespace(column));
  const auto& columns = options.coordinateColumns;
  if (columns.size() > 3 || std::ranges::count(columns, "") > 0) {
    throw InputError("--coordinate-columns: expected 1 to 3 headings or indices separated by commas, got {}",
                     quoteForMessage(text));
  }
  return options;
}

}  // namespace

void addInputOptions(Arguments& command) {
  command.addPositionalList("INPUT",
                            "Files or directories: TSPLIB files, tables or spreadsheets, map files, distance "
                            "matrices or test sets");
  for (const std::string_view name : kDistributionNames) {
    command.addOption(formatFlag(name), "N",
                      fmt::format("Instead of a file, generate {} instances of N cities", name), "INPUT");
  }
  command
      .addOption("--count", "K", "How many instances to generate (1), or how many of a file's to use (all)",
                 "INPUT")
      .addOption("--seed", "S", "The generator's seed (1234, the field's standard test set)", "INPUT")
      .addOption("--coordinates", "SYSTEM",
                 fmt::format("What unlabelled coordinates mean: {}", fmt::join(kCoordinateSystemNames, ", ")),
                 "INPUT")
      .addOption("--coordinate-columns", "A,B[,C]",
                 "A table's coordinate columns, by heading or 1-based index, in the order of --coordinates",
                 "INPUT");
}

Dataset loadInput(const Arguments& arguments) {
  std::vector<Distribution> generators;
  for (std::size_t i = 0; i < kDistributionNames.size(); ++i) {
    if (arguments.has(formatFlag(kDistributionNames[i]))) generators.push_back(static_cast<Distribution>(i));
  }
  if (generators.size() + (arguments.has("INPUT") ? 1 : 0) != 1) {
    throw InputError("give one input: a file, or a generator such as --uniform 20");
  }
  if (!generators.empty()) {
    arguments.rejectOptions({"--coordinates", "--coordinate-columns"},
                            "applies to a file, not to a generator");
    const std::string name(getEnumName(kDistributionNames, generators.front()));
    return {name,
            generateTestSet({generators.front(), arguments.getInteger(formatFlag(name), 0, 1, kMaxCities),
                             arguments.getInteger("--count", 1, 1, kMaxInstances),
                             arguments.getInteger("--seed", 1234, 0, kMaxSeed)})};
  }
  arguments.rejectOptions({"--seed"},
                          "seeds a generator, not a file; for random decoding, use --decode-seed");
  const std::vector<std::string> names = arguments.getAll("INPUT");
  ProgressDisplay progress("read");
  Dataset dataset =
      readSuite(std::vector<std::filesystem::path>(names.begin(), names.end()), parseReadOptions(arguments),
                {0, getInterruptToken(), [&](double fraction) { progress.showProgress(fraction); }});
  progress.clear();
  const std::int64_t available = std::ssize(dataset.instances);
  dataset.instances.resize(arguments.getInteger("--count", available, 1, available));
  for (const std::string& warning : dataset.warnings)
    printNote(fmt::format("warning: {}", replaceControlCharacters(warning)));
  return dataset;
}

void checkModelInput(const Model& model, const Dataset& dataset, const Arguments& arguments) {
  prefixErrorsWithSource(arguments.has("INPUT") ? fmt::to_string(fmt::join(arguments.getAll("INPUT"), ", "))
                                                : formatFlag(dataset.name),
                         [&] {
                           for (const Instance& instance : dataset.instances)
                             checkPolicyInput(model.getConfig().model, instance);
                         });
}

void addInstanceOption(Arguments& command) {
  command.addOption("--instance", "I", "The 0-based index or the name of an instance in a set (0)");
}

Dataset selectInstance(const Arguments& arguments, Dataset dataset) {
  const std::string name = arguments.has("--instance") ? arguments.getString("--instance") : "0";
  const auto named = std::ranges::find(dataset.instances, name, &Instance::sourceName);
  const bool isIndex = parseReal(name).has_value();
  if (!isIndex && named == dataset.instances.end())
    throw InputError("--instance: {} is neither an integer nor the name of an instance",
                     quoteForMessage(name));
  Instance instance = std::move(
      isIndex ? dataset.instances[arguments.getInteger("--instance", 0, 0, std::ssize(dataset.instances) - 1)]
              : *named);
  dataset.instances.clear();
  dataset.instances.push_back(std::move(instance));
  return dataset;
}

}  // namespace tourlab::app
