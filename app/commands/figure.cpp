// `tourlab figure`: a subcommand for each registered figure. This file only loads each type of input.

#include "app/analysis_options.h"
#include "app/commands/commands.h"
#include "app/commands/figure_options.h"
#include "app/input_options.h"
#include "app/method_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/run/model_source.h"
#include "ui/figures/headless.h"
#include "ui/figures/registry.h"
#include "ui/graphics/encoding.h"
#include "ui/graphics/text_format.h"

namespace tourlab::app {
namespace {

using InputLoader = ui::FigureInput (*)(const Arguments&, const ExecutionContext&);

Dataset loadSelectedInstance(const Arguments& arguments) {
  Dataset dataset = selectInstance(arguments, loadInput(arguments));
  if (dataset.instances.front().points.empty())
    throw InputError("{}: has no coordinates to draw", dataset.name);
  return dataset;
}

std::shared_ptr<const Comparison> compareMethodsOn(const Arguments& arguments, const Dataset& dataset,
                                                   ReferenceSource defaultSource) {
  std::vector<Method> methods = loadMethods(arguments);
  std::ranges::move(loadImportedTours(arguments, dataset), std::back_inserter(methods));
  return std::make_shared<const Comparison>(runComparison(arguments, dataset, methods, defaultSource));
}

ui::FigureInput loadToursInput(const Arguments& arguments, const ExecutionContext& /*context*/) {
  const Dataset dataset = loadSelectedInstance(arguments);
  return ui::ToursInput{ui::toQString(dataset.name),
                        compareMethodsOn(arguments, dataset, ReferenceSource::AutomaticIfQuick),
                        std::make_shared<const Instance>(dataset.instances.front())};
}

ui::FigureInput loadComparisonInput(const Arguments& arguments, const ExecutionContext& /*context*/) {
  const Dataset dataset = loadInput(arguments);
  return ui::ComparisonInput{ui::toQString(dataset.name),
                             compareMethodsOn(arguments, dataset, ReferenceSource::Automatic)};
}

ui::FigureInput loadAnalysisInput(const Arguments& arguments, const ExecutionContext& /*context*/) {
  const auto dataset = std::make_shared<const Dataset>(loadInput(arguments));
  return ui::AnalysisInput{
      std::make_shared<const std::vector<AnalysisResult>>(runAnalyses(arguments, *dataset)), dataset};
}

ui::FigureInput loadTraceInput(const Arguments& arguments, const ExecutionContext& context) {
  const ModelSource source = ModelSource::parse(arguments.getString("--model"));
  const NamedModel model = applyAblateOption(arguments, source.load());
  const Dataset dataset = loadSelectedInstance(arguments);
  checkModelInput(model.model, dataset, arguments);
  const References references =
      computeReferences(dataset.instances, {ReferenceSource::AutomaticIfQuick}, context);
  ui::TraceInput input =
      ui::TraceInput::decode(model, std::make_shared<const Instance>(dataset.instances.front()),
                             references.empty() ? std::nullopt : std::optional(references.front()), context);
  if (source.getKind() == ModelSource::Kind::Run) input.run = RunDirectory::open(source.getPath());
  return input;
}

// The name of the positional argument of a figure whose input is directories; null for other figures.
const char* getDirectoryArgument(const ui::RegisteredFigure& figure) {
  if (figure.hasInputType<ui::RunInput>()) return "RUN";
  if (figure.hasInputType<ui::CurvesInput>()) return "RUNS";
  return figure.hasInputType<ui::SweepInput>() ? "SWEEP" : nullptr;
}

ui::FigureInput loadDirectories(const ui::RegisteredFigure& figure,
                                std::span<const std::filesystem::path> paths,
                                const ExecutionContext& context) {
  if (figure.hasInputType<ui::CurvesInput>()) return ui::CurvesInput::load(paths, context);
  if (paths.size() != 1) throw InputError("{} is required; see --help", getDirectoryArgument(figure));
  if (figure.hasInputType<ui::RunInput>()) return ui::RunInput::load(paths.front(), context);
  return ui::SweepInput::load(paths.front());
}

// Adds the options that select the figure's input, and returns the function that loads it; null if it is
// directories.
InputLoader addInputArguments(Arguments& command, const ui::RegisteredFigure& figure) {
  static_assert(std::variant_size_v<ui::FigureInput> == 7, "each type of input needs a case here");
  if (figure.hasInputType<ui::RunInput>()) command.addOption("RUN", "PATH", "A run directory");
  if (figure.hasInputType<ui::CurvesInput>()) command.addPositionalList("RUNS", "Run or sweep directories");
  if (figure.hasInputType<ui::SweepInput>()) command.addOption("SWEEP", "PATH", "A sweep directory");
  if (getDirectoryArgument(figure) != nullptr) return nullptr;
  if (figure.hasInputType<ui::AnalysisInput>()) {
    addAnalysisOptions(command);
    return loadAnalysisInput;
  }
  addInputOptions(command);
  if (figure.hasInputType<ui::ComparisonInput>() || figure.hasInputType<ui::ToursInput>())
    addToursOption(command);
  if (figure.hasInputType<ui::ComparisonInput>()) {
    addMethodOptions(command);
    return loadComparisonInput;
  }
  addInstanceOption(command);
  if (figure.hasInputType<ui::ToursInput>()) {
    addMethodOptions(command);
    return loadToursInput;
  }
  command.addOption("--model", "M", formatModelHelp());
  addAblateOption(command);
  return loadTraceInput;
}

void addOutputOptions(Arguments& command, bool isAnimation) {
  command.addOption("--out", "FILE",
                    isAnimation ? "A .gif file, a directory for numbered frames, or .csv for the data"
                                : "A .pdf, .svg or .png file, or .csv for the figure's data");
  addStyleOptions(command);
  command.addOption("--save-style", "FILE", "Also save the input and the style, for --style", "STYLE");
  addOverwriteFlag(command);
}

std::filesystem::path selectOutputPath(const Arguments& arguments, const ui::SavedFigure& saved,
                                       bool isAnimation) {
  const bool usesSavedPath = !arguments.has("--out") && !saved.output.empty();
  std::filesystem::path path = usesSavedPath ? saved.output.string() : arguments.getString("--out");
  if (ui::selectFigureFormat(path, isAnimation) == ui::FigureFormat::Frames) {
    checkOutputDirectory(arguments, path);
  } else if (!usesSavedPath) {
    parseOutputFile(arguments, "--out");
  } else if (std::filesystem::exists(path)) {
    requireOverwriteFlag(arguments, path);
  }
  return path;
}

// `saved` has the figure's source, and the style that the flags override.
void drawFigure(const Arguments& arguments, const ui::RegisteredFigure& figure, ui::SavedFigure saved,
                InputLoader loadFigureInput) {
  saved.output = selectOutputPath(arguments, saved, figure.isAnimation);
  if (arguments.has("--save-style")) parseOutputFile(arguments, "--save-style");
  const ui::StyleOptions flags = parseStyleFlags(arguments);
  for (const auto& [name, value] : saved.source.options) {
    if (std::ranges::count(figure.options, name, &ui::FigureOption::name) == 0)
      throw InputError("--style: the figure {} has no option {}", figure.kind, quoteForMessage(name));
  }
  ProgressDisplay progress(figure.kind);
  const ExecutionContext context{0, getInterruptToken(),
                                 [&](double fraction) { progress.showProgress(fraction); }};
  const ui::FigureInput input = loadFigureInput != nullptr
                                    ? loadFigureInput(arguments, context)
                                    : loadDirectories(figure, saved.source.inputs, context);
  const ui::Figure built = figure.build(input, {saved.source.options}, {}, context)();
  progress.clear();

  // A saved style may name a series that the data no longer has, which must not prevent the redraw.
  for (const std::string& message : ui::describeUnusedOptions(saved.style, built))
    printNote("warning: " + message);
  if (const std::vector<std::string> messages = ui::describeUnusedOptions(flags, built); !messages.empty())
    throw InputError("{}", messages.front());
  saved.style.insert(saved.style.end(), flags.begin(), flags.end());
  const ui::FigureStyle style = ui::parseStyleOptions(saved.style, built);
  ui::makeFigureWriter(built, style, ui::selectFigureFormat(saved.output, figure.isAnimation))(saved.output,
                                                                                               context);
  if (!arguments.has("--save-style")) return;
  saved.style = ui::formatStyleOptions(style, built);
  saved.write(arguments.getString("--save-style"));
}

void runFigure(const Arguments& arguments, const ui::RegisteredFigure& figure, InputLoader loadFigureInput) {
  ui::runWithoutDisplay([&] {
    ui::SavedFigure saved = readSavedFigure(arguments);
    // The style of another kind of figure supplies only its appearance.
    if (saved.source.kind != figure.kind) saved = {{figure.kind}, saved.style};
    for (const auto& [name, value] : parseFigureOptions(arguments, figure.options).values)
      saved.source.options[name] = value;
    if (const char* name = getDirectoryArgument(figure); name != nullptr && arguments.has(name)) {
      const std::vector<std::string> paths = arguments.getAll(name);
      saved.source.inputs = {paths.begin(), paths.end()};
      saved.output.clear();
    }
    drawFigure(arguments, figure, saved, loadFigureInput);
  });
}

void redrawFigure(const Arguments& arguments) {
  if (!arguments.has("--style"))
    throw InputError("give the kind of figure, or --style FILE; `tourlab figure --help` lists the kinds");
  ui::runWithoutDisplay([&] {
    const ui::SavedFigure saved = readSavedFigure(arguments);
    const std::span<const ui::RegisteredFigure> figures = ui::getRegisteredFigures();
    const auto figure = std::ranges::find(figures, saved.source.kind, &ui::RegisteredFigure::kind);
    if (figure == figures.end())
      throw InputError("--style: {} is not a kind of figure", quoteForMessage(saved.source.kind));
    if (saved.source.inputs.empty() || getDirectoryArgument(*figure) == nullptr)
      throw InputError("--style: names no run or sweep; use `tourlab figure {} INPUT ... --style FILE`",
                       figure->kind);
    drawFigure(arguments, *figure, saved, nullptr);
  });
}

void addFigureKind(Arguments& parent, const ui::RegisteredFigure& figure) {
  // The action is created before the command whose options determine the loader.
  const auto loader = std::make_shared<InputLoader>();
  Arguments& command =
      parent.addCommand(figure.kind, figure.help, [&figure, &parent, loader](const Arguments& arguments) {
        std::vector<std::string> names{"--out", "--style", "--save-style", "--overwrite"};
        for (const ui::FigureOption& option : ui::listStyleOptions()) names.push_back(option.name);
        parent.rejectOptions(names, "must follow the kind of figure");
        runFigure(arguments, figure, *loader);
      });
  *loader = addInputArguments(command, figure);
  addFigureOptions(command, figure.options);
  addOutputOptions(command, figure.isAnimation);
}

}  // namespace

void addFigureCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "figure", "Draw one figure, or draw a saved one again; it needs no display", redrawFigure);
  addOutputOptions(command, /*isAnimation=*/false);
  for (const ui::RegisteredFigure& figure : ui::getRegisteredFigures()) addFigureKind(command, figure);
}

}  // namespace tourlab::app
