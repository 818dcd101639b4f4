#include "core/formats/toml_checks.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include "core/support/error.h"

namespace tourlab {
namespace {

enum class TomlContext : std::uint8_t { Syntax, String, Comment };

// Calls `visit(index, context)` for each byte. A newline ends any string or comment.
void forEachTomlByte(std::string_view toml, const auto& visit) {
  char delimiter = 0;
  bool isEscaped = false;
  for (std::size_t i = 0; i < toml.size(); ++i) {
    const char c = toml[i];
    const bool followsBackslash = std::exchange(isEscaped, !isEscaped && delimiter == '"' && c == '\\');
    if (c == '\n' || (c == delimiter && c != '#' && !followsBackslash)) {
      delimiter = 0;
    } else if (delimiter == 0 && (c == '"' || c == '\'' || c == '#')) {
      delimiter = c;
    }
    const TomlContext delimitedContext = delimiter == '#' ? TomlContext::Comment : TomlContext::String;
    visit(i, delimiter == 0 ? TomlContext::Syntax : delimitedContext);
  }
}

}  // namespace

std::string replaceUnquotedNonAscii(std::string_view toml) {
  std::string text(toml);
  forEachTomlByte(toml, [&](std::size_t index, TomlContext context) {
    if (context != TomlContext::String && static_cast<unsigned char>(toml[index]) > 127) text[index] = '?';
  });
  return text;
}

void checkKeyDepth(std::string_view toml) {
  constexpr int kMaxKeyDepth = 16;
  int keyDepth = 1;
  forEachTomlByte(toml, [&](std::size_t index, TomlContext context) {
    if (context != TomlContext::Syntax) return;
    const char c = toml[index];
    if (c == '\n' || c == ',' || c == '=') keyDepth = 1;
    if (c == '.' && ++keyDepth > kMaxKeyDepth)
      throw InputError("line {}: a key has more than {} parts",
                       1 + std::ranges::count(toml.substr(0, index), '\n'), kMaxKeyDepth);
  });
}

}  // namespace tourlab
