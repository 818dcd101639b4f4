#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ui/figures/figure_options.h"
#include "ui/graphics/figure.h"

/// A figure's style as options of `tourlab figure`. The flags, the saved styles and the export dialog all use
/// this form.
namespace tourlab::ui {

/// Names, such as "--size", with their values. A later one overrides an earlier one.
using StyleOptions = std::vector<std::pair<std::string, std::string>>;

std::span<const FigureOption> listStyleOptions();

/// Throws InputError, naming the option, for an unknown option or an invalid value. It skips the options of
/// parts that `figure` lacks.
FigureStyle parseStyleOptions(const StyleOptions& options, const Figure& figure);
/// A message for each option that refers to a part that `figure` lacks.
std::vector<std::string> describeUnusedOptions(const StyleOptions& options, const Figure& figure);

/// The size, and the options in which `style` differs from that size's default.
StyleOptions formatStyleOptions(const FigureStyle& style, const Figure& figure);

}  // namespace tourlab::ui
