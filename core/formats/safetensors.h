#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

/// The content of a safetensors file whose tensors are all float32.
struct TensorFile {
  struct Array {
    std::vector<std::int64_t> shape;
    std::vector<float> values;
    bool operator==(const Array&) const = default;
  };

  std::map<std::string, Array> tensors;
  std::map<std::string, std::string> metadata;
  std::string source;  ///< the file name for error messages; not serialised
};

/// Adds a checksum of the tensors to the metadata.
std::string encodeSafetensors(const TensorFile& file);

/// Throws InputError, naming `source`, if the bytes are malformed or fail their checksum.
TensorFile decodeSafetensors(std::string_view bytes, const std::string& source);

TensorFile readSafetensors(const std::filesystem::path& path);

}  // namespace tourlab
