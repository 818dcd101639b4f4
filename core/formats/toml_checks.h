#pragma once

#include <string>
#include <string_view>

namespace tourlab {

/// Replaces each non-ASCII byte outside TOML's strings with `?`. toml++ 3.3 has undefined behaviour for some
/// such characters, for example a degree sign after a number.
std::string replaceUnquotedNonAscii(std::string_view toml);

/// Throws InputError, naming the line, if a dotted key has more than 16 parts. toml++ 3.3 recurses once for
/// each part, without a limit.
void checkKeyDepth(std::string_view toml);

}  // namespace tourlab
