#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

/// The user-visible names of an enumeration, indexed by enumerator value.
using EnumNames = std::span<const std::string_view>;

/// Finds `text` among `names` in any letter case. The error starts with `subject` and lists the names.
template <class Enum>
Enum parseName(EnumNames names, std::string_view text, std::string_view subject) {
  const auto found = std::ranges::find(names, toLowerCase(trimWhitespace(text)));
  if (found == names.end()) {
    throw InputError("{}: {} is not one of {}", subject, quoteForMessage(text), fmt::join(names, ", "));
  }
  return static_cast<Enum>(found - names.begin());
}

template <class Enum>
std::string_view getEnumName(EnumNames names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

}  // namespace tourlab
