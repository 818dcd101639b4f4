#include "core/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include "core/support/error.h"

namespace tourlab {
namespace {

template <class Consumer>
void inflateChunks(std::string_view bytes, const Consumer& consume) {
  constexpr int kGzipWindowBits = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::array<char, 1 << 16> buffer{};
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError("is a corrupt gzip file: {}", stream.msg != nullptr ? stream.msg : "it is truncated");
    consume(std::string_view(buffer.data(), buffer.size() - stream.avail_out));
    if (status != Z_STREAM_END) continue;
    // Only zero padding or another member may follow.
    if (bytes.find_first_not_of('\0', bytes.size() - stream.avail_in) == std::string_view::npos) return;
    inflateReset(&stream);
  }
}

}  // namespace

std::string decompressGzip(std::string_view bytes, std::size_t maxBytes) {
  // The size in the gzip trailer is modulo 2^32 and covers one member, so a first pass measures it.
  std::size_t byteCount = 0;
  inflateChunks(bytes, [&](std::string_view chunk) {
    byteCount += chunk.size();
    if (byteCount > maxBytes) throw InputError("exceeds the limit of {} bytes after decompression", maxBytes);
  });
  std::string content;
  content.reserve(byteCount);
  inflateChunks(bytes, [&](std::string_view chunk) { content += chunk; });
  return content;
}

}  // namespace tourlab
