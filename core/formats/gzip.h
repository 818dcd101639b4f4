#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tourlab {

inline bool isGzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

/// Concatenates all members of a gzip file. Throws InputError if the file is corrupt or the result exceeds
/// `maxBytes`; both are detected before the result is allocated.
std::string decompressGzip(std::string_view bytes, std::size_t maxBytes);

}  // namespace tourlab
