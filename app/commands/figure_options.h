#pragma once

#include <filesystem>
#include <span>

#include "app/arguments.h"
#include "app/output_options.h"
#include "ui/figures/figure_options.h"
#include "ui/figures/saved_figure.h"

/// The options that `figure` and `export` share.
namespace tourlab::app {

/// --style, and a flag for each style option.
void addStyleOptions(Arguments& command);
/// These two validate the options, which needs the application's fonts. Without --style, the second is empty.
ui::StyleOptions parseStyleFlags(const Arguments& arguments);
ui::SavedFigure readSavedFigure(const Arguments& arguments);

void addFigureOptions(Arguments& command, std::span<const ui::FigureOption> options);
ui::FigureOptions parseFigureOptions(const Arguments& arguments, std::span<const ui::FigureOption> options);

/// Throws InputError if `path` exists, is not an empty directory, and --overwrite is off.
void checkOutputDirectory(const Arguments& arguments, const std::filesystem::path& path);

}  // namespace tourlab::app
