#include "ui/graphics/encoding.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/support/names.h"
#include "core/support/staging_directory.h"
#include "core/support/version.h"
#include "ui/graphics/gif.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

void paintOnDevice(QPaintDevice& device, const RenderedFigure& rendered, double dpi) {
  QPainter painter(&device);
  const double scale = dpi * rendered.inches.width() / rendered.drawing.size.width();
  painter.scale(scale, scale);
  painter.fillRect(QRectF({}, rendered.drawing.size + QSizeF(2, 2)), Qt::white);
  rendered.drawing.replay(painter);
}

QByteArray encodePdf(const RenderedFigure& rendered) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&buffer);
  pdf.setTitle(rendered.title.simplified());
  pdf.setCreator(QString("TourLab ") + getVersion());
  pdf.setPageSize(QPageSize(rendered.inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paintOnDevice(pdf, rendered, pdf.resolution());
  return buffer.data();
}

QByteArray encodeSvg(const RenderedFigure& rendered) {
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(kPointsPerInch);
  svg.setSize((rendered.inches * kPointsPerInch).toSize());
  svg.setViewBox(QRectF({}, rendered.inches * kPointsPerInch));
  svg.setTitle("TourLab");  // Qt 6.4 does not escape it
  svg.setDescription(QString("TourLab ") + getVersion());
  paintOnDevice(svg, rendered, kPointsPerInch);
  // A reader without the font should not fall back on one with serifs.
  static const QRegularExpression family(R"re(font-family="([^"]*)")re");
  return QString::fromUtf8(buffer.data()).replace(family, R"(font-family="\1, sans-serif")").toUtf8();
}

std::vector<std::string> listFrameFiles(const std::filesystem::path& directory) {
  static const QRegularExpression pattern(R"(^frame-\d{3}\.png$)");
  std::vector<std::string> names;
  std::error_code ignoredError;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(directory, ignoredError)) {
    if (pattern.match(toQString(file.filename().string())).hasMatch())
      names.push_back(file.filename().string());
  }
  return names;
}

void writeFrames(const Figure& figure, const FigureStyle& style, const std::filesystem::path& path,
                 const ExecutionContext& context) {
  const StagingDirectory staging(path);
  forEachInParallel(figure.frameCount, context, [&](std::size_t frame) {
    const auto encodeFrame = [&](const ExecutionContext&) {
      return encodeFigure(renderFigure(figure, style, static_cast<int>(frame)), FigureFormat::Png, style.dpi);
    };
    staging.write(fmt::format("frame-{:03}.png", frame + 1), encodeFrame, context);
  });
  staging.commit(listFrameFiles(path));
}

}  // namespace

FigureFormat selectFigureFormat(const std::filesystem::path& path, bool isAnimation) {
  const std::string extension = toLowerCase(path.extension().string());
  if (isAnimation && extension.empty()) return FigureFormat::Frames;
  const EnumNames names(kFigureFormatNames);
  for (const std::string_view name : isAnimation ? names.last(2) : names.first(4)) {
    if (extension == fmt::format(".{}", name)) return parseName<FigureFormat>(names, name, {});
  }
  throw InputError(
      "{}: {}", path.string(),
      isAnimation ? "expected the extension .gif or .csv for an animation, or none for a directory of frames"
                  : "expected the extension .pdf, .svg, .png or .csv");
}

QImage rasterise(const RenderedFigure& rendered, double dpi) {
  constexpr double kMaxPixels = 1e8;
  const QSizeF size = rendered.inches * dpi;
  if (size.width() * size.height() > kMaxPixels)
    throw InputError(
        "an image of {:.0f} × {:.0f} pixels at {:g} dpi exceeds 100 megapixels; lower its resolution",
        size.width(), size.height(), dpi);
  QImage image(size.toSize(), QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  image.fill(Qt::white);
  paintOnDevice(image, rendered, dpi);
  constexpr double kMetresPerInch = 0.0254;
  image.setDotsPerMeterX(qRound(dpi / kMetresPerInch));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

std::string encodeFigure(const RenderedFigure& rendered, FigureFormat format, int dpi) {
  if (format == FigureFormat::Pdf) return encodePdf(rendered).toStdString();
  if (format == FigureFormat::Svg) return encodeSvg(rendered).toStdString();
  constexpr int kPngQuality = 70;  // selects a low, fast compression level
  QBuffer png;
  if (!rasterise(rendered, dpi).save(&png, "PNG", kPngQuality)) throw std::bad_alloc();
  return png.data().toStdString();
}

FileWriter makeFigureWriter(const Figure& figure, const FigureStyle& style, FigureFormat format) {
  if (format == FigureFormat::Frames) return std::bind_front(writeFrames, figure, style);
  Figure::CsvProducer content = figure.makeCsv;
  if (format == FigureFormat::Gif) {
    content = [figure, style](const ExecutionContext& context) {
      return encodeGif(
          figure.frameCount,
          [&](int frame) { return rasterise(renderFigure(figure, style, frame), style.dpi); }, context);
    };
  } else if (format != FigureFormat::Csv) {
    content = [rendered = renderFigure(figure, style), format, dpi = style.dpi](const ExecutionContext&) {
      return encodeFigure(rendered, format, dpi);
    };
  }
  return [content](const std::filesystem::path& path, const ExecutionContext& context) {
    streamFileAtomically(path, content, context);
  };
}

}  // namespace tourlab::ui
