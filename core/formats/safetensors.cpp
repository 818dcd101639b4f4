#include "core/formats/safetensors.h"

#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/random.h"

namespace tourlab {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using nlohmann::json;

constexpr const char* kMetadataKey = "__metadata__";
constexpr const char* kChecksumKey = "tourlab.checksum";

std::string computeChecksum(const TensorFile& file) {
  std::uint64_t hash = 0;
  for (const auto& [name, tensor] : file.tensors) {
    // FNV-1a over 32-bit values.
    for (const float value : tensor.values)
      hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3;
    hash = mixHash(hash, tensor.values.size());
  }
  return fmt::format("{:016x}", hash);
}

// `remainingBytes` is the data size minus the tensors decoded so far. It keeps overlapping tensors from
// allocating more memory than the file's size.
TensorFile::Array decodeArray(const json& entry, std::string_view data, std::size_t& remainingBytes) {
  if (entry.at("dtype") != "F32") throw InputError("it contains a tensor that is not float32");
  TensorFile::Array array{entry.at("shape").get<std::vector<std::int64_t>>(), {}};
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (begin > end || end > data.size() || end - begin > remainingBytes) throw InputError("it is truncated");
  remainingBytes -= end - begin;
  double bytes = sizeof(float);
  for (const std::int64_t dimension : array.shape) {
    if (dimension < 0) throw InputError("a tensor has the negative dimension {}", dimension);
    bytes *= static_cast<double>(dimension);
  }
  if (bytes != static_cast<double>(end - begin)) throw InputError("a tensor's shape does not match its size");
  array.values.resize((end - begin) / sizeof(float));
  if (end > begin) std::memcpy(array.values.data(), data.data() + begin, end - begin);
  return array;
}

TensorFile decodeTensorFile(std::string_view bytes) {
  std::uint64_t headerSize = 0;
  if (bytes.size() <= sizeof headerSize || bytes[sizeof headerSize] != '{')
    throw InputError("it is not in the safetensors format");
  std::memcpy(&headerSize, bytes.data(), sizeof headerSize);
  bytes.remove_prefix(sizeof headerSize);
  if (headerSize > bytes.size()) throw InputError("it is truncated");

  const json header = json::parse(bytes.substr(0, headerSize));
  const std::string_view data = bytes.substr(headerSize);
  std::size_t remainingBytes = data.size();
  TensorFile file;
  for (const auto& [name, entry] : header.items()) {
    if (name == kMetadataKey) {
      entry.get_to(file.metadata);
    } else {
      file.tensors[name] = decodeArray(entry, data, remainingBytes);
    }
  }
  const auto storedChecksum = file.metadata.extract(kChecksumKey);
  if (storedChecksum && storedChecksum.mapped() != computeChecksum(file))
    throw InputError("its weights do not match their checksum");
  return file;
}

}  // namespace

std::string encodeSafetensors(const TensorFile& file) {
  json header = {{kMetadataKey, file.metadata}};
  header[kMetadataKey][kChecksumKey] = computeChecksum(file);
  std::size_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t end = offset + tensor.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');

  const auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});
  std::string bytes = std::string(size.data(), size.size()) + text;
  bytes.reserve(bytes.size() + offset);
  for (const auto& [name, tensor] : file.tensors) {
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float));
  }
  return bytes;
}

TensorFile decodeSafetensors(std::string_view bytes, const std::string& source) {
  try {
    TensorFile file = decodeTensorFile(bytes);
    file.source = source;
    return file;
  } catch (const json::exception&) {
    throw InputError("{}: is not a usable checkpoint: its header is corrupt", source);
  } catch (const InputError& error) {
    throw InputError("{}: is not a usable checkpoint: {}", source, error.what());
  }
}

TensorFile readSafetensors(const std::filesystem::path& path) {
  return decodeSafetensors(readFile(path), path.string());
}

}  // namespace tourlab
