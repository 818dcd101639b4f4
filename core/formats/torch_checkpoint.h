#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include "core/formats/safetensors.h"

namespace tourlab {

/// What can be read from a file of `torch.save` without running it.
struct TorchCheckpoint {
  /// The float32 and float64 tensors of its nested dictionaries. A name joins the keys with dots.
  std::map<std::string, TensorFile::Array> tensors;
  /// The Python names of the other objects among the dictionaries' values.
  std::set<std::string> skippedTypes;
};

/// Whether `bytes` has PyTorch's zip format, or its format from before version 1.6.
bool isTorchCheckpoint(std::string_view bytes);

/// Throws InputError if `bytes` has neither format, or is corrupt.
TorchCheckpoint decodeTorchCheckpoint(std::string_view bytes);

}  // namespace tourlab
