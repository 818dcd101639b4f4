#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tourlab {

/// Whether `bytes` is valid UTF-8 without NUL.
bool isUtf8Text(std::string_view bytes);

/// Converts text from the encoding that ICU detects to UTF-8. Returns nullopt if `bytes` is UTF-8 already.
/// Throws InputError if `bytes` is not text.
std::optional<std::string> convertToUtf8(std::string_view bytes);

}  // namespace tourlab
