#include "ui/graphics/gif.h"

#include <gif_lib.h>
#include <libimagequant.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

namespace tourlab::ui {
namespace {

constexpr int kPaletteSize = 256;

struct Frame {
  QSize size;
  std::array<GifColorType, kPaletteSize> colours{};
  std::vector<GifPixelType> pixels = {};
};

void checkGifResult(bool succeeded) {
  if (!succeeded) throw std::runtime_error("the GIF could not be encoded");
}

Frame quantiseImage(QImage image) {
  constexpr int kQuantiserSpeed = 8;
  image.convertTo(QImage::Format_RGBA8888);
  const std::unique_ptr<liq_attr, void (*)(liq_attr*)> options(liq_attr_create(), liq_attr_destroy);
  liq_set_speed(options.get(), kQuantiserSpeed);
  const std::unique_ptr<liq_image, void (*)(liq_image*)> source(
      liq_image_create_rgba(options.get(), image.constBits(), image.width(), image.height(), 0),
      liq_image_destroy);
  // A fixed white keeps the background from flickering between the frames' palettes.
  checkGifResult(source && liq_image_add_fixed_color(source.get(), {255, 255, 255, 255}) == LIQ_OK);
  const std::unique_ptr<liq_result, void (*)(liq_result*)> result(
      liq_quantize_image(options.get(), source.get()), liq_result_destroy);
  checkGifResult(result != nullptr);
  liq_set_dithering_level(result.get(), 0);
  Frame frame{image.size()};
  frame.pixels.resize(static_cast<std::size_t>(image.width()) * image.height());
  checkGifResult(liq_write_remapped_image(result.get(), source.get(), frame.pixels.data(),
                                          frame.pixels.size()) == LIQ_OK);
  const liq_palette& palette = *liq_get_palette(result.get());
  for (unsigned i = 0; i < palette.count; ++i)
    frame.colours.at(i) = {palette.entries[i].r, palette.entries[i].g, palette.entries[i].b};
  return frame;
}

int appendBytes(GifFileType* file, const GifByteType* bytes, int count) {
  static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

void writeHeader(GifFileType* file, QSize size) {
  constexpr std::string_view kLoopBlock = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kLoopForever{1, 0, 0};
  EGifSetGifVersion(file, true);
  checkGifResult(EGifPutScreenDesc(file, size.width(), size.height(), 8, 0, nullptr) == GIF_OK &&
                 EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
                 EGifPutExtensionBlock(file, kLoopBlock.size(), kLoopBlock.data()) == GIF_OK &&
                 EGifPutExtensionBlock(file, kLoopForever.size(), kLoopForever.data()) == GIF_OK &&
                 EGifPutExtensionTrailer(file) == GIF_OK);
}

void writeFrame(GifFileType* file, Frame& frame, int centiseconds) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  const ColorMapObject colours{kPaletteSize, 8, false, frame.colours.data()};
  checkGifResult(
      EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()) == GIF_OK &&
      EGifPutImageDesc(file, 0, 0, frame.size.width(), frame.size.height(), false, &colours) == GIF_OK &&
      EGifPutLine(file, frame.pixels.data(), static_cast<int>(frame.pixels.size())) == GIF_OK);
}

}  // namespace

std::string encodeGif(int frameCount, const std::function<QImage(int)>& renderFrame,
                      const ExecutionContext& context) {
  constexpr int kLastFrameCentiseconds = 200;
  const int centiseconds = std::clamp(1500 / frameCount, 6, 70);
  std::string bytes;
  const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&bytes, appendBytes, nullptr));
  checkGifResult(file != nullptr);
  // Frames are encoded in batches, so that memory does not grow with the frame count.
  const int batchSize = 2 * context.getThreadCount();
  for (int first = 0; first < frameCount; first += batchSize) {
    std::vector<Frame> batchFrames(std::min(batchSize, frameCount - first));
    forEachInParallel(
        batchFrames.size(), {context.requestedThreadCount, context.stopToken},
        [&](std::size_t i) { batchFrames[i] = quantiseImage(renderFrame(first + static_cast<int>(i))); });
    if (first == 0) writeHeader(file.get(), batchFrames.front().size);
    for (int number = first; Frame& frame : batchFrames)
      writeFrame(file.get(), frame, ++number == frameCount ? kLastFrameCentiseconds : centiseconds);
    context.reportProgress(static_cast<double>(first) / frameCount);
  }
  file.reset();
  return bytes;
}

}  // namespace tourlab::ui
