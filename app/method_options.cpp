#include "app/method_options.h"

#include "app/input_options.h"
#include "app/terminal.h"
#include "core/config/presets.h"
#include "core/evaluation/instance_tables.h"
#include "core/formats/tour_set.h"
#include "core/neural/ablation.h"
#include "core/neural/requirements.h"
#include "core/run/policy_methods.h"
#include "core/support/names.h"

namespace tourlab::app {
namespace {

// One element for each --decode.
std::vector<DecodeOptions> parseDecodeOptions(const Arguments& arguments) {
  std::vector<DecodeMode> modes;
  for (const std::string& name : arguments.getAll("--decode"))
    modes.push_back(parseName<DecodeMode>(kDecodeModeNames, name, "--decode"));
  if (modes.empty()) modes.push_back(DecodeMode::Greedy);
  const auto requireMode = [&](DecodeMode mode, const std::vector<std::string>& optionNames) {
    if (std::ranges::count(modes, mode) == 0)
      arguments.rejectOptions(optionNames,
                              fmt::format("needs --decode {}", getEnumName(kDecodeModeNames, mode)));
  };
  requireMode(DecodeMode::EpsilonGreedy, {"--epsilon"});
  requireMode(DecodeMode::Sample, {"--samples", "--temperature"});
  requireMode(DecodeMode::Beam, {"--beam-width"});
  requireMode(DecodeMode::Reconstruct, {"--iterations"});

  DecodeOptions options;
  if (arguments.has("--device"))
    options.device = makeConfig({{"device", arguments.getString("--device")}}).runtime.device;
  checkDevice(options.device);
  options.augment = arguments.has("--augment");
  options.beamWidth = static_cast<int>(arguments.getInteger("--beam-width", options.beamWidth, 1, 10'000));
  options.iterationCount =
      static_cast<int>(arguments.getInteger("--iterations", options.iterationCount, 0, 1'000'000));
  options.epsilon = arguments.getReal("--epsilon", options.epsilon, 0, 1);
  options.samples = static_cast<int>(arguments.getInteger("--samples", options.samples, 1, 1'000'000));
  options.temperature = arguments.getReal("--temperature", options.temperature, 1e-3, 1e3);
  options.seed = arguments.getInteger("--decode-seed", static_cast<std::int64_t>(options.seed), 0, kMaxSeed);
  std::vector<DecodeOptions> decodings(modes.size(), options);
  for (std::size_t i = 0; i < modes.size(); ++i) decodings[i].mode = modes[i];
  return decodings;
}

}  // namespace

ComparisonOptions parseReferenceOption(const Arguments& arguments, ReferenceSource defaultSource) {
  if (!arguments.has("--reference")) return {defaultSource};
  const std::string value = arguments.getString("--reference");
  if (value == "lk") return {ReferenceSource::Lk};
  if (value == "exact") return {ReferenceSource::Exact};
  if (value == "none") return {ReferenceSource::None};
  return {ReferenceSource::File, value};
}

void addAblateOption(Arguments& command) {
  command.addOption("--ablate", "C[,C]...",
                    "Disable these components of the model, such as encoder2, encoder2.3, decoder.1, "
                    "glimpse1, layer4 or lstm");
}

NamedModel applyAblateOption(const Arguments& arguments, NamedModel model) {
  if (!arguments.has("--ablate")) return model;
  const std::vector<std::string> components = prefixErrorsWithSource("--ablate", [&] {
    return parseComponents(model.model.getConfig().model,
                           fmt::to_string(fmt::join(arguments.getAll("--ablate"), ",")));
  });
  return {formatAblatedName(model.name, components), disableComponents(model.model, components),
          model.source};
}

void addToursOption(Arguments& command) {
  command.addOption("--tours", "NAME=PATH",
                    "Another method's tours: a CSV with the columns tour and instance or name, a NumPy "
                    "array, or a directory of .tour files");
}

std::vector<Method> loadImportedTours(const Arguments& arguments, const Dataset& dataset) {
  std::vector<Method> methods;
  for (const std::string& value : arguments.getAll("--tours")) {
    const std::size_t separator = value.find('=');
    if (separator == std::string::npos || separator == 0 || separator + 1 == value.size())
      throw InputError("--tours: expected NAME=PATH, got {}", quoteForMessage(value));
    methods.emplace_back(ImportedTours{value.substr(0, separator),
                                       readTourSet(value.substr(separator + 1), dataset.instances)});
  }
  return methods;
}

std::string formatModelHelp() {
  return fmt::format(
      "A run directory (its best checkpoint, else its last), a checkpoint, or one of {}; add -untrained to "
      "such a name for its initial weights",
      fmt::join(getBundledModelNames(), ", "));
}

void addMethodOptions(Arguments& command) {
  const DecodeOptions defaults;
  const std::string group = "DECODING";
  command.addOption("--solver", "S", fmt::format("A classical solver: {}", fmt::join(kSolverNames, ", ")))
      .addOption("--seconds", "T", "A solver's time limit for each instance (none)")
      .addOption("--model", "M", formatModelHelp())
      .addOption("--decode", "D",
                 fmt::format("The decoding mode: {} (greedy)", fmt::join(kDecodeModeNames, ", ")), group)
      .addOption("--epsilon", "E",
                 fmt::format("The probability of a random city in epsilon-greedy ({})", defaults.epsilon),
                 group)
      .addOption("--samples", "K",
                 fmt::format("The number of tours that sample draws ({})", defaults.samples), group)
      .addOption("--temperature", "T",
                 fmt::format("Divides the logits for sample ({})", defaults.temperature), group)
      .addOption("--beam-width", "K",
                 fmt::format("The number of partial tours that beam keeps ({})", defaults.beamWidth), group)
      .addOption("--iterations", "N",
                 fmt::format("The number of times that reconstruct decodes the segments of the tour ({})",
                             defaults.iterationCount),
                 group)
      .addOption("--device", "D", "The device that runs a model: cpu or cuda (cpu)", group)
      .addFlag("--augment", "Also decode the square's eight symmetries, and keep the shortest tour")
      .addFlag("--polish", "Improve the model's tour by local search")
      .addOption("--decode-seed", "S", fmt::format("The seed of random decoding ({})", defaults.seed), group)
      .addOption("--reference", "R", "The reference lengths: lk, exact, none, or a CSV of instance,length")
      .addOption("--threads", "N", "The number of threads (one for each core)");
  addAblateOption(command);
}

std::vector<Method> loadMethods(const Arguments& arguments) {
  if (!arguments.has("--model"))
    arguments.rejectOptions({"--decode", "--decode-seed", "--device", "--augment", "--polish", "--ablate"},
                            "needs --model");
  if (!arguments.has("--solver")) arguments.rejectOptions({"--seconds"}, "needs --solver");
  const std::vector<DecodeOptions> decodings = parseDecodeOptions(arguments);
  std::vector<Method> methods;
  for (const std::string& name : arguments.getAll("--solver")) {
    methods.emplace_back(SolverMethod{parseName<Solver>(kSolverNames, name, "--solver"),
                                      arguments.getReal("--seconds", 0, 0, 1e9)});
  }
  for (const std::string& argument : arguments.getAll("--model")) {
    const ModelSource source = ModelSource::parse(argument);
    const std::vector<Method> modelMethods = makePolicyMethods(
        source, applyAblateOption(arguments, source.load()), decodings, arguments.has("--polish"));
    methods.insert(methods.end(), modelMethods.begin(), modelMethods.end());
  }
  return methods;
}

Comparison runComparison(const Arguments& arguments, const Dataset& dataset,
                         const std::vector<Method>& methods, ReferenceSource defaultSource) {
  if (methods.empty()) throw InputError("give a --solver or --model for each method");
  ProgressDisplay progress("solve");
  const ExecutionContext context{static_cast<int>(arguments.getInteger("--threads", 0, 0, 1024)),
                                 getInterruptToken(),
                                 [&progress](double fraction) { progress.showProgress(fraction); }};
  Comparison comparison = tourlab::runComparison(methods, dataset.instances,
                                                 parseReferenceOption(arguments, defaultSource), context);
  progress.clear();
  std::ranges::for_each(describeUnsolvedInstances(comparison), printNote);
  return comparison;
}

}  // namespace tourlab::app
