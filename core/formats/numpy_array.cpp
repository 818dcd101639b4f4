#include "core/formats/numpy_array.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include "core/formats/zip_archive.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

template <class Number>
Number readValue(const char* bytes, bool isBigEndian = false) {
  std::array<char, sizeof(Number)> raw{};
  std::memcpy(raw.data(), bytes, raw.size());
  if (isBigEndian != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
  return std::bit_cast<Number>(raw);
}

// The value of `key` in the header's Python dictionary, between `opening` and any of `closingCharacters`.
std::string_view findHeaderValue(std::string_view header, std::string_view key, char opening,
                                 std::string_view closingCharacters) {
  const std::size_t keyOffset = header.find(key);
  const std::size_t start =
      keyOffset == std::string_view::npos ? keyOffset : header.find(opening, keyOffset + key.size());
  const std::size_t end =
      start == std::string_view::npos ? start : header.find_first_of(closingCharacters, start + 1);
  if (end == std::string_view::npos) throw InputError("the array's header has no {}", key);
  return trimWhitespace(header.substr(start + 1, end - start - 1));
}

using Decoder = double (*)(const char*, bool);

template <class Number>
std::pair<Decoder, std::size_t> makeDecoder() {
  return {[](const char* bytes, bool isBigEndian) {
            return static_cast<double>(readValue<Number>(bytes, isBigEndian));
          },
          sizeof(Number)};
}

std::pair<Decoder, std::size_t> selectDecoder(std::string_view type) {
  const std::string_view kind = type.substr(std::min<std::size_t>(1, type.size()));
  if (kind == "f8") return makeDecoder<double>();
  if (kind == "f4") return makeDecoder<float>();
  if (kind == "i8") return makeDecoder<std::int64_t>();
  if (kind == "i4") return makeDecoder<std::int32_t>();
  if (kind == "i2") return makeDecoder<std::int16_t>();
  if (kind == "u4") return makeDecoder<std::uint32_t>();
  if (kind == "u2") return makeDecoder<std::uint16_t>();
  if (kind == "u1") return makeDecoder<std::uint8_t>();
  if (kind == "O") {
    throw InputError(
        "the array's type is object, which NumPy stores as a Python pickle; save it with dtype=float");
  }
  throw InputError("the array's type is {}, not float32, float64, int32 or int64", quoteForMessage(type));
}

std::string readArchiveArray(std::string_view bytes, const std::vector<std::string>& names) {
  const ZipArchive archive(bytes);
  const std::vector<std::string> members = archive.listMembers();
  if (members.size() == 1) return archive.readMember(members.front());
  for (const std::string& name : names) {
    if (std::ranges::count(members, name + ".npy") > 0) return archive.readMember(name + ".npy");
  }
  throw InputError("has {} arrays, and none is named {}", members.size(), fmt::join(names, " or "));
}

std::vector<std::int64_t> parseShape(std::string_view header) {
  std::string spaceSeparated(findHeaderValue(header, "'shape'", '(', ")"));
  std::ranges::replace(spaceSeparated, ',', ' ');
  std::vector<std::int64_t> shape;
  for (std::string_view rest = trimWhitespace(spaceSeparated); !rest.empty();)
    shape.push_back(std::max<std::int64_t>(0, parseInteger(takeWord(rest)).value_or(0)));
  return shape;
}

}  // namespace

bool isNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }
bool isNpz(std::string_view bytes) { return hasZipMember(bytes, ".npy"); }

NumpyArray::NumpyArray(std::string_view bytes, const std::vector<std::string>& names) {
  if (!isNpy(bytes)) bytes = archiveMember_ = readArchiveArray(bytes, names);
  if (!isNpy(bytes) || bytes.size() < 12) throw InputError("is not a complete NumPy array");
  const bool isVersion1 = bytes[6] == 1;
  const std::size_t headerSize =
      isVersion1 ? readValue<std::uint16_t>(&bytes[8]) : readValue<std::uint32_t>(&bytes[8]);
  bytes.remove_prefix(isVersion1 ? 10 : 12);
  if (headerSize > bytes.size()) throw InputError("is truncated inside its header");
  const std::string_view header = bytes.substr(0, headerSize);
  data_ = bytes.substr(headerSize);

  const std::string_view type = findHeaderValue(header, "'descr'", '\'', "'");
  std::tie(decode_, valueBytes_) = selectDecoder(type);
  isBigEndian_ = type[0] == '>';
  isColumnMajor_ = findHeaderValue(header, "'fortran_order'", ':', ",}") == "True";
  shape_ = parseShape(header);
  auto requiredBytes = static_cast<double>(valueBytes_);
  for (const std::int64_t length : shape_) requiredBytes *= static_cast<double>(length);
  if (requiredBytes > static_cast<double>(data_.size()))
    throw InputError("is truncated: its shape needs {:.0f} bytes of data, and it has {}", requiredBytes,
                     data_.size());
}

std::string NumpyArray::formatShape() const {
  return quoteForMessage(fmt::to_string(fmt::join(shape_, ", ")));
}

double NumpyArray::getValue(std::int64_t index) const {
  std::int64_t offset = isColumnMajor_ ? 0 : index;
  for (std::size_t axis = shape_.size(); isColumnMajor_ && axis-- > 0; index /= shape_[axis])
    offset = offset * shape_[axis] + index % shape_[axis];
  return decode_(&data_[offset * valueBytes_], isBigEndian_);
}

template <class Number>
std::string encodeNpy(std::span<const Number> values, const std::vector<std::int64_t>& shape) {
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   std::is_integral_v<Number> ? 'i' : 'f', sizeof(Number),
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr std::size_t kHeaderBytes = 118;  // with the 10-byte preamble, the data is 64-byte aligned
  header.resize(kHeaderBytes - 1, ' ');
  std::string bytes = std::string(kMagic) + std::string{1, 0, kHeaderBytes, 0} + header + '\n';
  return std::move(bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes()));
}

template std::string encodeNpy(std::span<const float>, const std::vector<std::int64_t>&);
template std::string encodeNpy(std::span<const double>, const std::vector<std::int64_t>&);
template std::string encodeNpy(std::span<const std::int32_t>, const std::vector<std::int64_t>&);

}  // namespace tourlab
