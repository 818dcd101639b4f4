#include "ui/figures/registry.h"

#include <algorithm>
#include <stdexcept>

namespace tourlab::ui {

// Declares `function`, which another file of this directory defines, and adds its definition to `figures`.
#define TOURLAB_REGISTER_FIGURE(Input, function) \
  extern FigureDefinition<Input> function();     \
  figures.emplace_back(function())

// Help texts, menus and exports list the figures in this order. A function that declares others at block
// scope cannot be in an unnamed namespace.
static std::vector<RegisteredFigure> registerFigures() {
  std::vector<RegisteredFigure> figures;
  TOURLAB_REGISTER_FIGURE(CurvesInput, defineCurvesFigure);
  TOURLAB_REGISTER_FIGURE(RunInput, defineRewardFigure);
  TOURLAB_REGISTER_FIGURE(RunInput, defineValidationToursFigure);
  TOURLAB_REGISTER_FIGURE(RunInput, defineNetworkFigure);
  TOURLAB_REGISTER_FIGURE(ToursInput, defineTourFigure);
  TOURLAB_REGISTER_FIGURE(ComparisonInput, defineGapsFigure);
  TOURLAB_REGISTER_FIGURE(ComparisonInput, defineScatterFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineStepFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineStepStripFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineHeadsFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineLayersFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineStepMapFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineEncoderMapFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineComponentsFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineRegretFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineEntropyFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineCriticFigure);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineBuildingAnimation);
  TOURLAB_REGISTER_FIGURE(TraceInput, defineProgressAnimation);
  TOURLAB_REGISTER_FIGURE(AnalysisInput, defineAnalysisFigure);
  TOURLAB_REGISTER_FIGURE(SweepInput, defineHeatMapFigure);
  TOURLAB_REGISTER_FIGURE(SweepInput, defineEffectsFigure);
  TOURLAB_REGISTER_FIGURE(SweepInput, defineParallelFigure);
  TOURLAB_REGISTER_FIGURE(SweepInput, defineTimeFigure);
  TOURLAB_REGISTER_FIGURE(SweepInput, defineGeneralisationFigure);
  return figures;
}

std::span<const RegisteredFigure> getRegisteredFigures() {
  static const std::vector<RegisteredFigure> figures = registerFigures();
  return figures;
}

const RegisteredFigure& getRegisteredFigure(std::string_view kind) {
  const std::span<const RegisteredFigure> figures = getRegisteredFigures();
  const auto found = std::ranges::find(figures, kind, &RegisteredFigure::kind);
  if (found == figures.end()) throw std::out_of_range(fmt::format("no figure has the kind {}", kind));
  return *found;
}

bool RegisteredFigure::isAvailable(const FigureInput& input) const {
  const auto check = [&]<class Input>(const FigureDefinition<Input>& definition) {
    const Input* typedInput = std::get_if<Input>(&input);
    return typedInput != nullptr &&
           (!definition.getUnavailableReason || definition.getUnavailableReason(*typedInput).empty());
  };
  return std::visit(check, definition_);
}

std::vector<ExportVariant> RegisteredFigure::listExportVariants(const FigureInput& input,
                                                                const ExecutionContext& context) const {
  if (isAnimation || !isAvailable(input)) return {};
  const auto list = [&]<class Input>(const FigureDefinition<Input>& definition) {
    return definition.listExportVariants ? definition.listExportVariants(std::get<Input>(input), context)
                                         : std::vector<ExportVariant>{{kind}};
  };
  return std::visit(list, definition_);
}

FigureFactory RegisteredFigure::build(const FigureInput& input, const FigureOptions& values,
                                      const QString& fileStem, const ExecutionContext& context) const {
  const auto buildFactory = [&]<class Input>(const FigureDefinition<Input>& definition) {
    const auto& typedInput = std::get<Input>(input);
    if (!isAvailable(input)) throw InputError("{}", definition.getUnavailableReason(typedInput));
    return definition.build(typedInput, values, context);
  };
  return [makeFigure = std::visit(buildFactory, definition_), fileStem,
          source = FigureSource{kind, listInputDirectories(input), values.values}] {
    Figure figure = makeFigure();
    figure.name = fileStem;
    figure.source = source;
    return figure;
  };
}

}  // namespace tourlab::ui
