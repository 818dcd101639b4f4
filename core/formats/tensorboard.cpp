#include "core/formats/tensorboard.h"

#include <fmt/format.h>
#include <array>
#include <bit>
#include <boost/crc.hpp>

namespace tourlab {
namespace {

// The messages are those of TensorFlow's event.proto. A field starts with the byte (number << 3 | wire type).
constexpr char kWallTimeField = 0x09;
constexpr char kStepField = 0x10;
constexpr char kFileVersionField = 0x1a;
constexpr char kSummaryField = 0x2a;
constexpr char kSummaryValueField = 0x0a;
constexpr char kTagField = 0x0a;
constexpr char kSimpleValueField = 0x15;

template <class Number>
std::string encodeFixed(Number value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string encodeVarint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string encodeSizedField(char field, std::string_view content) {
  return fmt::format("{}{}{}", field, encodeVarint(content.size()), content);
}

// Appends the masked CRC-32C of the TFRecord format.
std::string appendChecksum(const std::string& bytes) {
  boost::crc_optimal<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return bytes +
         encodeFixed<std::uint32_t>(std::rotr(static_cast<std::uint32_t>(crc.checksum()), 15) + 0xa282ead8);
}

std::string encodeRecord(double wallTime, std::string_view otherFields) {
  const std::string event = fmt::format("{}{}{}", kWallTimeField, encodeFixed(wallTime), otherFields);
  return appendChecksum(encodeFixed<std::uint64_t>(event.size())).append(appendChecksum(event));
}

}  // namespace

std::string encodeTensorBoardHeader(double wallTime) {
  return encodeRecord(wallTime, encodeSizedField(kFileVersionField, "brain.Event:2"));
}

std::string encodeTensorBoardEvent(double wallTime, std::int64_t step,
                                   std::span<const TensorBoardScalar> scalars) {
  std::string summary;
  for (const auto& [tag, value] : scalars) {
    summary += encodeSizedField(kSummaryValueField,
                                fmt::format("{}{}{}", encodeSizedField(kTagField, tag), kSimpleValueField,
                                            encodeFixed(static_cast<float>(value))));
  }
  return encodeRecord(wallTime, fmt::format("{}{}{}", kStepField, encodeVarint(step),
                                            encodeSizedField(kSummaryField, summary)));
}

}  // namespace tourlab
