#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ui/figures/figure_inputs.h"
#include "ui/figures/figure_options.h"
#include "ui/graphics/figure.h"

/// The registry of figures, which serves the window, `tourlab figure` and `tourlab export`. To add a figure,
/// write a function that returns its FigureDefinition, and register that function in registry.cpp.
namespace tourlab::ui {

/// The last stage of building a figure. Plots are widgets, so only the GUI thread may call it.
using FigureFactory = std::function<Figure()>;

/// For a figure that needs no widget.
inline FigureFactory makeConstantFactory(Figure figure) {
  return [figure = std::move(figure)] { return figure; };
}

/// One figure of an export.
struct ExportVariant {
  std::string fileStem;
  FigureOptions options = {};
};

template <class Input>
struct FigureDefinition {
  std::string kind;  ///< the KIND of `tourlab figure KIND`
  QString label;     ///< in the window's menus and export dialog
  std::string help;
  bool isAnimation = false;  ///< exports omit animations
  std::vector<FigureOption> options = {};
  /// Returns why an input has no such figure, or an empty string. It runs on the GUI thread, so it must be
  /// fast. The window and exports omit an unavailable figure, and `tourlab figure` reports the reason.
  std::function<std::string(const Input&)> getUnavailableReason = {};
  /// By default, an export has one figure with the default options, named after `kind`.
  std::function<std::vector<ExportVariant>(const Input&, const ExecutionContext&)> listExportVariants = {};
  /// Does the slow work, on any thread. The caller sets the figure's name.
  std::function<FigureFactory(const Input&, const FigureOptions&, const ExecutionContext&)> build;
};

/// A definition for any type of input.
class RegisteredFigure {
 public:
  template <class Input>
  explicit RegisteredFigure(const FigureDefinition<Input>& definition)
      : kind(definition.kind),
        label(definition.label),
        help(definition.help),
        isAnimation(definition.isAnimation),
        options(definition.options),
        definition_(definition) {}

  template <class Input>
  bool hasInputType() const {
    return std::holds_alternative<FigureDefinition<Input>>(definition_);
  }
  /// Whether `input` has the figure's type of input, and the figure is available for it.
  bool isAvailable(const FigureInput& input) const;
  /// Empty unless the figure is available.
  std::vector<ExportVariant> listExportVariants(const FigureInput& input,
                                                const ExecutionContext& context) const;
  /// On any thread. Throws InputError if the figure is unavailable or an option is invalid.
  FigureFactory build(const FigureInput& input, const FigureOptions& values, const QString& fileStem,
                      const ExecutionContext& context) const;

  std::string kind;
  QString label;
  std::string help;
  bool isAnimation;
  std::vector<FigureOption> options;

 private:
  template <class... Inputs>
  static std::variant<FigureDefinition<Inputs>...> declareDefinitionVariant(std::variant<Inputs...>);

  decltype(declareDefinitionVariant(std::declval<FigureInput>())) definition_;
};

std::span<const RegisteredFigure> getRegisteredFigures();
/// Throws std::out_of_range for an unknown kind.
const RegisteredFigure& getRegisteredFigure(std::string_view kind);

}  // namespace tourlab::ui
