#pragma once

#include <QImage>
#include <filesystem>

#include "ui/graphics/figure.h"

/// Encodes rendered figures as files. These functions are thread-safe.
namespace tourlab::ui {

enum class FigureFormat : std::uint8_t { Pdf, Svg, Png, Csv, Gif, Frames };
/// The files' extensions. Numbered frames go into a directory.
inline constexpr auto kFigureFormatNames =
    std::to_array<std::string_view>({"pdf", "svg", "png", "csv", "gif"});

/// By the path's extension. Throws InputError, naming the choices, if the format does not apply to the
/// figure.
FigureFormat selectFigureFormat(const std::filesystem::path& path, bool isAnimation);

/// Throws InputError past 100 megapixels.
QImage rasterise(const RenderedFigure& rendered, double dpi);
/// For PDF, SVG or PNG.
std::string encodeFigure(const RenderedFigure& rendered, FigureFormat format, int dpi);

/// Returns a function that saves the figure and may run on any thread. The file or directory is written
/// atomically. Must be called on the GUI thread.
using FileWriter = std::function<void(const std::filesystem::path&, const ExecutionContext&)>;
FileWriter makeFigureWriter(const Figure& figure, const FigureStyle& style, FigureFormat format);

}  // namespace tourlab::ui
