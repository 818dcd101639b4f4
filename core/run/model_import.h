#pragma once

#include <filesystem>
#include "core/neural/published_models.h"

namespace tourlab {

/// Reads a PyTorch checkpoint. Throws InputError, naming the file.
TorchCheckpoint readTorchCheckpoint(const std::filesystem::path& file);

/// The defaults for `file`, with the size and the score clip from an `args.json` beside it, which the
/// attention model's code writes.
ImportOptions readImportOptions(const std::filesystem::path& file);

/// Converts `file`, and writes the model to `output`. Throws InputError, naming `file`, before it writes
/// anything.
ImportedModel importModel(const std::filesystem::path& file, const ImportOptions& options,
                          const std::filesystem::path& output);

}  // namespace tourlab
